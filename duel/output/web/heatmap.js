// A heatmap is one tab stop. Arrow keys move in it, and the cell in focus is read out below.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children); // strings go in as text, never as markup
  return made;
}

function factList(facts) {
  const items = facts.map(([label, figure, chosen]) =>
    element("div", chosen ? "chosen" : "", element("dt", "", label), " ", element("dd", "", figure), " "));
  return element("dl", "", ...items);
}

for (const map of document.querySelectorAll(".heatmap")) {
  const table = map.querySelector("table");
  const readout = map.querySelector(".readout");
  const cells = [...table.tBodies[0].rows].map((row) => [...row.cells].slice(1));
  const placeOf = (cell) => [cell.parentNode.sectionRowIndex, cell.cellIndex - 1];
  let current = cells[0][0];

  for (const cell of cells.flat()) cell.tabIndex = cell === current ? 0 : -1;
  readout.hidden = false;

  function select({ target: cell }) {
    if (!cell.matches("tbody td")) return;
    current.tabIndex = -1;
    current.removeAttribute("aria-selected");
    current = cell;
    cell.tabIndex = 0;
    cell.setAttribute("aria-selected", "true");
    const names = [cell.parentNode.cells[0], table.rows[0].cells[cell.cellIndex]];
    const facts = cell.title.split(", ").map((fact) => fact.split(/ (?=\S+$)/));
    const pairing = names.map((name) => name.textContent).join(" against ");
    readout.replaceChildren(element("p", "strong", pairing), " ", factList(facts));
  }

  table.addEventListener("focusin", select);
  table.addEventListener("click", select);
  table.addEventListener("keydown", (event) => {
    const [row, column] = placeOf(current);
    const [lastRow, lastColumn] = placeOf(cells.at(-1).at(-1));
    const move = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      Home: [event.ctrlKey ? 0 : row, 0],
      End: [event.ctrlKey ? lastRow : row, lastColumn],
    }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[move[0]]?.[move[1]]?.focus();
  });
}
