// Words and tables that several screens draw.

export const SEATS = ["first", "second", "third", "fourth", "fifth", "sixth"];

export const titled = (text) => text[0].toUpperCase() + text.slice(1);

// A paragraph for each text that is not empty.
export const lines = (texts, kind) => texts.filter(Boolean).map((text) => element("p", { class: kind }, text));

// Each row's first cell is its heading. A column with nothing in it is left out.
export function listTable(caption, titles, rows) {
  const used = (cells) => cells.filter((_, column) => rows.some((row) => row[column]));
  const cell = (content, column) => (column ? element("td", {}, content) : element("th", { scope: "row" }, content));
  return rows.length > 0 && element("table", { class: "list" }, caption && element("caption", {}, caption),
    element("thead", {}, element("tr", {}, ...used(titles).map((title) => element("th", { scope: "col" }, title)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...used(row).map(cell)))));
}

// Gains to the right of a line and losses to its left. A row is [label, amount, its words].
// A full bar stands for at least `least`, so that a tiny amount looks tiny.
export function barTable(kind, caption, rows, least) {
  const scale = Math.max(least, ...rows.map(([, amount]) => Math.abs(amount)));
  const drawn = rows.map(([label, amount, words]) => {
    const bar = element("span", { class: amount < 0 ? "loses" : "gains" });
    bar.style.width = `${(50 * Math.abs(amount)) / scale}%`;
    return element("tr", {}, element("th", { scope: "row" }, label), element("td", { "aria-hidden": true }, bar), element("td", {}, words));
  });
  return element("table", { class: `bars ${kind}` }, element("caption", {}, ...caption), element("tbody", {}, ...drawn));
}
