// Show only the rows of the chosen kinds that hold the phrase searched for, and go from hit to hit.
"use strict";

const search = one("#search");
const filters = all("[data-kind]");
let hits = [];
let chosenHit = -1;

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const chosenFilters = () => ({
  phrase: search.value,
  kinds: filters.filter(isPressed).map((button) => button.dataset.kind),
});

function setFilters({ phrase, kinds }) {
  if (JSON.stringify({ phrase, kinds }) === JSON.stringify(chosenFilters())) return;
  search.value = phrase;
  for (const button of filters) button.ariaPressed = kinds.includes(button.dataset.kind);
  applyFilters();
  announce("filters");
}

function applyFilters() {
  const { phrase, kinds } = chosenFilters();
  const pattern = phrasePattern(phrase);
  const filtering = Boolean(pattern || kinds.length);
  const rows = all(".row", main);
  const selector = [".draft, .decided", ...kinds.map((kind) => (kind === "revised" ? revisions() : `.${kind}`))].join();
  const ofKind = kinds.length ? rows.filter((row) => row.matches(selector)) : rows;
  const found = pattern && findHits(pattern);
  [hits, chosenHit] = [found ? ofKind.flatMap((row) => found.get(row) ?? []) : [], -1];
  const wanted = new Set(found ? hits.flat().map(rowOfPiece) : ofKind);
  for (const row of rows) row.classList.toggle("filtered", !wanted.has(row));
  for (const sheet of main.children) sheet.hidden = filtering && !one(SHOWN, sheet);
  main.classList.toggle("filtering", filtering);
  markHits(hits);

  const shown = filtering ? all(`${SHOWN}:not(.arrival)`, main).length : 0;
  one("#found").value = pattern ? counted(hits.length, "hit") : filtering ? `${shown} shown` : "";
  const names = filters.filter(isPressed).map((button) => one(".tag", button).textContent);
  const conditions = [names.length && `are marked ${names.join(" or ")}`, pattern && `hold “${phrase.trim()}”`];
  one("#excerpt").textContent = filtering
    ? `Filtered: ${shown} of ${counted(all(LINK_ROW, main).length, "row")}, those that ${conditions.filter(Boolean).join(" and ")}.`
    : "";
}

// From the chosen hit, or else from where the reader is.
function stepHit(direction) {
  if (!hits.length) return;
  const row = readingRow();
  const goesOn = hits[chosenHit] && rowOfPiece(hits[chosenHit][0]) === row;
  const from = row === current ? row : rowAt(place.address);
  const isAhead = ([piece]) => !(from.compareDocumentPosition(rowOfPiece(piece)) & Node.DOCUMENT_POSITION_PRECEDING);
  const next = goesOn ? chosenHit + direction : Math.max(hits.findIndex(isAhead), 0) - (direction < 0);
  chosenHit = (next + hits.length) % hits.length;
  markChosenHit(hits[chosenHit]);
  one("#found").value = `${(chosenHit + 1).toLocaleString("en")} of ${hits.length.toLocaleString("en")}`;
  goTo(rowOfPiece(hits[chosenHit][0]));
}

function refilter() {
  applyFilters();
  announce("filters");
  returnToPlace();
}

const clearFilters = () => setFilters({ phrase: "", kinds: [] });

for (const button of filters) {
  button.onclick = () => {
    togglePressed(button);
    refilter();
  };
}
search.oninput = refilter;
search.onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) stepHit(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  search.blur();
  clearFilters();
  returnToPlace();
  focusCurrent();
};
main.addEventListener("reveal", clearFilters);
main.addEventListener("rows", () => main.matches(".filtering") && applyFilters());
keys.set("/", () => search.focus({ preventScroll: true }));
