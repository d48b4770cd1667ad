// Show only the rows of the chosen kinds that hold the words searched for.
"use strict";

const search = one("#search");
const filters = all("#filters button");
const searchable = new WeakMap();

// A search ignores case, accents, old letter forms and line breaks.
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\p{M}\xad]/gu, "").replace(/[‘’]/g, "'")
    .replaceAll("ꝛ", "r").replaceAll("ς", "σ").replace(/\s+/g, " ");

function textOf(row) {
  if (!searchable.has(row)) {
    const cells = all("p", row).map((cell) => all(".s", cell).map((s) => s.textContent).join(" "));
    searchable.set(row, cells.map(plain).join("\n"));
  }
  return searchable.get(row);
}

function hitsIn(cell, query) {
  const places = [];
  let text = "";
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentNode.matches(".ref")) continue;
    for (const { 0: letter, index } of node.data.matchAll(/\s+|\S\p{M}*/gu)) {
      const folded = plain(letter);
      text += folded;
      while (places.length < text.length) places.push([node, index, index + letter.length]);
    }
  }
  const hits = [];
  for (let at = -1; (at = text.indexOf(query, at + 1)) >= 0; ) {
    const [startContainer, startOffset] = places[at];
    const [endContainer, , endOffset] = places[at + query.length - 1];
    hits.push(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
  }
  return hits;
}

// Marks are made for a sheet when it comes into view.
const marks = new Highlight();
CSS.highlights.set("found", marks);
const marker = new IntersectionObserver((entries) => {
  const query = plain(search.value).trim();
  for (const { target } of entries.filter((entry) => entry.isIntersecting && query)) {
    marker.unobserve(target);
    for (const cell of all(`${SHOWN} p`, target)) {
      hitsIn(cell, query).forEach((hit) => marks.add(hit));
    }
  }
});

function applyFilters() {
  const kinds = filters.filter(isPressed).map((button) => button.dataset.kind);
  const query = plain(search.value).trim();
  const filtering = Boolean(query || kinds.length);
  const wanted = (row) =>
    (!kinds.length || row.matches(".draft") || kinds.some((k) => row.classList.contains(k))) &&
    (!query || textOf(row).includes(query));
  marks.clear();
  marker.disconnect();
  for (const sheet of main.children) {
    for (const row of sheet.children) row.classList.toggle("filtered", !wanted(row));
    sheet.hidden = filtering && !one(SHOWN, sheet);
    if (query) marker.observe(sheet);
  }
  main.classList.toggle("filtering", filtering);
  one("#found").value = filtering ? `${all(`${SHOWN}:not(.arrival)`, main).length} shown` : "";
}

function refilter() {
  applyFilters();
  if (current?.matches(SHOWN)) scrollToRow(current);
  else scrollTo(0, Math.min(scrollY, one("#synopsis").offsetTop));
}

function clearFilters() {
  search.value = "";
  for (const button of filters) button.setAttribute("aria-pressed", false);
  refilter();
}

for (const button of filters) {
  button.onclick = () => {
    togglePressed(button);
    refilter();
  };
}
search.oninput = refilter;
search.onkeydown = (event) => {
  if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  search.blur();
  clearFilters();
};
main.addEventListener("reveal", clearFilters);
main.addEventListener("rows", () => main.matches(".filtering") && applyFilters());
keys.set("/", () => search.focus());
