// The drill. Its settings are in the address; its seed and answers stay in the tab, for a reload.

import { drawFace } from "./faces.js";
import { address, asker, button, declared, declaredField, element, field, lines, listTable, menu, recall, remember, setAddress, titled } from "./kit.js";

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
  const again = button("Start again", () => step({}, {}));
  const body = element("div", { hidden: true }, score, table.root, task, review);
  const ask = asker(status, { retry: () => step() });
  let rules, settings;

  function onchange({ target: { name, value } }) {
    setAddress({ [name]: value === USUAL[name] ? undefined : value });
    show(rules);
  }

  function show(now) {
    const chosen = Object.fromEntries(Object.keys(USUAL).map((name) => [name, address()[name] ?? USUAL[name]]));
    for (const [name, control] of Object.entries(controls)) control.value = chosen[name];
    fields.system.hidden = chosen.topic === "strategy";
    fields.indices.hidden = chosen.topic !== "indices";
    const before = JSON.stringify(settings);
    [rules, settings] = [now, { rules: now, ...chosen }];
    if (JSON.stringify(settings) === before) return;
    body.inert = true; // the question that shows belongs to other settings
    step();
  }

  // The bet only prices the mistakes, so changing it keeps the drill.
  const place = () => `drill ${JSON.stringify({ ...settings, bet: undefined })}`;

  async function step(given = {}, sofar = recall(place())) {
    const found = await ask("casino/drill", { ...settings, ...sofar, ...given }, "Dealing");
    if (!found) return;
    remember(place(), { seed: found.seed, answers: found.answers });
    body.hidden = body.inert = false;
    const facts = [
      ["Right", `${found.right} of ${found.answered}`],
      ["Score", found.answered ? `${Math.round((100 * found.right) / found.answered)}%` : "–"],
      ["Cost an hour", found.cost],
    ];
    score.replaceChildren(...facts.map(([name, figure]) => element("div", {}, element("dt", {}, name), element("dd", {}, figure))));
    task.replaceChildren(...lines(found.task, "muted"));
    review.replaceChildren(...(found.mistakes.length ? mistakes(found) : []));
    table.show(found.question, found.mark, found.answered);
  }

  const setup = element("div", { class: "grid", onchange }, ...Object.values(fields));
  return { root: element("div", { id: "drill", hidden: true }, setup, status, body, again), show };
}

function mistakes({ mistakes, basis }) {
  return [
    element("h2", {}, "Your mistakes, the costliest first"),
    listTable("", ["Decision", "You said", "Right", "Missed", "An hour"], mistakes),
    element("p", { class: "muted" }, basis),
  ];
}

// The cards, the ways to answer, and the mark for the last answer.
function cardTable(answer) {
  const felt = element("div", { class: "felt", "aria-hidden": true });
  const [marked, spoken] = [element("p", { class: "mark" }), element("p", { class: "unseen" })];
  const plays = Object.entries(KEYS).map(([value, key]) => button(titled(value), () => offered.includes(value) && answer(value),
    { value, "aria-keyshortcuts": key }));
  for (const play of plays) play.append(element("kbd", { "aria-hidden": true }, KEYS[play.value]));
  const number = element("input", { type: "number", step: "any", name: "answer", autocomplete: "off" });
  const counting = element("form", { novalidate: "" }, field("", number), element("button", { class: "primary" }, "Check"));
  const playing = element("div", { class: "plays", role: "group", "aria-label": "Your play" }, ...plays);
  let offered = [];

  counting.onsubmit = (event) => {
    event.preventDefault();
    answer(number.value);
  };
  const root = element("div", { class: "table", tabindex: -1 }, felt, playing, counting, element("div", { "aria-live": "polite" }, marked, spoken));
  root.onkeydown = ({ key, repeat, ctrlKey, metaKey, altKey }) => {
    const play = offered.find((each) => KEYS[each] === key.toLowerCase());
    if (play && !(repeat || ctrlKey || metaKey || altKey)) answer(play);
  };

  function show(question, mark, answered) {
    const focused = playing.contains(document.activeElement) && document.activeElement;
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
    if (focused?.hidden) plays.find((play) => !play.hidden).focus();
    [playing.hidden, counting.hidden] = [!offered.length, offered.length > 0];
    counting.querySelector("label").textContent = question.asking;
    number.value = "";
    marked.className = mark ? `mark notice ${mark.right ? "good" : "bad"}` : "mark";
    marked.textContent = mark?.words ?? "";
    spoken.textContent = `Question ${answered + 1}. ${question.setting} ${question.spoken} ${question.asking}`;
    root.dataset.answered = answered;
    if (mark) root.scrollIntoView({ block: "nearest" });
  }

  return { root, show };
}

// Suits and picture cards change nothing, but a player has to learn to look past them.
function card(rank, turn) {
  const suit = ["spades", "hearts", "clubs", "diamonds"][(turn + rank.charCodeAt(0)) % 4];
  const face = rank === "10" ? ["10", "K", "J", "Q", "10"][turn % 5] : rank;
  return drawFace({ kind: "playing", rank: face, suit, value: rank === "A" ? 1 : rank });
}
