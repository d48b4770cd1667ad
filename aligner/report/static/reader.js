// Moving through a synopsis: the current row, its address, and the keys that go on from it.
"use strict";

const main = one("main");
const SHOWN = ".row:not(.filtered, .replaced)";
const CHANGE = ":is(.cut, .added, .moved, .split, .merged, .revised, .rewritten)";
let current = null;
let placing = 0;

// Scripts tell each other of "current" (another row is), "reveal" (a hidden row is wanted)
// and "rows" (a correction changed them).
const announce = (name) => main.dispatchEvent(new Event(name));
const deskBottom = () => Math.max(one("#desk").getBoundingClientRect().bottom, 0);
const addressOf = (row) => (row.id ? `#${row.id}` : one(".ref", row).getAttribute("href"));

function setCurrent(row) {
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  announce("current");
}

function scrollToRow(row) {
  row = row.replacement ?? row;
  if (row.matches(".filtered")) announce("reveal");
  // The sheets around it get their true height only once they are in view, frame by frame.
  const place = (frames) => {
    const top = deskBottom();
    scrollBy(0, row.getBoundingClientRect().top - top - (innerHeight - top) / 4);
    if (frames) placing = requestAnimationFrame(() => place(frames - 1));
  };
  cancelAnimationFrame(placing);
  place(4);
  return row;
}

function goTo(row) {
  if (!row) return;
  setCurrent(scrollToRow(row));
  history.replaceState(null, "", addressOf(current));
}

function rowsInView() {
  const top = deskBottom();
  const inView = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  return [...main.children].filter(inView).flatMap((sheet) => all(SHOWN, sheet).filter(inView));
}

// The next or previous shown row that matches, from where the reader is.
function step(direction, selector = "*") {
  const rows = all(SHOWN, main);
  const inView = rowsInView();
  const from = inView.includes(current)
    ? rows.indexOf(current) + direction
    : Math.max(rows.indexOf(inView[0]), 0);
  const ahead = direction > 0 ? rows.slice(from) : rows.slice(0, from + 1).reverse();
  goTo(ahead.find((row) => row.matches(selector)));
}

function followAddress() {
  if (!location.hash) return;
  const row = document.getElementById(location.hash.slice(1))?.closest(".row");
  if (row) setCurrent(scrollToRow(row));
  else one("#found").value = "The cited passage has changed or is gone.";
}

addEventListener("load", followAddress);
addEventListener("hashchange", followAddress);
addEventListener("click", (event) => {
  const row = event.target.closest(".row");
  const address = event.target.closest("a")?.getAttribute("href");
  if (row) setCurrent(row);
  if (address !== location.hash) return;
  // The address stays the same, so no event would follow.
  event.preventDefault();
  followAddress();
});

one("#words").onclick = () => main.classList.toggle("no-words", !togglePressed(one("#words")));

keys.set("j", () => step(1));
keys.set("k", () => step(-1));
keys.set("n", () => step(1, `${CHANGE}:not(.continues)`));
keys.set("N", () => step(-1, `${CHANGE}:not(.continues)`));
keys.set("d", () => step(1, ".doubtful"));
keys.set("D", () => step(-1, ".doubtful"));
keys.set("o", () => current && one("a.moved", current)?.click());
keys.set("w", () => one("#words").click());
keys.set("?", () => one("#keys").click());
