// My opponent: from a log of hands to a model of the player, and what beats them.

import { asker, base64, button, clearErrors, declared, declaredField, element, field, fill, lines, menu, pointTo, recall, remember, rulesForm, showError } from "./kit.js";

const MOST_MB = 20; // the server's limit, checked here too so that a larger file is never read
const MOST_KEPT = 2_000_000; // characters of a log that the tab keeps for a reload
const SAVED = "log of hands";
const EXAMPLE = "player,cards\nAnn,10 6 4\nAnn,K 8\nAnn,5 7 3 9";

const fold = (title, ...parts) => element("details", {}, element("summary", {}, title), ...parts);

export default function mount(root) {
  const [rulesBox, status, reading, fitted] = [0, 1, 2, 3].map(() => element("div", {}));
  const results = element("div", {}, reading, fitted);
  const ask = asker(status, { retry: () => read(), onError: ({ line }) => markLine(!file && line) });
  const form = rulesForm(rulesBox, { onChange: () => read(), folded: true });
  const saved = recall(SAVED) ?? {};
  let { file, player } = saved; // a file is { name, content }, and stands in for the pasted text

  const picker = element("input", { type: "file", name: "file", onchange: () => takeFile(picker.files[0]) });
  const chosen = element("p", { class: "chosen-file" });
  const pasted = element("textarea", { name: "log", rows: 5, wrap: "off", placeholder: EXAMPLE, spellcheck: "false", autocomplete: "off" });
  const unkept = element("p", { class: "hint", role: "status" });
  const skip = element("input", { type: "checkbox", name: "skip_bad", checked: saved.skip_bad });
  const menus = Object.entries({ seat: "As in the log", eleven: "Work it out", order: "Work it out" })
    .map(([name, unset]) => menu(name, [["", unset], ...declared(name).choices]));
  const options = element("div", { onchange: () => read() }, declaredField(skip),
    fold("How to read it", element("div", { class: "grid" }, ...menus.map((control) => declaredField(control)))));
  const source = element("div", { class: "source panel" },
    field("Drop a log here, or choose one", picker, `A spreadsheet, CSV, JSON or a chat, of up to ${MOST_MB} MB.`), chosen,
    field("Or paste it", pasted, "One hand a line, with its cards in the order drawn. Totals alone will do."), unkept,
    options, button("Read the log", () => read({ asked: true }), { class: "primary", name: "read" }));
  root.append(
    element("h1", {}, "How do I beat my opponent?"),
    element("p", { class: "intro" }, "Give a log of hands that they played. It goes only to the computer that runs duel, and is not kept there."),
    element("div", { class: "split" }, element("div", { class: "side" }, rulesBox, source), element("div", { class: "found" }, status, results)));

  pasted.value = saved.text ?? "";
  for (const control of menus) control.value = saved[control.name] ?? "";
  pasted.oninput = () => {
    file = undefined;
    chosen.textContent = "";
    ask.cancel();
    results.classList.add("edited");
    markLine();
    keep();
  };

  // Marks a line of the box, and puts the cursor there. It is not selected, or a key would wipe it.
  function markLine(line) {
    pasted.classList.toggle("marked", Boolean(line));
    if (!line) return;
    pasted.style.setProperty("--line", line);
    const end = pasted.value.split("\n", line).join("\n").length;
    pasted.setSelectionRange(end, end);
    pasted.scrollTo(0, (line - 2) * parseFloat(getComputedStyle(pasted).lineHeight));
  }

  // A file that is dropped beside the box would otherwise replace the page.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      source.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") takeFile(event.dataTransfer.files[0], event.dataTransfer.files.length);
    });
  }

  const tooLarge = (blob) => blob.size > MOST_MB * 1e6 && `That is over ${MOST_MB} MB, which is the most. Use a part of it.`;

  async function takeFile(given, count = 1) {
    if (!given) return;
    const problem = count > 1 ? "Drop one file at a time." : tooLarge(given);
    const content = problem ? undefined : await base64(given).catch(() => undefined);
    picker.value = ""; // so that the same file can be chosen again, once it is mended
    if (content === undefined) return showError("file", problem || "That could not be opened. Choose a file, not a folder.");
    file = { name: given.name, content };
    read({ asked: true });
  }

  let reads = 0;
  async function read({ asked = false } = {}) {
    const turn = ++reads;
    ask.cancel();
    for (const name of ["file", "log"]) clearErrors(name);
    chosen.textContent = file ? `Using ${file.name}` : "";
    reading.replaceChildren();
    fitted.replaceChildren();
    results.classList.remove("edited");
    markLine();
    keep();
    const text = new Blob([pasted.value]);
    if (!file && !pasted.value.trim()) return asked && showError("log", "Choose a file, or paste some hands.");
    if (!file && tooLarge(text)) return showError("log", tooLarge(text));
    const request = { rules: form.current(), ...settings(), ...(file ? { file: file.content } : { log: await base64(text) }) };
    const log = turn === reads && (await ask("opponent/read", request, "Reading the log"));
    if (!log) return;
    const menuOfPlayers = menu("player", log.players.map(({ label }, index) => [index, label]));
    const firstHands = element("div", {});
    const heading = element("h2", { tabindex: -1 }, "How it was read");
    reading.append(element("section", { id: "reading" }, heading,
      element("p", {}, log.summary), ...lines(log.notes, "notice"),
      log.players.length > 1 && declaredField(menuOfPlayers), firstHands));
    if (asked) heading.focus();

    menuOfPlayers.selectedIndex = Math.max(log.players.findIndex(({ name }) => name === player), 0);
    menuOfPlayers.onchange = async () => {
      const { name, first } = log.players[menuOfPlayers.value];
      player = name;
      keep();
      fill(firstHands, first);
      fitted.replaceChildren();
      const fit = await ask("opponent/fit", { ...request, player }, "Fitting the player");
      if (!fit) return;
      const untold = fit.notes.filter((note) => !log.notes.includes(note));
      const model = element("section", { id: "model" }, fill(element("div", {}), fit.model), ...lines(untold, "notice"));
      fitted.append(model, replySection(fit, request.rules));
      pointTo(model.querySelector(".lead, p"));
    };
    menuOfPlayers.onchange();
  }

  const settings = () => ({ skip_bad: skip.checked, ...Object.fromEntries(menus.map(({ name, value }) => [name, value])) });

  function keep() {
    const small = (text) => text.length <= MOST_KEPT;
    const log = { file: file && small(file.content) ? file : undefined, text: small(pasted.value) ? pasted.value : "" };
    const kept = remember(SAVED, { ...log, ...settings(), player }) && small(file?.content ?? pasted.value);
    unkept.textContent = kept ? "" : "This log cannot be kept if you reload or leave this screen.";
  }
}

function replySection({ strategy, mySeat, verdict, reply }, rules) {
  const link = (screen, text, kind) =>
    element("a", { class: kind, href: `/${screen}?${new URLSearchParams({ ...rules, against: strategy, seat: mySeat })}` }, text);
  return element("section", { id: "reply" }, element("h2", {}, "What beats them"),
    // A log in doubt has no reply, and so no seat to play it from.
    element("p", { class: mySeat ? "notice good strong" : "notice strong" }, verdict),
    Boolean(mySeat) && element("div", { class: "row" }, link("play", "Play against this model", "go primary"), link("advise", "Get advice against it", "go")),
    fill(element("div", {}), reply));
}
