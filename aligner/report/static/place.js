// The reading place: a row's address, and how far from the top of the window that row stands.
// Pixels from the top of the page would not do, as sheets out of view have only a guessed height.
"use strict";

let current = null;
let place = null;
// The row that a script last put somewhere. While it stays there, the reader has not moved.
let held = null;
let settling = 0;

const topOf = (row) => row.getBoundingClientRect().top;
// How much of the window the desk covers once the masthead has scrolled away.
const deskHeight = () => one("#desk").offsetHeight;
const readingLine = () => deskHeight() + (innerHeight - deskHeight()) / 4;

function readingRow() {
  const rows = rowsInView();
  return rows.includes(current) ? current : rows[0];
}

function notePlace(row = readingRow()) {
  if (row) place = { address: addressOf(row), top: topOf(row) };
  announce("place");
}

function hold(row, wantedTop, then = () => announce("place")) {
  // Under a guessed height, the row could be in view while its sheet is not, and stay unpainted.
  row.parentNode.style.contentVisibility = "visible";
  held = { row, wantedTop, then };
  stopSettling();
  settle();
}

// The sheets around a row get their true height only once they are in view, frame by frame.
function settle(calmFrames = 0, framesLeft = 30) {
  const before = scrollY;
  scrollBy(0, topOf(held.row) - held.wantedTop());
  held.top = topOf(held.row);
  const calm = Math.abs(scrollY - before) < 1 ? calmFrames + 1 : 0;
  settling = calm < 4 && framesLeft && requestAnimationFrame(() => settle(calm, framesLeft - 1));
  held.then();
}

function stopSettling() {
  cancelAnimationFrame(settling);
  settling = 0;
}

function letGo() {
  stopSettling();
  held = null;
}

function scrollToRow(row) {
  if (row.matches(".filtered")) announce("reveal");
  hold(row, readingLine, () => notePlace(row));
}

// Where a filter hides the place, the next row is shown, and the place waits for the filter's end.
function returnToPlace() {
  const row = place && rowAt(place.address);
  if (row?.matches(SHOWN)) {
    const { top } = place;
    return hold(row, () => Math.max(top, deskHeight() - row.offsetHeight + 1));
  }
  const rows = all(SHOWN, main);
  const follows = (other) => row?.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  const nearest = rows.find(follows) ?? rows.at(-1);
  if (row && nearest) return hold(nearest, readingLine);
  letGo();
  announce("place");
}

addEventListener("scroll", () => {
  if (settling || (held && Math.abs(topOf(held.row) - held.top) < 2)) return;
  held = null;
  notePlace();
});
new ResizeObserver(() => {
  if (!held) notePlace();
  else settling ||= requestAnimationFrame(() => settle());
}).observe(main);
for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  addEventListener(name, stopSettling, { capture: true, passive: true });
}
main.addEventListener("rows", letGo);

// A phone's keyboard changes the height alone, and the browser must then be left to scroll.
let windowWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== windowWidth) returnToPlace();
  windowWidth = innerWidth;
});
