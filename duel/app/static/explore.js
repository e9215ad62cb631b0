// Explore: set any rule, and see what to do.

import { asker, element, mountHeatmap, rulesForm } from "./kit.js";

export default function mount(root) {
  const [side, status, answer, map] = [0, 1, 2, 3].map(() => element("div", {}));
  const results = element("div", {}, answer, map);
  const ask = asker(status, { dims: results, retry: () => show(form.current()) });
  const form = rulesForm(side, { onChange: show });
  root.append(element("h1", {}, "When should I stop drawing?"),
    element("div", { class: "split" }, side, element("div", {}, status, results)));

  async function show(rules) {
    const found = await ask("explore/limits", { rules });
    if (!found) return;
    answer.replaceChildren(...found.answer.map((line) => element("p", {}, line)));
    mountHeatmap(map, found.heatmap);
  }
}
