// A table's edge, its chart, and the values behind the cell that was tapped.

import { asker, button, element, lines, pointTo, titled } from "./kit.js";

const TITLES = { hard: "Hard totals", soft: "Soft totals", pair: "Pairs" };
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export function chartView() {
  const [status, sheet] = [element("div", {}), element("div", {})];
  const edge = element("div", { "aria-live": "polite" });
  const dealing = element("div", {});
  const askDealt = asker(dealing, { aside: true });
  const values = cellValues();
  const printing = button("Print the chart", () => print());
  const body = element("div", { hidden: true }, element("div", { class: "edge" }, edge, printing), sheet, values.root);
  const ask = asker(status, { retry: () => load(wanted) });
  let wanted;

  async function load(rules) {
    wanted = rules;
    values.close();
    askDealt.cancel();
    body.inert = true;
    const found = await ask("casino/chart", { rules }, "Working out the chart", [body]);
    if (!found) return;
    const key = Object.entries(found.key).map(([code, meaning]) =>
      element("li", {}, element("b", { class: `code-${code[0]}` }, code), ` ${meaning}`));
    const pick = (...cell) => values.open(rules, ...cell);
    edge.replaceChildren(element("p", { class: "lead" }, found.edge), ...lines([found.meaning], "muted"));
    const asDealt = element("div", { class: "as-dealt" }, dealing);
    if (found.has_cut_card) edge.append(asDealt);
    sheet.replaceChildren(
      element("h2", {}, "Basic strategy"),
      element("p", { class: "muted" }, "Your hand is on the left, and the dealer's on top. A soft hand counts an ace as 11.",
        element("span", { class: "on-screen" }, " Tap a cell for its values.")),
      element("ul", { class: "codes", "aria-label": "Key" }, ...key),
      element("div", { class: "blocks" }, ...found.blocks.map((each) => block(each, found.key, pick))),
      ...lines([found.rules, ...found.notes], "muted"));
    body.hidden = body.inert = false;
    pointTo(edge.firstChild);
    const dealt = found.has_cut_card && await askDealt("casino/cut-card", { rules }, "Dealing shoes to a cut card");
    if (dealt) asDealt.prepend(...lines([dealt.meaning], "muted"));
  }

  const show = (rules) => JSON.stringify(rules) === JSON.stringify(wanted) || load(rules);
  return { root: element("div", { id: "chart", hidden: true }, status, body), show };
}

// One table of the chart. It is one stop for Tab, and the arrow keys move inside it.
function block({ kind, dealer, columns, lines: hands }, key, pick) {
  const cells = hands.map(([label, hand, codes]) => codes.map((code, at) => {
    const name = `${titled(kind)} ${label.replace("-", " to ")} against ${columns[at][1]}: ${key[code]}`;
    const cell = button(code, () => pick(cell, name, { hand, dealer: columns[at][1] }),
      { class: `code-${code[0]}`, "aria-label": `${name}, shown as ${code}`, tabindex: -1, onfocus: () => enter(cell) });
    return cell;
  }));
  const enter = (cell) => cells.flat().forEach((each) => (each.tabIndex = each === cell ? 0 : -1));
  enter(cells[0][0]);

  function onkeydown(event) {
    const [move, row] = [MOVES[event.key], cells.findIndex((line) => line.includes(event.target))];
    if (!move || row < 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[row + move[0]]?.[cells[row].indexOf(event.target) + move[1]]?.focus();
  }

  const heads = columns.map(([label]) => element("th", { scope: "col" }, label));
  const rows = hands.map(([label], at) => element("tr", {},
    element("th", { scope: "row" }, kind === "pair" ? `${label},${label}` : label.replace("-", "–")),
    ...cells[at].map((cell) => element("td", { role: "gridcell" }, cell))));
  return element("div", { class: `scroll ${kind}${dealer ? " exposed" : ""}` },
    element("table", { role: "grid", onkeydown },
      element("caption", {}, TITLES[kind], dealer && `, against a ${dealer} total`),
      element("thead", {}, element("tr", {}, element("th", { scope: "col" }, element("span", { class: "unseen" }, "Your hand")), ...heads)),
      element("tbody", {}, ...rows)));
}

function cellValues() {
  const [status, title] = [element("div", {}), element("h3", {})];
  const body = element("div", { "aria-live": "polite" });
  const ask = asker(status, { aside: true });
  const dismiss = () => {
    picked?.focus();
    close();
  };
  const root = element("aside", { id: "values", "aria-label": "Values of the cell", hidden: true },
    element("div", { class: "row" }, title, button("Close", dismiss)), status, body);
  addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
  let picked;

  function close() {
    ask.cancel();
    picked?.removeAttribute("aria-current");
    [picked, root.hidden] = [undefined, true];
  }

  async function open(rules, cell, name, which) {
    close();
    (picked = cell).setAttribute("aria-current", "true");
    title.textContent = name;
    root.hidden = false;
    body.replaceChildren();
    const found = await ask("casino/cell", { rules, ...which }, "Valuing each play");
    if (!found) return;
    body.append(...(found.hands.length ? [valuesTable(found)] : []), ...lines(found.notes, "muted"));
    const covered = cell.getBoundingClientRect().bottom + 8 - root.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered);
  }

  return { root, open, close };
}

function valuesTable({ actions, hands }) {
  const rows = hands.map(({ hand, play, values }) => element("tr", {},
    element("th", { scope: "row" }, hand),
    ...actions.map((action) => element("td", { class: action === play ? "chosen" : "" }, values[action] ?? "–"))));
  return element("table", {},
    element("caption", {}, "Average gain, in per cent of your bet. The chart's play is ticked."),
    element("thead", {}, element("tr", {}, ...["hand", ...actions].map((name) => element("th", { scope: "col" }, titled(name))))),
    element("tbody", {}, ...rows));
}
