// The running head over each column names the section that the reader is in.
"use strict";

// For each column, each sentence at which the section changes, and the headings from there on.
const outlines = JSON.parse(one("#outlines").textContent);

// In this row, or else the last one above it. The copy of a moved sentence has no id.
function sentenceAt(row, column) {
  while (row) {
    const span = one(".s[id]:not(.note)", cellsOf(row)[column]);
    if (span) return span;
    row = row.previousElementSibling ?? row.parentNode.previousElementSibling?.lastElementChild;
  }
}

function showHeads() {
  const row = readingRow();
  all(".heads h2").forEach((name, column) => {
    const head = one(".running", name);
    if (!head) return;
    const n = sentenceAt(row, column)?.dataset.n;
    const [, headings = []] = outlines[column].findLast(([first]) => first <= n) ?? [];
    if (head.title === headings.join(" › ")) return;
    head.title = headings.join(" › ");
    head.replaceChildren(...headings.map((heading) => element("bdi", "", heading)));
  });
}

main.addEventListener("place", showHeads);
