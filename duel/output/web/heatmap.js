// Draws each heatmap in `parent`, from the data of heatmap.py. A map is one tab stop: arrow keys
// move in it, and the cell in focus is read out below.

function mountHeatmaps(parent) {
  for (const data of parent.querySelectorAll(".heatmap > script")) mountHeatmap(data.parentNode, JSON.parse(data.textContent));
}

function mountHeatmap(root, map) {
  const heading = (scope, name) => element("th", { scope }, element("span", {}, name));
  const painted = (tag, { text, fill, ink }) => {
    const made = element(tag, {}, text);
    Object.assign(made.style, { background: fill, color: ink });
    return made;
  };
  const factsOf = (cell) => map.labels.map((label, index) => [label, cell.facts[index]]);
  const cells = map.cells.map((row) => row.map((cell) => Object.assign(painted("td", cell), {
    tabIndex: -1,
    title: factsOf(cell).map((fact) => fact.join(" ")).join(", "),
  })));
  const columns = map.columns.map((name) => heading("col", name));
  const rows = cells.map((row, index) => element("tr", {}, heading("row", map.rows[index]), ...row));
  const table = element("table", { role: "grid", "aria-readonly": true, "aria-label": map.title },
    element("thead", {}, element("tr", {}, element("td", {}), ...columns)),
    element("tbody", {}, ...rows));
  table.style.setProperty("--columns", columns.length);
  const box = element("div", { class: "scroll" }, table);
  const readout = element("div", { class: "readout", role: "status" },
    "Tap a cell, or tab to the table and use the arrow keys.");
  const key = element("p", { class: "key", "aria-hidden": true },
    ...map.key.map((cell) => painted("span", cell)), map.unit);
  root.replaceChildren(box, readout, key);

  const placeOf = (cell) => [cell.parentNode.sectionRowIndex, cell.cellIndex - 1];
  let current = cells[0][0];
  current.tabIndex = 0;

  // A browser takes a cell for visible even when the row's name or the readout lies over it.
  function reveal(cell) {
    box.style.scrollPaddingLeft = `${cell.parentNode.cells[0].offsetWidth + 2}px`;
    cell.style.scrollMarginBottom = `${readout.offsetHeight + 8}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function select({ target: cell }) {
    if (!cell.matches("tbody td")) return;
    current.tabIndex = -1;
    current.removeAttribute("aria-selected");
    current = cell;
    cell.tabIndex = 0;
    cell.setAttribute("aria-selected", "true");
    const [row, column] = placeOf(cell);
    const pairing = element("p", { class: "strong" }, `${map.rows[row]} against ${map.columns[column]}`);
    readout.replaceChildren(pairing, " ", factList(factsOf(map.cells[row][column])));
    reveal(cell);
  }

  table.addEventListener("focusin", select);
  table.addEventListener("keydown", (event) => {
    const [row, column] = placeOf(current);
    const move = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      Home: [event.ctrlKey ? 0 : row, 0],
      End: [event.ctrlKey ? rows.length - 1 : row, columns.length - 1],
    }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[move[0]]?.[move[1]]?.focus({ preventScroll: true });
  });
}
