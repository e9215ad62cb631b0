// The drill. Its settings are in the address; its seed and answers stay in the tab, for a reload.

import { drawFace } from "./faces.js";
import { address, asker, button, declared, declaredField, element, field, lines, listTable, menu, moveGuard, pointTo, recall, remember, restarter, setAddress, titled } from "./kit.js";

const KEYS = { hit: "h", stand: "s", double: "d", split: "p", surrender: "r", insure: "y", decline: "n" };
const INSURING = ["insure", "decline"];
const USUAL = { topic: "strategy", system: "hi-lo", indices: "usual", bet: "10" };
const systemName = (name) => name.replace(/\b(ko|i+)\b|\b\w/g, (part) => part.toUpperCase());

export function drillView(systems) {
  const controls = {
    topic: menu("topic", declared("topic").choices),
    system: menu("system", systems.map((name) => [name, systemName(name)])),
    indices: menu("indices", declared("indices").choices),
    bet: element("input", { type: "text", name: "bet", inputmode: "numeric", autocomplete: "off" }),
  };
  const fields = Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, declaredField(control)]));
  const [status, task, review] = [0, 1, 2].map(() => element("div", {}));
  const score = element("dl", { class: "score" });
  const table = cardTable((answer) => step({ answer }));
  // The bet only prices the mistakes, so changing it keeps the drill.
  const place = () => `drill ${rulesName} ${JSON.stringify({ ...settings, rules: undefined, bet: undefined })}`;
  const again = restarter("Start again", "Back to the last drill", { place, hasScore: ({ answers }) => answers, load });
  const body = element("div", { hidden: true }, score, table.root, task, review);
  const ask = asker(status, { retry: load, onError: ({ field }) => ["answer", "bet"].includes(field) && table.guard.shown() });
  let rules, rulesName, settings;

  function onchange({ target: { name, value } }) {
    setAddress({ [name]: value === USUAL[name] ? undefined : value });
    show(rules, rulesName);
  }

  function show(now, name) {
    const chosen = Object.fromEntries(Object.keys(USUAL).map((name) => [name, address()[name] ?? USUAL[name]]));
    for (const [name, control] of Object.entries(controls)) control.value = chosen[name];
    fields.system.hidden = chosen.topic === "strategy";
    fields.indices.hidden = chosen.topic !== "indices";
    const [before, placeBefore] = [JSON.stringify(settings), place()];
    [rules, rulesName, settings] = [now, name, { rules: now, ...chosen }];
    if (place() !== placeBefore) load();
    else if (JSON.stringify(settings) !== before) step(); // the question stays, and can be answered
  }

  async function load() {
    table.guard.wait();
    if (await step({}, [body])) pointTo(table.root, "The drill is ready.");
  }

  async function step(given = {}, replaces = []) {
    const found = await ask("casino/drill", { ...settings, ...recall(place()), ...given }, "Dealing", replaces);
    if (!found) return false;
    remember(place(), { seed: found.seed, answers: found.answers });
    again.update();
    body.hidden = false;
    const facts = [
      ["Right", `${found.right} of ${found.answered}`],
      ["Score", found.answered ? `${Math.round((100 * found.right) / found.answered)}%` : "–"],
      ["Cost an hour", found.cost],
    ];
    score.replaceChildren(...facts.map(([name, figure]) => element("div", {}, element("dt", {}, name), element("dd", {}, figure))));
    task.replaceChildren(...lines(found.task, "muted"));
    review.replaceChildren(...(found.mistakes.length ? mistakes(found) : []));
    table.show(found, `${place()} ${found.seed} ${found.answered}`);
    return true;
  }

  const setup = element("div", { class: "grid", onchange }, ...Object.values(fields));
  return { root: element("div", { id: "drill", hidden: true }, setup, status, body, again.root), show };
}

function mistakes({ mistakes, basis }) {
  return [
    element("h2", {}, "Your mistakes, the costliest first"),
    listTable("", ["Decision", "You said", "Right", "Missed", "An hour"], mistakes),
    element("p", { class: "muted" }, basis),
  ];
}

