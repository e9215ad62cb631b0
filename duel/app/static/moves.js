// What Play and the drill share: no tap or key makes a move on cards that have not been seen, and
// no fresh start loses a score.

import { recall, remember } from "./address.js";
import { button } from "./fields.js";

const SETTLE_MS = 400; // longer than a double tap, and shorter than it takes to read new cards

// Guards the moves on `table`, and presses any control in it by its `aria-keyshortcuts`.
// A move first asks `allows()`. Call `wait()` when the cards go out of date, and `shown(name)` when
// they are right again. If their name is a new one, they get time to be seen.
// A move on cards that have not yet been on the screen only brings them there.
export function moveGuard(table) {
  let waiting = true;
  let name, settling, finished, seen;
  const ready = () => !waiting && !settling;
  const mark = () => table.toggleAttribute("data-ready", ready());
  const lastCard = () => [...table.querySelectorAll(".face")].at(-1) ?? table;
  table.tabIndex = -1;
  addEventListener("scroll", look);

  function look() {
    const { top, height } = lastCard().getBoundingClientRect();
    return (seen ||= 0 < top + height / 2 && top + height / 2 < innerHeight);
  }

  function allows() {
    if (ready() && !look()) {
      lastCard().scrollIntoView({ block: "center" });
      settle(SETTLE_MS);
    }
    return ready();
  }

  function settle(ms) {
    clearTimeout(settling);
    settling = ms && setTimeout(() => settle(0), ms);
    mark();
  }

  // A menu or a box of text keeps the keys only until the person has finished with it.
  addEventListener("focusin", () => (finished = undefined));
  for (const kind of ["click", "change", "input"]) {
    addEventListener(kind, ({ target }) => {
      if (target.matches("select")) finished = target;
      else if (kind !== "change") finished = undefined;
    });
  }
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!table.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && target.matches("input[type=text]")) finished = target;
    const keepsKeys = target !== finished || target.matches("[aria-invalid]");
    if (keepsKeys && target.matches("select, textarea, input:not([type=checkbox])")) return;
    const keyed = [...table.querySelectorAll("[aria-keyshortcuts]")]
      .filter((each) => each.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase());
    if (!keyed.length) return;
    event.preventDefault();
    const control = keyed.find((each) => each.checkVisibility());
    if (!control || event.repeat) return;
    if (control.name === "next") settle(0); // its key is not that of the move before, so it is meant
    control.click();
  });

  return {
    allows,
    wait() {
      waiting = true;
      mark();
    },
    shown(now = name) {
      waiting = false;
      if (name !== (name = now)) {
        seen = false;
        settle(SETTLE_MS);
      }
      look();
      mark();
      // This also puts away a phone's keyboard.
      if (finished?.matches("input:focus:not([aria-invalid])")) table.focus({ preventScroll: true });
    },
  };
}

// A button to start afresh, and one to go back. What is in progress is remembered at `place()`,
// `hasScore` says whether it is worth keeping, and `load` shows it. Call `update()` once it shows.
export function restarter(words, backWords, { place, hasScore, load }) {
  const earlier = () => `before ${place()}`;

  function swapIn(state, otherwise) {
    const now = recall(place());
    remember(earlier(), now && hasScore(now) ? now : otherwise);
    remember(place(), state);
    load();
  }

  const afresh = button(words, () => swapIn(null, recall(earlier())), { name: "afresh" });
  const back = button(backWords, () => {
    swapIn(recall(earlier()), null);
    afresh.focus({ preventScroll: true });
  }, { name: "back", class: "quiet", hidden: true });
  return { root: element("div", { class: "row" }, afresh, back), update: () => (back.hidden = !recall(earlier())) };
}
