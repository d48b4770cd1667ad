// The pair's sentences and links, read from the page. A link is { source, target }: two lists
// of sentence numbers.
"use strict";

const SIDES = ["source", "target"];
const bySide = (make) => Object.fromEntries(SIDES.map((side) => [side, make(side)]));
const cellOf = (row, side) => (side === "source" ? row.firstElementChild : row.lastElementChild);
const sideOf = (span) => SIDES[columnOf(span)];
const indicesIn = (row, side) => all(".s", cellOf(row, side)).map((span) => Number(span.dataset.n));
const linkIn = (row) => bySide((side) => indicesIn(row, side));
const ascending = (numbers) => [...new Set(numbers)].sort((m, n) => m - n);
const isMatched = (link) => SIDES.every((side) => link[side].length);
const isEmpty = (link) => SIDES.every((side) => !link[side].length);
const firstSide = (link) => SIDES.find((side) => link[side].length);
const onSide = (side, numbers) => ({ source: [], target: [], [side]: numbers });
const sameLink = (a, b) => SIDES.every((side) => `${a[side]}` === `${b[side]}`);
const overlap = (a, b) => SIDES.some((side) => a[side].some((n) => b[side].includes(n)));
const without = (link, part) => bySide((side) => link[side].filter((n) => !part[side].includes(n)));
const union = (a, b) => bySide((side) => ascending([...a[side], ...b[side]]));

// For each side, the element that has each sentence's address.
const sentences = bySide(() => []);

function noteSentences(root) {
  for (const side of SIDES) {
    for (const span of all(`.s[id^="${side[0]}-"]`, root)) sentences[side][span.dataset.n] = span;
  }
}

const otherEnd = (row) => one(one("a.moved", row).getAttribute("href")).closest(".row");

noteSentences(main);
