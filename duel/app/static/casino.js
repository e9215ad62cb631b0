// Casino: a table's rules, beside either its chart or a drill.

import { chartView } from "./casino-chart.js";
import { drillView } from "./casino-drill.js";
import { address, asker, button, element, rulesForm, setAddress, stopPointing } from "./kit.js";

export default function mount(root) {
  const status = element("div", {});
  const ask = asker(status, { retry: start });
  root.append(
    element("h1", {}, "Blackjack against a dealer"),
    element("p", { class: "intro" }, "Set your table's rules, then read its chart or practise it."),
    status);
  start();

  async function start() {
    const form = await ask("casino/form", {}, "Loading the rules");
    if (form) root.append(screen(form));
  }
}

function screen(form) {
  const side = element("div", {});
  const views = { chart: chartView(), drill: drillView(form.systems) };
  const chosen = () => (address().view === "drill" ? "drill" : "chart");
  const switches = [["chart", "Edge and chart"], ["drill", "Drill"]].map(([value, text]) => button(text, () => {
    setAddress({ view: value === "chart" ? undefined : value });
    show();
  }, { value }));
  const rules = rulesForm(side, { form, onChange: show });
  addEventListener("popstate", show);

  function show() {
    for (const each of switches) each.setAttribute("aria-pressed", each.value === chosen());
    for (const [name, view] of Object.entries(views)) view.root.hidden = name !== chosen();
    stopPointing();
    views[chosen()].show(rules.current(), rules.nameOf());
  }

  const switcher = element("div", { class: "switcher", role: "group", "aria-label": "View" }, ...switches);
  return element("div", { class: "split" }, side, element("div", {}, switcher, views.chart.root, views.drill.root));
}
