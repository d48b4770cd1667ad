// Sort the index by a column: names upwards, numbers downwards, and the other way on a second click.
"use strict";

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

for (const head of all("th")) {
  one("button", head).onclick = () => {
    const body = one("tbody");
    const cells = [...body.rows].map((row) => row.cells[head.cellIndex]);
    const numeric = Boolean(cells[0]?.dataset.value);
    const descending = head.ariaSort ? head.ariaSort === "ascending" : numeric;
    const compare = numeric ? (a, b) => a - b : byName;
    const keyed = cells.map((cell) => [numeric ? +cell.dataset.value : cell.textContent, cell]);
    keyed.sort(([a], [b]) => (descending ? compare(b, a) : compare(a, b)));
    body.replaceChildren();
    for (const [, cell] of keyed) body.append(cell.parentNode);
    for (const other of all("th")) other.ariaSort = null;
    head.ariaSort = descending ? "descending" : "ascending";
  };
}
