// Draws the adviser for a `game` of advice.py into `root`. It adds up the cards, and computes no
// odds: an answer comes from the game's own tables, or `ask(hand)` promises it as an element.
// `onChange` is given each new hand, and `saved` takes one back. It returns a way to ask again.

function mountAdviser(root, game, { saved, onChange, ask } = {}) {
  const [STOOD, HIDDEN] = ["stand", "hidden"]; // what a player may do besides take a known card
  const values = new Map(game.cards);
  let taps = []; // [whose, name], in order
  let shown = 0; // counts the hands, so that a late answer is dropped

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const tapsOf = (whose) => taps.filter(([each]) => each === whose).map(([, name]) => name);
  const cardsOf = (whose) => tapsOf(whose).filter((name) => values.has(name)).map((name) => values.get(name));
  const count = (list, item) => list.filter((each) => each === item).length;
  const titled = (text) => text[0].toUpperCase() + text.slice(1);
  const line = (text, kind = "") => element("p", { class: kind }, text);
  const button = (name, onclick, kind) => element("button", { type: "button", name, onclick, class: kind }, name);
  const labelled = (text, control) =>
    element("label", {}, element("span", { class: "label" }, text), control);
  const choice = (name, options) => element("select", { name, autocomplete: "off" },
    ...options.map(([value, text]) => element("option", { value }, text)));

  const seat = choice("seat", game.seatNames.map((name) => [name, titled(name)]));
  const seen = choice("seen", [["", "Choose…"], ...game.sights.map((sight) => [sight, sight])]);
  const seenField = labelled(game.seenLabel, seen);
  const sides = ["mine", "theirs"].map((value) => element("input", { type: "radio", name: "whose", value }));
  const sideField = element("fieldset", { class: "whose" }, element("legend", { class: "label" }, "Whose card"),
    ...sides.map((side) => element("label", {}, side, titled(side.value))));
  const scores = game.scoreStep ? ["Your score", "Their score"].map((label, at) => {
    const input = element("input", { type: "number", name: ["my-score", "their-score"][at], min: 0, step: game.scoreStep, placeholder: "0" });
    input.oninput = () => show();
    return { input, label, field: labelled(label, input) };
  }) : [];
  const typed = element("input", { name: "cards", inputmode: "decimal", autocomplete: "off", size: 8 });
  const form = element("form", {},
    labelled(`Cards or rolls (${game.cardValues})`, typed), " ", element("button", {}, "Add"));
  const readout = element("div", { class: "readout advice", role: "status" });

  const sees = () => seat.value !== "first" && game.sights.length > 0;
  const takesTheirs = () => Boolean(game.turns) || (game.seesCards && seat.value !== "first");
  const whose = () => (takesTheirs() && sides[1].checked ? "theirs" : "mine");
  const moves = [
    game.turns && ask && ["They stood", "theirs", STOOD],
    game.turns?.hiddenDraws && ["Hidden draw", "theirs", HIDDEN],
    game.turns?.passes && ["I stood", "mine", STOOD],
  ].filter(Boolean);
  const keys = [
    ...game.buttons.map((name) => [name, () => [whose(), name]]),
    ...moves.map(([name, ...tap]) => [name, () => tap, "word"]),
  ].map(([name, tap, kind]) => ({ tap, button: button(name, () => add([tap()]), kind) }));

  function highAces(cards) {
    const room = Math.max(game.target - sum(cards), 0);
    return game.aceBonus && Math.min(count(cards, 1), Math.floor(room / game.aceBonus));
  }

  const hasBustCard = (cards) =>
    cards.some((card) => (game.bustOn === true ? count(cards, card) > 1 : game.bustOn.includes(card)));

  function refusal([who, name]) {
    const [cards, card] = [cardsOf(who), values.get(name)];
    const move = moves.some(([, mover, made]) => mover === who && made === name);
    if (card === undefined && !move) return `There is no ${name} in this game; it has ${game.cardValues}.`;
    const outOfTurn = game.turns && (who === "mine" ? myRefusal(move) : theirRefusal(name));
    if (outOfTurn || name === STOOD) return outOfTurn || "";
    if (sum(cards) > game.target || hasBustCard(cards)) return "A bust hand takes no more cards.";
    const faceDown = who === "theirs" && game.turns ? game.startCards - game.turns.dealtUp : 0;
    const size = faceDown + cards.length + count(tapsOf(who), HIDDEN);
    if (size >= game.mostCards) return `These rules end a hand at ${size} cards.`;
    const gone = game.shared ? [...cardsOf("mine"), ...cardsOf("theirs")] : cards;
    return count(gone, card) >= (game.copies[card] ?? Infinity) ? `The deck has no other ${name}.` : "";
  }

  const myRefusal = (move) => move && cardsOf("mine").length < game.startCards && "First add the cards that you were dealt.";

  function theirRefusal(name) {
    const { dealtUp, hiddenDraws, passes } = game.turns;
    const made = tapsOf("theirs");
    if (made.length < dealtUp) return !values.has(name) && "First add what they were dealt face up.";
    if (!passes && made.includes(STOOD)) return "They have stood, and that is final.";
    const drawsHidden = count(made, HIDDEN) < hiddenDraws;
    if (name === HIDDEN) return !drawsHidden && "Their next card is face up. Choose Theirs, and add it.";
    return name !== STOOD && drawsHidden && "Their next card is face down. Use Hidden draw.";
  }

  // What can be said before any odds are needed.
  function unready() {
    const more = (missing, some) => `${missing}${some ? " more" : ""} card${missing > 1 ? "s" : ""}`;
    const [mine, theirs] = [cardsOf("mine"), cardsOf("theirs")];
    const theirsDue = takesTheirs() ? (game.turns?.dealtUp ?? game.startCards) - theirs.length : 0;
    const unread = scores.find(({ input }) => !input.validity.valid);
    if (unread) return line(`“${unread.label}” must be 0 or more, in steps of ${game.scoreStep}.`, "notice bad");
    if (hasBustCard(mine)) return answerOf("Bust", ["That card busts the hand. No choice is left."]);
    if (sum(mine) > game.target) return answerOf("Bust", [`That is past ${game.target}. No choice is left.`]);
    if (mine.length < game.startCards) {
      return line(`Add ${more(game.startCards - mine.length, mine.length)}${takesTheirs() ? " of yours" : ""}.`);
    }
    if (theirsDue > 0) return line(`Choose Theirs, and add ${more(theirsDue, theirs.length)} that they show.`);
    return sees() && !seen.value && line(game.seenPrompt);
  }

  // The sight that these face-up cards make, in a game of turns.
  function showing(cards) {
    if (sum(cards) > game.target || hasBustCard(cards)) return "bust";
    return `${highAces(cards) ? "soft" : "total"} ${sum(cards) + highAces(cards) * game.aceBonus}`;
  }

  function lookUp() {
    const [table, cards] = [game.seats[seat.value], cardsOf("mine")];
    const key = table.byCards
      ? cards.sort((a, b) => a - b)
      : [sum(cards), highAces(cards), Math.min(cards.length, table.countsUpTo)];
    const hand = table.hands.indexOf(key.join(" "));
    if (hand < 0) return answerOf(game.words.unlisted, [table.leftOut]);
    const known = table.shows ? showing(cardsOf("theirs")) : sees() && seen.value;
    const sight = known ? (table.shows ?? game.sights).indexOf(known) : 0;
    if (sight < 0) return answerOf(game.words.impossible, []);
    // Each figure is stored as its step from the one before.
    return storedAnswer(table, (steps) => sum(steps[sight].slice(0, hand + 1)), known, game.words);
  }

  function handLine(who) {
    const cards = cardsOf(who);
    const faces = tapsOf(who).flatMap((name) => [
      name === STOOD ? "stood" : element("span", { class: "card" }, name === HIDDEN ? "?" : name), " "]);
    const owner = takesTheirs() && element("b", {}, who === "mine" ? "You " : "They ");
    const kind = game.aceBonus ? (highAces(cards) ? "soft" : "hard") : "total";
    const total = `${kind} ${sum(cards) + highAces(cards) * game.aceBonus}`;
    const end = who === "mine" ? (cards.length ? total : "No cards yet.") : !faces.length && "show nothing";
    return element("p", { class: "hand" }, owner, ...faces, end, " ");
  }

  function show(problem = "") {
    const turn = ++shown;
    const hand = { mine: tapsOf("mine"), theirs: tapsOf("theirs"), seat: seat.value, seen: sees() ? seen.value : "" };
    const banked = scores.map(({ input }) => input.value);
    hand.scores = banked.map((score) => score || 0).join();
    const hands = element("div", { class: "hands" }, handLine("mine"), takesTheirs() && handLine("theirs"));
    const tell = (parts) => readout.append(...parts.flatMap((part) => [part, " "]));
    const answer = (found) => found && turn === shown && tell([found]);
    readout.replaceChildren();
    tell([hands, ...(problem ? [line(problem, "notice bad")] : [])]);
    onChange?.({ taps: [...taps], whose: whose(), seat: seat.value, seen: seen.value, scores: banked });
    if (unready() || !ask) answer(unready() || lookUp());
    else ask(hand).then(answer);
    showControls();
  }

  function showControls() {
    // Unlike `disabled`, this leaves the keyboard's focus where it is.
    for (const { button, tap } of keys) button.setAttribute("aria-disabled", Boolean(refusal(tap())));
    seenField.hidden = !sees();
    sideField.hidden = !takesTheirs();
    pad.ariaLabel = whose() === "mine" ? "Your cards" : "Their cards";
  }

  // Takes all of them, or none if one is refused; and gives the reason for that.
  function take(more) {
    const before = [...taps];
    for (const tap of more) {
      const problem = refusal(tap);
      if (problem) {
        taps = before;
        return problem;
      }
      taps.push(tap);
    }
    return "";
  }

  const add = (more) => show(take(more));

  function undo() {
    taps.pop();
    show();
  }

  function clear() {
    taps = [];
    seen.value = typed.value = "";
    sides[0].checked = true;
    show();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const names = typed.value.toUpperCase().split(/[\s,;+]+/).filter(Boolean);
    const problem = take(names.map((name) => [whose(), name.replace("½", ".5").replace(/^0+\B/, "").replace(/^\./, "0.")]));
    if (!problem) typed.value = "";
    show(problem);
  };
  seen.onchange = () => show();
  sideField.onchange = () => show();
  seat.onchange = () => {
    seen.value = "";
    taps = taps.filter(([who]) => who === "mine" || takesTheirs());
    show();
  };

  const pad = element("div", { class: "cards", role: "group" },
    ...keys.map((key) => key.button), button("Undo", undo, "word"), button("Clear", clear, "word"));
  const seats = game.seatNames.length > 1 ? [labelled("Your seat", seat), seenField] : [];
  root.classList.add("adviser", "panel");
  root.replaceChildren(
    element("div", { class: "fields" }, ...seats, (game.turns || game.seesCards) && sideField),
    ...(scores.length ? [element("div", { class: "fields" }, ...scores.map(({ field }) => field))] : []),
    ...(game.buttons.length ? [] : [form]), pad, readout);
  if (game.seatNames.includes(saved?.seat)) seat.value = saved.seat;
  if (game.sights.includes(saved?.seen)) seen.value = saved.seen;
  scores.forEach(({ input }, at) => (input.value = saved?.scores?.[at] ?? ""));
  sides[saved?.whose === "theirs" ? 1 : 0].checked = true;
  // A hand that these rules do not allow is dropped.
  if (take((saved?.taps ?? []).filter(([who]) => who === "mine" || takesTheirs()))) sides[0].checked = true;
  show();
  return () => show();
}

