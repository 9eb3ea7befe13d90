// Sorts a table by the column whose title is chosen; choosing it again reverses the order.
// Figures go by their data-key, and cells without one stay at the end.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function compareCells(first, second, isFigure, sign) {
  if (!isFigure) {
    return sign * collator.compare(first.textContent, second.textContent);
  }
  const [a, b] = [first.dataset.key, second.dataset.key];
  if (a === undefined || b === undefined) {
    return (a === undefined) - (b === undefined);
  }
  return sign * (a - b);
}

function sortBy(title) {
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of title.parentElement.cells) {
    other.removeAttribute("aria-sort");
  }
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = title.closest("table").tBodies[0];
  const column = title.cellIndex;
  const isFigure = title.classList.contains("figure");
  const rows = [...body.rows];
  rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], isFigure, sign));
  body.append(...rows);
}

for (const title of document.querySelectorAll("table.sortable th")) {
  const button = document.createElement("button");
  button.append(...title.childNodes);
  title.append(button);
  title.addEventListener("click", () => sortBy(title));
}
