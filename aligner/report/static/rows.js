// The rows and sentences of a synopsis, as the other scripts ask for them.
"use strict";

const main = one("main");
const SHOWN = ".row:not(.filtered, .replaced)";
// Each sentence is in exactly one of these. An arrival repeats a passage that moved.
const LINK_ROW = ".row:not(.replaced, .arrival)";

// Scripts tell each other of "current" (another row is), "place" (the reader moved), "reveal"
// (a hidden row is wanted) and "edited" (this tab decided something); and of a change in the
// "filters", the "picks", the "log" of corrections, or the "rows".
const announce = (name) => main.dispatchEvent(new Event(name));
const deskBottom = () => Math.max(one("#desk").getBoundingClientRect().bottom, 0);
const cellsOf = (row) => [...row.children].filter((child) => child.localName === "p");
const columnOf = (span) => cellsOf(span.closest(".row")).indexOf(span.parentNode);
// A corrected row has only copies of sentences.
const addressOf = (row) => one(".s[id]", row)?.id ?? one(".ref", row).getAttribute("href").slice(1);

// Where a correction has replaced a sentence's row, a copy stands in for it.
const shownSentence = (span) => (span.closest(".replaced") ? span.standIn : span);
const rowHolding = (span) => shownSentence(span).closest(".row");

function rowsInView() {
  const top = deskBottom();
  const inView = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  return [...main.children].filter(inView).flatMap((sheet) => all(SHOWN, sheet).filter(inView));
}

// A stretch of a sentence's text, whatever elements lie in it.
function rangeIn(span, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(span, NodeFilter.SHOW_TEXT);
  for (let node, at = 0; at < end && (node = walker.nextNode()); at += node.length) {
    if (at <= start) range.setStart(node, Math.min(start - at, node.length));
    range.setEnd(node, Math.min(end - at, node.length));
  }
  return range;
}

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}