// The cards, and the ways to answer. A mark stays with the cards that it is for, until Next.
function cardTable(onAnswer) {
  const felt = element("div", { class: "felt", "aria-hidden": true });
  const [marked, spoken] = [element("p", { class: "mark" }), element("p", { class: "unseen" })];
  const keyed = (words, key, onclick, attributes) => {
    const made = button(words, onclick, { "aria-keyshortcuts": key, ...attributes });
    made.append(element("kbd", { "aria-hidden": true }, key));
    return made;
  };
  const plays = Object.entries(KEYS).map(([value, key]) => keyed(titled(value), key, () => offered.includes(value) && answer(value), { value }));
  const next = keyed("Next", "n", () => guard.allows() && pose(), { name: "next", class: "primary" });
  const number = element("input", { type: "number", step: "any", name: "answer", autocomplete: "off" });
  const counting = element("form", { novalidate: "" }, field("", number), element("button", { class: "primary" }, "Check"));
  const playing = element("div", { class: "plays", role: "group", "aria-label": "Your play" }, ...plays);
  const going = element("div", { class: "plays" }, next);
  const root = element("div", { class: "table" }, felt, playing, counting, going, element("div", { "aria-live": "polite" }, marked, spoken));
  const guard = moveGuard(root);
  let [offered, coming] = [[], {}];

  function answer(given) {
    if (!guard.allows()) return;
    guard.wait();
    onAnswer(given);
  }

  counting.onsubmit = (event) => {
    event.preventDefault();
    answer(number.value);
  };

  // A reply holds the mark for the last answer, if one was given, and the question after it.
  function show({ question, mark, answered }, name) {
    if (name === coming.name) return guard.shown();
    coming = { question, answered, name };
    if (!mark) return pose();
    const focused = root.contains(document.activeElement);
    playing.hidden = counting.hidden = true;
    going.hidden = false;
    if (focused) next.focus({ preventScroll: true });
    marked.className = `mark notice ${mark.right ? "good" : "bad"}`;
    [marked.textContent, spoken.textContent] = [mark.words, ""];
    root.dataset.answered = answered;
    root.scrollIntoView({ block: "nearest" });
    guard.shown(`mark before ${name}`);
  }

  function pose() {
    const { question, answered, name } = coming;
    const focused = root.contains(document.activeElement);
    offered = question.choices;
    const insuring = offered.includes("insure");
    const dealt = [...question.dealer, ...question.cards].map((rank, at, ranks) => card(rank, answered + ranks.slice(0, at).filter((each) => each === rank).length));
    const hand = (name, cards) => cards.length > 0 && element("div", {}, name && element("span", {}, name), element("div", { class: "fan" }, ...cards));
    felt.replaceChildren(...[
      (question.setting || insuring) && element("p", {}, question.setting, insuring && " Insurance?",
        !offered.length && question.cards.length > 0 && " Then come:"),
      hand("Dealer", dealt.slice(0, question.dealer.length)),
      hand(offered.length > 0 && "You", dealt.slice(question.dealer.length)),
    ].filter(Boolean));
    for (const play of plays) {
      play.hidden = INSURING.includes(play.value) !== insuring;
      play.setAttribute("aria-disabled", !offered.includes(play.value));
    }
    [playing.hidden, counting.hidden, going.hidden] = [!offered.length, offered.length > 0, true];
    if (focused) (offered.length ? plays.find((play) => !play.hidden) : number).focus({ preventScroll: true });
    counting.querySelector("label").textContent = question.asking;
    [number.value, marked.textContent, marked.className] = ["", "", "mark"];
    spoken.textContent = `Question ${answered + 1}. ${question.setting} ${question.spoken} ${question.asking}`;
    root.dataset.answered = answered;
    guard.shown(name);
  }

  return { root, show, guard };
}

// Suits and picture cards change nothing, but a player has to learn to look past them.
function card(rank, turn) {
  const suit = ["spades", "hearts", "clubs", "diamonds"][(turn + rank.charCodeAt(0)) % 4];
  const face = rank === "10" ? ["10", "K", "J", "Q", "10"][turn % 5] : rank;
  return drawFace({ kind: "playing", rank: face, suit, value: rank === "A" ? 1 : rank });
}
