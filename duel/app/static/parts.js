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

// Shows HTML that the server made from a view's blocks, in which every text is escaped.
export function fill(parent, html = "") {
  parent.innerHTML = html;
  mountHeatmaps(parent);
  return parent;
}
