// The pair's sentences and links, read from the page. A link is { source, target }: two lists
// of sentence indices.
"use strict";

const SIDES = ["source", "target"];
const bySide = (make) => Object.fromEntries(SIDES.map((side) => [side, make(side)]));
const cellOf = (row, side) => (side === "source" ? row.firstElementChild : row.lastElementChild);
const indicesIn = (row, side) => all(".s", cellOf(row, side)).map((span) => Number(span.dataset.n));
const linkIn = (row) => bySide((side) => indicesIn(row, side));
const isMatched = (link) => SIDES.every((side) => link[side].length);
const overlap = (a, b) => SIDES.some((side) => a[side].some((n) => b[side].includes(n)));
const without = (link, part) => bySide((side) => link[side].filter((n) => !part[side].includes(n)));
const union = (a, b) => bySide((side) => [...a[side], ...b[side]].sort((m, n) => m - n));

// A sentence without a counterpart is a link of its own.
const singles = (link) =>
  SIDES.flatMap((side) => link[side].map((n) => ({ source: [], target: [], [side]: [n] })));
const asLinks = (link) => (isMatched(link) ? [link] : singles(link));

// For each side, the element that has each sentence's address.
const sentences = bySide((side) => {
  const spans = [];
  for (const span of all(`.s[id^="${side[0]}-"]`, main)) spans[span.dataset.n] = span;
  return spans;
});

// The row of the link that the aligner made. A moved sentence has its address at the other end.
function alignedRow(side, n) {
  const row = sentences[side][n].closest(".row");
  return row.matches(".arrival") ? otherEnd(row) : row;
}

const otherEnd = (row) => one(one("a.moved", row).getAttribute("href")).closest(".row");
