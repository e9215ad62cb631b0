// Advise: tap the cards, and read the answer below them.

import { address, asker, declaredField, element, fill, mountAdviser, pointTo, recall, remember, rulesForm, setAddress } from "./kit.js";

const SAVED = "hand to advise on";

export default function mount(root) {
  const [rulesBox, loading, controls, answering] = [0, 1, 2, 3].map(() => element("div", {}));
  const against = element("input", { type: "text", name: "against", placeholder: "optimal", autocomplete: "off", autocapitalize: "off" });
  const askGame = asker(loading, { retry: () => start(form.current()) });
  const askAnswer = asker(answering, { retry: () => askAgain() });
  const form = rulesForm(rulesBox, { onChange: start });
  let askAgain = () => {};
  // A link may name the seat. After that, it is kept with the hand.
  if (address().seat) remember(SAVED, { ...recall(SAVED), seat: address().seat });
  setAddress({ seat: undefined }, { replace: true });

  const about = element("div", { class: "about" },
    declaredField(against, "Leave it empty for a perfect opponent. Or write a limit such as 17, or a model from My opponent."),
    element("p", { class: "hint" }, "The edge is your average gain, as a share of the stake, if you play your best afterwards. Add cards in the order dealt, face-down ones first."));
  root.append(element("h1", {}, "Hit or stand?"),
    element("div", { class: "split" }, rulesBox, element("div", { class: "table" }, loading, controls, answering, about)));

  function readOpponent() {
    against.value = address().against ?? "";
    askAgain();
  }

  against.onchange = () => {
    setAddress({ against: against.value.trim() || undefined });
    askAgain();
  };
  addEventListener("popstate", readOpponent);
  readOpponent();

  async function start(rules) {
    askAnswer.cancel();
    askAgain = () => {};
    controls.inert = true;
    controls.querySelector(".advice")?.replaceChildren();
    const game = await askGame("advise/game", { rules }, "Reading the rules", [controls]);
    if (!game) return;
    controls.inert = false;
    askAgain = mountAdviser(controls, game, {
      saved: recall(SAVED),
      onChange(hand) {
        askAnswer.cancel();
        remember(SAVED, hand);
      },
      async ask({ mine, theirs, ...rest }) {
        const hand = { mine: mine.join(" "), theirs: theirs.join(" "), ...rest };
        const found = await askAnswer("advise/answer", { rules, against: address().against, ...hand }, "Valuing the hand");
        const told = found && fill(element("div", { class: "told" }), found.answer);
        if (told) pointTo(told.querySelector(".lead"));
        return told;
      },
    });
  }
}