// An answer, in the markup that the server gives to blocks. `edges` are rows of a choice and its edge.
function answerOf(verdict, notes, edges) {
  const spaced = (parts) => parts.flatMap((part) => [part, " "]);
  const row = ([choice, edge]) =>
    element("tr", {}, ...spaced([element("th", { scope: "row" }, choice), element("td", { class: "figure" }, edge)]));
  const table = edges && element("table", { class: "list" },
    element("thead", {}, element("tr", {}, element("td", {}), element("th", { class: "figure", scope: "col" }, "edge "))),
    element("tbody", {}, ...edges.map(row)));
  const lines = notes.filter(Boolean).map((text) => element("p", { class: "notice" }, text));
  return element("div", { class: "told" }, ...spaced([element("p", { class: "lead" }, element("b", {}, verdict)), table, ...lines]));
}

// Fills the `words` of advice.py with one hand's figures, which `read` finds in a seat's table.
// They are hundredths of a per cent.
function storedAnswer(table, read, seen, words) {
  const [STAND, NO_CHOICE, IMPOSSIBLE] = [0, 2, 3];
  const [action, stand, hit, bust, mix, surprising] = ["action", "stand", "hit", "bust", "mix", "surprising"]
    .map((name) => read(table[name]));
  const [tooClose, gainError, standError, hitError, bustError] = (table.simulated ?? []).map(read);
  const say = (name, parts) => words[name].replace(/{(\w+)}/g, (_, part) => parts[part]);
  // A simulated figure has its standard error, and no digit past the first of that.
  const estimate = (figure, error) => {
    const decimals = error >= 95 ? 0 : error >= 9.5 ? 1 : 2;
    const percent = (amount) => `${(amount / 100).toFixed(decimals)}%`;
    return error ? `${percent(figure)} ± ${percent(error)}` : percent(figure);
  };
  const signed = (figure, error) => (figure >= 0 ? "+" : "") + estimate(figure, error);

  if (action === IMPOSSIBLE) return answerOf(words.impossible, []);
  const about = [surprising && words.surprising, seen && say("seen", { seen })];
  if (action === NO_CHOICE) return answerOf(say("forced", { edge: signed(stand, standError) }), about);
  const [Action, gain] = [action === STAND ? "Stand" : "Hit", estimate(Math.abs(hit - stand), gainError)];
  const kind = tooClose ? "close" : hit === stand ? "level" : "better";
  const verdict = table.mixWords[mix] ?? say(kind, { Action, action: Action.toLowerCase(), gain });
  const why = mix ? words.whyMix : kind === "level" && words.rounded;
  const edges = [["stand", signed(stand, standError)], ["hit", signed(hit, hitError)]];
  return answerOf(verdict, [why, say("bust", { chance: estimate(bust, bustError) }), ...about], edges);
}
