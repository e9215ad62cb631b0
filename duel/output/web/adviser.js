// The adviser adds up the cards and looks the hand up. It computes no odds.

const byId = (id) => document.getElementById(id);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function startAdviser(game) {
  const [STAND, HIT, NO_CHOICE, IMPOSSIBLE] = [0, 1, 2, 3];
  const buttons = [...document.querySelectorAll("[data-card]")];
  const held = [];

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const nameOf = (card) => (card === 1 && game.aceBonus ? "A" : String(card));
  const countOf = (card) => held.filter((each) => each === card).length;
  const seat = () => document.querySelector("[name=seat]:checked")?.value ?? "first";
  const percent = (figure) => `${(figure / 100).toFixed(2)}%`;
  const signed = (figure) => (figure > 0 ? "+" : "") + percent(figure);
  const line = (text, className = "") => element("p", className, text);

  function highAces() {
    const room = Math.max(game.target - sum(held), 0);
    return game.aceBonus && Math.min(countOf(1), Math.floor(room / game.aceBonus));
  }

  function refusal(card) {
    const copies = game.copies[card];
    if (copies === undefined) return "There is no such card in this game.";
    if (sum(held) > game.target) return "A bust hand takes no more cards.";
    if (held.length >= game.mostCards) return `These rules end a hand at ${held.length} cards.`;
    if (copies !== null && countOf(card) >= copies) return `The deck has no other ${nameOf(card)}.`;
    return "";
  }

  function lookUp(table) {
    const key = table.byCards
      ? [...held].sort((a, b) => a - b)
      : [sum(held), highAces(), Math.min(held.length, table.countsUpTo)];
    const hand = table.hands.indexOf(key.join(" "));
    const sight = seat() === "second" ? (byId("seen")?.selectedIndex ?? 0) : 0;
    // Each figure is stored as its step from the one before.
    return hand < 0 ? null : (name) => sum(table[name][sight].slice(0, hand + 1));
  }

  function advice() {
    const missing = game.startCards - held.length;
    if (sum(held) > game.target) {
      return [line("Bust", "verdict"), line(`That is past ${game.target}. No choice is left.`)];
    }
    if (missing > 0) {
      return [line(`Add ${missing}${held.length ? " more" : ""} card${missing > 1 ? "s" : ""}.`)];
    }
    const table = game.seats[seat()];
    const figure = lookUp(table);
    if (!figure) return [line("Not on this page", "verdict"), line(table.leftOut)];
    const [action, stand, hit] = ["action", "stand", "hit"].map(figure);
    if (action === IMPOSSIBLE) {
      return [
        line("Impossible", "verdict"),
        line("The deck does not hold both your cards and what was seen."),
      ];
    }
    const facts = [["Edge if you stand", signed(stand), action !== HIT]];
    const notes = [];
    if (action === NO_CHOICE) {
      notes.push("The rules allow no more cards.");
    } else {
      facts.push(["Edge if you hit", signed(hit), action !== STAND]);
      facts.push(["Next card busts", percent(figure("bust"))]);
      if (hit === stand) notes.push("The two are as good, to the precision shown. The chart may mix them.");
    }
    if (figure("surprising")) {
      notes.push("Optimal play never shows that, so this supposes a player who draws at random.");
    }
    const verdict = line(action === HIT ? "Hit" : "Stand", "verdict");
    return [verdict, factList(facts), ...notes.map((note) => line(note))];
  }

  function show(problem = "") {
    const kind = game.aceBonus ? (highAces() ? "soft" : "hard") : "total";
    const cards = held.flatMap((card) => [element("span", "card", nameOf(card)), " "]);
    const total = `${kind} ${sum(held) + highAces() * game.aceBonus}`;
    const hand = element("p", "hand", ...cards, held.length ? total : "No cards yet.");
    const parts = [hand, ...(problem ? [line(problem, "notice bad")] : []), ...advice()];
    byId("advice").replaceChildren(...parts.flatMap((part) => [part, " "]));
    // Unlike `disabled`, this leaves the keyboard's focus where it is.
    for (const button of buttons) {
      button.setAttribute("aria-disabled", Boolean(refusal(Number(button.dataset.card))));
    }
    if (byId("sight")) byId("sight").hidden = seat() === "first";
  }

  function add(card) {
    const problem = refusal(card);
    if (!problem) held.push(card);
    show(problem);
  }

  function keep(count) {
    held.splice(count);
    show();
  }

  for (const button of buttons) button.onclick = () => add(Number(button.dataset.card));
  byId("typed")?.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId("card").value.trim();
    byId("card").value = "";
    if (text) add(/^\d+$/.test(text) ? Number(text) : /^a$/i.test(text) ? 1 : NaN);
  });
  byId("undo").onclick = () => keep(-1);
  byId("clear").onclick = () => keep(0);
  for (const id of ["seats", "seen"]) byId(id)?.addEventListener("change", () => show());
  show();
  byId("asleep").hidden = true;
  byId("controls").hidden = false;
}

unpack(byId("tables").textContent).then(startAdviser);
