// Draws the adviser for a `document` of advice.py into `root`. It adds up the cards and looks the
// hand up; it computes no odds. `onChange` is given each new hand, and `saved` takes one back.

function mountAdviser(root, game, { saved, onChange } = {}) {
  const [STAND, HIT, NO_CHOICE, IMPOSSIBLE] = [0, 1, 2, 3];
  const WHOLE = 10000; // figures are hundredths of a per cent
  const values = new Map(game.cards);
  let held = []; // the names of the cards

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const cards = () => held.map((name) => values.get(name));
  const countOf = (card) => cards().filter((each) => each === card).length;
  const percent = (figure) => `${(figure / 100).toFixed(2)}%`;
  const signed = (figure) => (figure > 0 ? "+" : "") + percent(figure);
  const share = (figure) =>
    Math.min(figure, WHOLE - figure) < 100 ? percent(figure) : `${Math.round(figure / 100)}%`;
  const line = (text, kind = "") => element("p", { class: kind }, text);
  const button = (name, onclick) =>
    Object.assign(element("button", { type: "button", name }, name), { onclick });
  const labelled = (text, control) =>
    element("label", {}, element("span", { class: "label" }, text), control);
  const choice = (name, options) => element("select", { name, autocomplete: "off" },
    ...options.map(([value, text]) => element("option", { value }, text)));

  const seat = choice("seat", [["first", "First"], ["second", "Second"]]);
  const seen = choice("seen", [["", "Choose…"], ...game.sights.map((sight) => [sight, sight])]);
  const seenField = labelled("What you saw", seen);
  const typed = element("input", { name: "cards", inputmode: "decimal", autocomplete: "off", size: 8 });
  const form = element("form", {},
    labelled(`Cards or rolls (${game.cardValues})`, typed), " ", element("button", {}, "Add"));
  const buttons = game.buttons.map((name) => button(name, () => add([name])));
  const readout = element("div", { class: "readout advice", role: "status" });
  const sees = () => seat.value === "second" && game.sights.length > 0;

  function highAces() {
    const room = Math.max(game.target - sum(cards()), 0);
    return game.aceBonus && Math.min(countOf(1), Math.floor(room / game.aceBonus));
  }

  function refusal(name) {
    const card = values.get(name);
    if (card === undefined) return `There is no ${name} in this game; it has ${game.cardValues}.`;
    if (sum(cards()) > game.target) return "A bust hand takes no more cards.";
    if (held.length >= game.mostCards) return `These rules end a hand at ${held.length} cards.`;
    return countOf(card) >= (game.copies[card] ?? Infinity) ? `The deck has no other ${name}.` : "";
  }

  function lookUp(table) {
    const key = table.byCards
      ? cards().sort((a, b) => a - b)
      : [sum(cards()), highAces(), Math.min(held.length, table.countsUpTo)];
    const hand = table.hands.indexOf(key.join(" "));
    const sight = sees() ? game.sights.indexOf(seen.value) : 0;
    // Each figure is stored as its step from the one before.
    return hand < 0 ? null : (name) => sum(table[name][sight].slice(0, hand + 1));
  }

  function advice() {
    const missing = game.startCards - held.length;
    if (sum(cards()) > game.target) {
      return [line("Bust", "verdict"), line(`That is past ${game.target}. No choice is left.`)];
    }
    if (missing > 0) {
      return [line(`Add ${missing}${held.length ? " more" : ""} card${missing > 1 ? "s" : ""}.`)];
    }
    if (sees() && !seen.value) return [line("Choose what you saw of the first player's hand.")];
    const table = game.seats[seat.value];
    const figure = lookUp(table);
    if (!figure) return [line("Not on this page", "verdict"), line(table.leftOut)];
    const [action, stand, hit, mix] = ["action", "stand", "hit", "mix"].map(figure);
    if (action === IMPOSSIBLE) {
      return [
        line("Impossible", "verdict"),
        line("The deck does not hold both your cards and what was seen."),
      ];
    }
    const facts = [["Edge if you stand", signed(stand), mix || action !== HIT]];
    const notes = sees() ? [`You saw: ${seen.value}.`] : [];
    if (action === NO_CHOICE) {
      notes.push("The rules allow no more cards.");
    } else {
      facts.push(["Edge if you hit", signed(hit), mix || action !== STAND]);
      facts.push(["Next card busts", percent(figure("bust"))]);
      if (mix) notes.push(game.whyMix);
      else if (hit === stand) notes.push("The two are as good, to the precision shown.");
    }
    if (figure("surprising")) {
      notes.push("Optimal play never shows that, so this supposes a player who draws at random.");
    }
    const mixture = `Stand ${share(mix)} of the time, else hit`;
    const verdict = mix ? line(mixture, "verdict long") : line(action === HIT ? "Hit" : "Stand", "verdict");
    return [verdict, factList(facts), ...notes.map((note) => line(note))];
  }

  function show(problem = "") {
    const kind = game.aceBonus ? (highAces() ? "soft" : "hard") : "total";
    const faces = held.flatMap((name) => [element("span", { class: "card" }, name), " "]);
    const total = `${kind} ${sum(cards()) + highAces() * game.aceBonus}`;
    const hand = element("p", { class: "hand" }, ...faces, held.length ? total : "No cards yet.");
    const parts = [hand, ...(problem ? [line(problem, "notice bad")] : []), ...advice()];
    readout.replaceChildren(...parts.flatMap((part) => [part, " "]));
    // Unlike `disabled`, this leaves the keyboard's focus where it is.
    for (const each of buttons) each.setAttribute("aria-disabled", Boolean(refusal(each.name)));
    seenField.hidden = !sees();
    onChange?.({ cards: [...held], seat: seat.value, seen: seen.value });
  }

  // Takes all the cards, or none of them if one is refused.
  function add(names) {
    const before = [...held];
    for (const name of names) {
      const problem = refusal(name);
      if (problem) {
        held = before;
        show(problem);
        return false;
      }
      held.push(name);
    }
    show();
    return true;
  }

  function undo() {
    held.pop();
    show();
  }

  function clear() {
    held = [];
    seen.value = typed.value = "";
    show();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const names = typed.value.toUpperCase().split(/[\s,;+]+/).filter(Boolean);
    if (add(names.map((name) => name.replace("½", ".5").replace(/^0+\B/, "").replace(/^\./, "0.")))) typed.value = "";
  };
  seen.onchange = () => show();
  seat.onchange = () => {
    seen.value = "";
    show();
  };

  const edits = [button("Undo", undo), button("Clear", clear)];
  const seats = game.seats.second ? [labelled("Your seat", seat), seenField] : [];
  root.classList.add("adviser", "panel");
  root.replaceChildren(
    element("div", { class: "fields" }, ...seats),
    ...(buttons.length ? [] : [form]),
    element("div", { class: "cards", role: "group", "aria-label": "Your cards" }, ...buttons, ...edits),
    readout);
  if (game.seats[saved?.seat]) seat.value = saved.seat;
  if (game.sights.includes(saved?.seen)) seen.value = saved.seen;
  add(saved?.cards ?? []);
}
