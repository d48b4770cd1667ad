// Sort a table by a column: names upwards, numbers downwards, and the other way on a second click.
"use strict";

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function sortBy(head, descending) {
  const table = head.closest("table");
  const cells = [...table.tBodies[0].rows].map((row) => row.cells[head.cellIndex]);
  const numeric = Boolean(cells[0]?.dataset.value);
  descending ??= numeric && !head.matches(".in-order");
  const compare = numeric ? (a, b) => a - b : byName;
  const keyed = cells.map((cell) => [numeric ? +cell.dataset.value : cell.textContent, cell]);
  keyed.sort(([a], [b]) => (descending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].replaceChildren();
  for (const [, cell] of keyed) table.tBodies[0].append(cell.parentNode);
  for (const other of all("th", table)) other.ariaSort = null;
  head.ariaSort = descending ? "descending" : "ascending";
  return descending;
}

for (const [number, table] of all("table").entries()) {
  const key = `sort:${location.pathname}:${number}`;
  const heads = all("th", table);
  for (const head of heads) {
    one("button", head).onclick = () => {
      const descending = sortBy(head, head.ariaSort ? head.ariaSort === "ascending" : null);
      remember(key, [head.cellIndex, descending], "sessionStorage");
    };
  }
  const [column, descending] = recall(key, "sessionStorage") ?? [];
  if (heads[column]) sortBy(heads[column], descending);
}
