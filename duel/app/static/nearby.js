// News of something that is out of sight shows at the foot of the screen, with a way to go there.
// On a phone, the rules and their answer do not fit on one screen.

import { button } from "./fields.js";

let target;
const words = element("span", {});
const bar = element("aside", { class: "nearby", "aria-label": "Out of sight", hidden: true },
  words, button("Show", () => target.scrollIntoView({ block: "center" })));
const watcher = new IntersectionObserver((entries) => {
  const last = entries.findLast((entry) => entry.target === target);
  if (last?.isIntersecting) stopPointing();
  else if (last) bar.hidden = !target.checkVisibility();
}, { rootMargin: "-16px 0px -24px" });
document.body.append(bar);

// The news stays until its element has been seen, or there is other news.
export function pointTo(news, text = news?.textContent) {
  if (!news) return stopPointing();
  watcher.disconnect();
  words.textContent = text;
  watcher.observe((target = news));
}

export function stopPointing() {
  watcher.disconnect();
  [target, bar.hidden] = [undefined, true];
}
