// Explore: set any rule, and see what to do. The quick answer shows while the game is solved.

import { address, asker, button, download, element, field, fill, lines, menu, pointTo, recall, remember, rulesForm, setAddress, titled, SEATS } from "./kit.js";

const PATIENCE_MS = 200; // a game that is solved this soon skips its quick answer
const WAITS = { limits: "Comparing the limits", seats: "Finding the best limits", solved: "Solving the whole game" };
const section = (id, title, ...parts) => element("section", { id, hidden: true }, element("h2", {}, title), ...parts);

export default function mount(root) {
  const [side, chart, map, ruleList] = [0, 1, 2, 3].map(() => element("div", {}));
  const form = rulesForm(side, { onChange: show });
  const patience = (rules) => `best play asked for ${form.nameOf(rules)}`;
  const files = downloads(form, patience);
  const chartSection = section("chart", "The solved chart", chart);
  const sections = [
    section("table", "Who beats whom", map),
    section("rules", "The rules in words", ruleList),
    section("downloads", "Download", files.root),
  ];
  const details = element("div", {}, chartSection, ...sections);

  const pinButton = button("Pin to compare", () => pin(String(new URLSearchParams(form.current())) || "preset=standard"));
  const unpinButton = button("Unpin", () => {
    pin(undefined);
    pinButton.focus();
  });
  const now = gameCard("now", [pinButton], patience, { onLimits, onSolved, details });
  const pinned = gameCard("pinned", [button("Use these rules", () => form.set(pinnedRules())), unpinButton], patience);
  let shownPin;

  root.append(
    element("h1", {}, "When should I stop drawing?"),
    element("p", { class: "intro" }, "Blackjack without a dealer: get closest to the target, but not over. Or a race, such as Pig. Change any rule to see the best play."),
    element("div", { class: "split" }, side, element("div", {}, element("div", { class: "games" }, now.root, pinned.root), details, files.jobs)));
  addEventListener("popstate", showPin);
  showPin();

  function show(rules) {
    now.show(rules, form.describe(rules));
  }

  function onLimits(found) {
    fill(map, found.table);
    fill(ruleList, found.rules);
    files.setPlayers(found.players);
    for (const each of sections) each.hidden = false;
    // The old chart keeps its room, so that the page does not jump when the new one comes.
    chartSection.classList.add("awaited");
  }

  function onSolved(found) {
    chartSection.hidden = !found?.chart;
    chartSection.classList.remove("awaited");
    fill(chart, found?.chart);
  }

  function pinnedRules() {
    return Object.fromEntries(new URLSearchParams(address().pin));
  }

  function pin(rules) {
    setAddress({ pin: rules });
    showPin();
  }

  function showPin() {
    const wanted = address().pin;
    pinned.root.hidden = wanted === undefined;
    pinButton.textContent = wanted === undefined ? "Pin to compare" : "Pin this instead";
    if (wanted === undefined) pinned.cancel();
    else if (wanted !== shownPin) pinned.show(pinnedRules(), `Pinned: ${form.describe(pinnedRules())}`);
    shownPin = wanted;
  }
}

// One game's answer, and who is favoured in it. The tab remembers, at `patience(rules)`, that the
// person has waited for best play; the server has then kept it.
function gameCard(id, actions, patience, { onLimits, onSolved, details } = {}) {
  const [title, status, offer] = [element("h2", {}), element("div", {}), element("div", { class: "offer" })];
  const body = element("div", { class: "answer", "aria-live": "polite" });
  const root = element("article", { id, class: "game" }, title, body, offer, status, element("div", { class: "row" }, ...actions));
  const ask = asker(status, { retry: () => carryOn(...latest), aside: !details });
  let latest;

  function draw(answer, stage) {
    fill(body, answer).classList.remove("stale");
    root.dataset.stage = stage;
    if (details && answer) pointTo(body.querySelector(".lead"));
  }

  function show(rules, name) {
    title.textContent = name;
    root.dataset.stage = "asked";
    carryOn(rules, "limits");
  }

  // Asks one question, and then each that the reply before it names.
  async function carryOn(rules, step, quick) {
    const mine = (latest = [rules, step]);
    const drawQuick = () => mine === latest && quick && draw(quick.answer, "limits");
    const timer = setTimeout(drawQuick, PATIENCE_MS);
    offer.replaceChildren();
    if (quick) body.classList.add("stale");
    const found = await ask(`explore/${step}`, { rules }, WAITS[step], step === "limits" ? [body, details ?? body] : []);
    clearTimeout(timer);
    if (mine !== latest) return;
    if (found && step === "limits") onLimits?.(found);
    const next = found?.next ?? (found?.offer && recall(patience(rules)) && "solved");
    if (next) return carryOn(rules, next, found);
    onSolved?.(found);
    if (!found) return drawQuick();
    draw(found.answer, found.offer ? "offered" : found.chart ? "solved" : "unsolved");
    if (!found.offer) return remember(patience(rules), true);
    offer.append(button("Find the best play", () => {
      carryOn(rules, "solved");
      status.tabIndex = -1;
      status.focus({ preventScroll: true }); // Cancel is then one Tab away
    }, { class: "primary", name: "solve" }), ...lines([found.offer], "hint"));
  }

  return { root, show, cancel: ask.cancel };
}

// Each file is made by a job of its own, which goes on whatever else is asked or changed.
function downloads(form, patience) {
  const jobs = element("div", { id: "jobs" });
  const running = new Set();
  const seat = menu("seat", []);
  const loses = menu("loses", [["", "At its best"], ["2%", "Gives up 2%"], ["5%", "Gives up 5%"], ["10%", "Gives up 10%"]]);
  const format = menu("format", [[".js", "JavaScript"], [".py", "Python"], [".json", "JSON table"]]);

  const offer = (name, text, words, more = () => ({})) => button(text, async () => {
    const data = { rules: form.current(), ...more() };
    const [job, status] = [name + JSON.stringify(data), element("div", {})];
    if (running.has(job)) return;
    running.add(job);
    const entry = element("div", {}, element("p", { class: "muted" }, `${text}, for ${form.describe()}:`), status);
    jobs.prepend(entry);
    entry.scrollIntoView({ block: "nearest" });
    const file = await asker(status, { aside: true })(`explore/${name}`, data, words);
    running.delete(job);
    if (file) {
      download(file);
      status.replaceChildren(element("div", { class: "notice good" }, `${file.name} is in your downloads. ${file.about ?? ""}`));
    }
    pointTo(status);
  }, { name: `download-${name}` });

  const root = element("div", {},
    element("div", { class: "row" },
      offer("rules", "The rules", "Writing the rules"),
      offer("report", "A report to share", "Writing the report")),
    element("h3", {}, "A bot for your own game"),
    element("div", { class: "grid" }, field("Its seat", seat), field("Its play", loses), field("Language", format)),
    offer("bot", "The bot", "Building the bot",
      () => ({ seat: seat.value, loses: loses.value, format: format.value, patient: Boolean(recall(patience())) })));

  function setPlayers(players) {
    if (seat.length !== players) seat.replaceChildren(...SEATS.slice(0, players).map((name) => new Option(titled(name), name)));
  }

  return { root, jobs, setPlayers };
}
