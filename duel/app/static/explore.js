// Explore: set any rule, and see what to do. The quick answer shows while the game is solved.

import { address, asker, button, download, element, field, fill, lines, menu, rulesForm, setAddress, titled, SEATS } from "./kit.js";

const PATIENCE_MS = 200; // a game that is solved this soon skips its quick answer
const section = (id, title, ...parts) => element("section", { id, hidden: true }, element("h2", {}, title), ...parts);

export default function mount(root) {
  const [side, chart, map, ruleList] = [0, 1, 2, 3].map(() => element("div", {}));
  const form = rulesForm(side, { onChange: show });
  const files = downloads(form.current);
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
  const now = gameCard("now", [pinButton], { onLimits, onSolved, onAsk: () => details.classList.add("stale") });
  const pinned = gameCard("pinned", [button("Use these rules", () => form.set(pinnedRules())), unpinButton]);
  let shownPin;

  root.append(
    element("h1", {}, "When should I stop drawing?"),
    element("p", { class: "intro" }, "Blackjack without a dealer: get closest to the target, but not over. Or a race, such as Pig. Change any rule to see the best play."),
    element("div", { class: "split" }, side, element("div", {}, element("div", { class: "games" }, now.root, pinned.root), details)));
  addEventListener("popstate", showPin);
  showPin();

  function show(rules) {
    files.cancel();
    now.show(rules, form.describe(rules));
  }

  function onLimits(found) {
    fill(map, found.table);
    fill(ruleList, found.rules);
    files.setPlayers(found.players);
    for (const each of sections) each.hidden = false;
    details.classList.remove("stale");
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

// One game's answer, and who is favoured in it.
function gameCard(id, actions, { onAsk, onLimits, onSolved } = {}) {
  const [title, status] = [element("h2", {}), element("div", {})];
  const body = element("div", { class: "answer", "aria-live": "polite" });
  const root = element("article", { id, class: "game" }, title, body, status, element("div", { class: "row" }, ...actions));
  let latest;
  const ask = asker(status, { retry: () => show(...latest), besideFields: id === "now" });

  function draw(found, stage) {
    fill(body, found.answer);
    body.classList.remove("stale");
    root.dataset.stage = stage;
  }

  async function show(rules, name) {
    const mine = (latest = [rules, name]);
    title.textContent = name;
    root.dataset.stage = "asked";
    body.classList.add("stale");
    onAsk?.();
    const table = await ask("explore/limits", { rules }, "Comparing the limits");
    if (!table) return;
    onLimits?.(table);
    const quick = table.answer ? table : await ask("explore/seats", { rules }, "Finding the best limits");
    if (!quick) return;
    const drawQuick = () => mine === latest && (quick.answer ? draw(quick, "limits") : body.replaceChildren());
    const timer = setTimeout(drawQuick, PATIENCE_MS);
    const best = await ask("explore/solved", { rules }, "Solving the whole game");
    clearTimeout(timer);
    if (mine !== latest) return;
    onSolved?.(best);
    if (best?.answer) return draw(best, "solved");
    drawQuick();
    if (!best) return;
    root.dataset.stage = "unsolved";
    body.classList.remove("stale");
    body.append(...lines([`There is no solved chart. ${best.unsolved}`], "notice"));
  }

  return { root, show, cancel: ask.cancel };
}

function downloads(currentRules) {
  const status = element("div", {});
  const ask = asker(status);
  const seat = menu("seat", []);
  const loses = menu("loses", [["", "Perfect"], ["2%", "Gives up 2%"], ["5%", "Gives up 5%"], ["10%", "Gives up 10%"]]);
  const format = menu("format", [[".js", "JavaScript"], [".py", "Python"], [".json", "JSON table"]]);

  const offer = (name, text, words, more = () => ({})) => button(text, async () => {
    const file = await ask(`explore/${name}`, { rules: currentRules(), ...more() }, words);
    if (!file) return;
    download(file);
    status.replaceChildren(element("div", { class: "notice good" }, `${file.name} is in your downloads.`));
  }, { name: `download-${name}` });

  const root = element("div", {},
    element("div", { class: "row" },
      offer("rules", "The rules", "Writing the rules"),
      offer("report", "A report to share", "Writing the report")),
    element("h3", {}, "A bot for your own game"),
    element("div", { class: "grid" }, field("Its seat", seat), field("Its play", loses), field("Language", format)),
    offer("bot", "The bot", "Building the bot", () => ({ seat: seat.value, loses: loses.value, format: format.value })),
    status);

  function setPlayers(players) {
    if (seat.length !== players) seat.replaceChildren(...SEATS.slice(0, players).map((name) => new Option(titled(name), name)));
  }

  return { root, setPlayers, cancel: ask.cancel };
}
