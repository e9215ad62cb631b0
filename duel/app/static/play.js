// Play: hands against a bot. The server holds the game; this page holds only its name.

import { drawFace, faceName } from "./faces.js";
import { address, asker, button, clearErrors, declaredField, element, field, fill, lines, menu, moveGuard, pointTo, recall, remember, restarter, rulesForm, setAddress, titled, SEATS } from "./kit.js";

const LEVELS = [["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"], ["perfect", "Perfect"], ["named", "By name"]];
const HINTS = "hints in play";

export default function play(root) {
  let view, started;
  const [status, rulesBox, about, others, mine, said, score] = Array.from({ length: 7 }, () => element("div", {}));
  const keyed = (name, words, key, kind = "") =>
    button(element("span", {}, words), () => move(name), { name, class: kind, "aria-keyshortcuts": key, "data-key": key });
  const actions = { hit: keyed("hit", "Hit", "H"), stand: keyed("stand", "Stand", "S"), next: keyed("next", "Next hand", "N") };
  const hints = element("input", { type: "checkbox", name: "hints", "aria-keyshortcuts": "?", onchange: showHint });
  const hint = element("p", { class: "tip", role: "status" });
  const goal = element("p", { class: "goal" });
  const spoken = element("p", { class: "unseen", role: "status" });
  const table = element("div", { class: "felt", role: "group", "aria-label": "The table", hidden: "" },
    goal, others, mine, said, element("div", { class: "actions" }, ...Object.values(actions)),
    element("div", { class: "hinting" }, element("label", {}, hints, "Hint"), hint), spoken);
  others.className = "others";
  said.className = "said";

  const level = menu("level", LEVELS, { onchange: choose });
  const against = element("input", { type: "text", name: "against", autocomplete: "off", autocapitalize: "off", spellcheck: "false", onchange: choose });
  const againstField = declaredField(against, "Such as 17, 17/19 or feel:17,1.");
  const seat = menu("seat", [], { onchange: choose });
  const seatField = declaredField(seat);
  const ask = asker(status, { retry: () => start() });
  const guard = moveGuard(table);
  const again = restarter("New game", "Back to the last game", { place, hasScore: ({ turn }) => turn > 1, load: start });
  const form = rulesForm(rulesBox, { onChange: () => start(), folded: true });
  root.append(element("h1", {}, "Play against a bot"), element("div", { class: "layout" },
    element("div", {}, table, status), // a wait that showed above the table would move it
    element("div", {}, score, element("div", { class: "panel settings" },
      element("div", { class: "grid" }, field("Difficulty", level), seatField), againstField, about, again.root), rulesBox)));
  hints.checked = recall(HINTS) ?? false;
  againstField.hidden = seatField.hidden = true;
  addEventListener("popstate", () => started !== JSON.stringify(settings()) && start());

  function settings() {
    const { level, against, seat } = address();
    return { rules: form.current(), level: against ? undefined : level, against, seat };
  }

  // The tab keeps a game for each choice of settings, so Back finds its game too.
  function place() {
    return `game of ${JSON.stringify({ ...settings(), rules: form.nameOf() })}`;
  }

  function choose() {
    const named = level.value === "named";
    againstField.hidden = !named;
    if (named && !against.value.trim()) return against.focus();
    setAddress({
      level: named ? address().level : level.value === "medium" ? undefined : level.value,
      against: named ? against.value.trim() : undefined,
      seat: seat.selectedIndex > 0 ? seat.value : undefined,
    });
    start();
  }

  function offerSeats(players) {
    const chosen = address().seat ?? "first";
    const names = new Set([...SEATS.slice(0, players), chosen]);
    seat.replaceChildren(...[...names].map((name) => new Option(titled(name || "?"), name)));
    seat.value = chosen;
  }

  async function start() {
    const asked = settings();
    started = JSON.stringify(asked);
    level.value = asked.against ? "named" : asked.level ?? "medium";
    against.value = asked.against ?? against.value;
    againstField.hidden = !asked.against;
    if (asked.seat) seatField.hidden = false;
    offerSeats(view?.seats.length ?? 2);
    for (const name of ["level", "against", "seat"]) clearErrors(name);
    const game = recall(place())?.game;
    if (!(await send("play/start", { ...asked, game }, "Preparing the bot", [table, score, about]))) return;
    pointTo(goal);
    offerSeats(view.seats.length);
    seatField.hidden = !view.bySeat && !asked.seat;
    const lost = game && game !== view.game ? ["Your last game is no longer kept, so this is a new one."] : [];
    about.replaceChildren(...lines([view.opponent], "muted"), ...lines([...lost, ...view.notes], "notice"));
  }

  function move(action) {
    if (guard.allows()) send("play/move", { game: view.game, turn: view.turn, action }, "Dealing");
  }

  // After a failure the table takes no move, since what it shows may be out of date.
  async function send(...request) {
    guard.wait();
    const reply = await ask(...request);
    if (!reply) return false;
    show(reply);
    guard.shown(`${view.game} ${view.turn}`);
    remember(place(), { game: view.game, turn: view.turn });
    again.update();
    return true;
  }

  function show(reply) {
    const before = view?.game === reply.game && view.number === reply.number ? view.seats : [];
    const { seats, ending, moves } = (view = reply);
    const hadFocus = Object.values(actions).includes(document.activeElement);
    const drawn = seats.map((each, index) => seatOf(each, before[index]?.cards ?? [], lookOf(seats, form.current())));
    others.replaceChildren(...drawn.filter((_, index) => !seats[index].mine));
    mine.replaceChildren(...drawn.filter((_, index) => seats[index].mine));
    said.replaceChildren(...lines(moves.length ? [moves.join(" ")] : [], ""),
      ...(ending ? [...lines([ending.verdict], "outcome"), ...lines(ending.mistakes, "mistake"), ...lines([ending.praise], "")] : []));
    const hands = seats.map(({ name, cards, says }) => `${name}: ${cards.map(faceName).join(", ")}; ${says}.`);
    spoken.textContent = [`${view.number}.`, ...hands, ...[...said.children].map((line) => line.textContent)].join(" ");
    goal.textContent = view.goal;
    actions.stand.firstChild.textContent = view.stand;
    actions.next.firstChild.textContent = view.next;
    actions.hit.hidden = actions.stand.hidden = Boolean(ending);
    actions.next.hidden = !ending;
    table.hidden = false;
    table.dataset.turn = view.turn;
    if (hadFocus && !document.activeElement.matches(".actions :not([hidden])")) (ending ? actions.next : actions.hit).focus({ preventScroll: true });
    showHint();
    score.replaceChildren(element("section", { id: "score" }, element("h2", {}, "Luck and skill so far"), fill(element("div", {}), view.sums)));
  }

  function showHint() {
    remember(HINTS, hints.checked);
    hint.textContent = (hints.checked && view?.hint) || "";
  }
}

// Dice hide under a cup. Only its name tells the wheel from a die.
function lookOf(seats, rules) {
  const rolled = ["die", "spots"].includes(seats.find((seat) => seat.mine).cards[0]?.kind);
  return rolled ? { back: "cup", die: rules.preset === "wheel" ? "wheel" : "die" } : {};
}

function seatOf({ name, mine, cards, says, holeCards }, before, look) {
  const faces = cards.map((card, index) => {
    const face = drawFace({ ...card, kind: look[card.kind] ?? card.kind });
    face.classList.toggle("fresh", JSON.stringify(card) !== JSON.stringify(before[index]));
    const isHole = index < holeCards;
    return element("li", { class: isHole && "hole" }, face, isHole && element("span", {}, "hidden", element("span", { class: "unseen" }, " from the others")));
  });
  return element("div", { class: mine ? "seat mine" : "seat" },
    element("p", {}, `${name}: `, element("b", {}, says)), element("ul", { "aria-label": name }, ...faces));
}
