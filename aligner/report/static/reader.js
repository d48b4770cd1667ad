// Moving through a synopsis: the current row, and the keys that go on from it.
"use strict";

const CHANGES = ".cut, .added, .moved, .split, .merged, .rewritten, .number, .name, .negation";

function setCurrent(row) {
  current?.classList.remove("current");
  current = row;
  row?.classList.add("current");
  announce("current");
}

// Tab and a screen reader go on from the row that has the focus.
function focusCurrent() {
  if (!current?.matches(SHOWN)) return;
  current.tabIndex = -1;
  current.focus({ preventScroll: true });
}

function openRow(row) {
  setCurrent(row);
  scrollToRow(row);
  if (!document.activeElement.matches("input")) focusCurrent();
}

function goTo(row) {
  if (!row) return;
  history.replaceState(history.state, "", `#${addressOf(row)}`);
  explainAddress();
  openRow(row);
}

// The next or previous shown row that matches, from where the reader is.
function step(direction, selector = "*") {
  const rows = all(SHOWN, main);
  const row = readingRow();
  const from = Math.max(rows.indexOf(row), 0) + (row === current ? direction : 0);
  const ahead = direction > 0 ? rows.slice(from) : rows.slice(0, from + 1).reverse();
  goTo(ahead.find((other) => other.matches(selector)));
}

function followAddress() {
  explainAddress();
  const row = location.hash && rowAt(location.hash.slice(1));
  if (row) return openRow(row);
  if (location.hash) setCurrent(null);
  notePlace();
}

function choose({ target }) {
  const row = target.closest(".row");
  if (!row) return;
  setCurrent(row);
  letGo();
  notePlace(row);
}

main.addEventListener("click", choose);
main.addEventListener("focusin", ({ target }) => target.matches("a") && choose({ target }));
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  link?.closest("[popover]")?.hidePopover();
  if (link?.getAttribute("href") !== location.hash) return;
  // The address stays the same, so no event would follow.
  event.preventDefault();
  followAddress();
});

const nextChange = () => `:is(${CHANGES}, ${revisions()}):not(.continues)`;
keys.set("j", () => step(1));
keys.set("k", () => step(-1));
keys.set("n", () => step(1, nextChange()));
keys.set("N", () => step(-1, nextChange()));
keys.set("d", () => step(1, ".doubtful"));
keys.set("D", () => step(-1, ".doubtful"));
keys.set("o", () => current && one("a.moved", current)?.click());
keys.set("t", () => one("#contents")?.click());
keys.set("?", () => one("#keys").click());
