// The map of an edition: its arcs, and what the chosen document shares. report/edition.py makes it.
"use strict";

// Of each kind. More would hide each other; a chosen document shows all of its own.
const MOST_ARCS = 120;
const KINDS = { version: "Other versions", reuse: "Shares text with" };

const main = one("main");
const list = one("#documents");
const rows = [...list.children];
const search = one("#search");
// The strongest first, each as both of its documents see it.
const bonds = rows.map(() => []);
const strongest = { version: [], reuse: [] };
for (const [first, second, kind, shares, address, passages] of JSON.parse(one("#bonds").textContent)) {
  const bond = { own: first, other: second, kind, shares, address, passages };
  bonds[first].push(bond);
  bonds[second].push({ ...bond, own: second, other: first, shares: shares.toReversed() });
  strongest[kind].push(bond);
}
let chosen = -1;
let timer;

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function arc({ own, other, kind, shares }) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const x = 90 - 120 * Math.sqrt(Math.abs(own - other) / rows.length);
  path.setAttribute("d", `M100 ${own + 0.5}C${x} ${own + 0.5} ${x} ${other + 0.5} 100 ${other + 0.5}`);
  path.classList.add(kind);
  path.style.setProperty("--share", Math.max(...shares));
  return path;
}

const nameOf = (row) => one(".name", row).cloneNode(true);
const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const link = (address, text) => make("a", { href: `../${address}` }, text);

function partner({ other, kind, shares, address, passages }) {
  const facts = make("p", {}, `${percent(shares[0])} of this, ${percent(shares[1])} of that`);
  const several = passages > 1 ? `longest of ${passages} passages` : "the passage";
  if (address) facts.append(" · ", link(address, kind === "version" ? "side by side" : several));
  return make("li", {}, make("a", { href: rows[other].hash }, nameOf(rows[other])), facts);
}

function details(row, own) {
  const parts = [
    make("button", { className: "quiet", onclick: dismiss }, "Close"),
    make("h2", {}, nameOf(row)),
    make("p", {}, row.dataset.about),
  ];
  if (row.dataset.page) parts.push(make("p", {}, link(row.dataset.page, "All its shared passages")));
  if (!own.length) parts.push(make("p", {}, "Nothing that it shares has been found."));
  for (const [kind, heading] of Object.entries(KINDS)) {
    const some = own.filter((bond) => bond.kind === kind).sort((a, b) => b.shares[0] - a.shares[0]);
    if (some.length) parts.push(make("h3", { className: kind }, heading), make("ul", {}, ...some.map(partner)));
  }
  return parts;
}

function choose(place) {
  for (const { other } of bonds[chosen] ?? []) rows[other].className = "";
  rows[chosen]?.removeAttribute("aria-current");
  const row = rows[place];
  const own = bonds[place] ?? [];
  // One row is a stop of the Tab key, or the panel would be a thousand stops away.
  if (row) for (const other of all('[tabindex="0"]', list)) other.tabIndex = -1;
  row?.setAttribute("tabindex", 0);
  row?.setAttribute("aria-current", true);
  for (const { other, kind } of own) rows[other].className = `partner ${kind}`;
  one("#own").replaceChildren(...own.map(arc));
  one("#details").replaceChildren(...(row ? details(row, own) : []));
  main.classList.toggle("chosen", Boolean(row));
  chosen = place;
}

function go(place, focus = true) {
  const row = rows[Math.max(0, Math.min(place, rows.length - 1))];
  const { top } = row.getBoundingClientRect();
  const far = top < -100 || top > innerHeight + 100;
  choose(rows.indexOf(row));
  row.scrollIntoView({ block: far ? "center" : "nearest" });
  if (focus) row.focus({ preventScroll: true });
  // A browser limits how often the history may be written, which a held key exceeds.
  clearTimeout(timer);
  timer = setTimeout(keepAddress, 150);
}

function keepAddress() {
  clearTimeout(timer);
  history.replaceState(null, "", rows[chosen]?.hash ?? location.pathname);
}

function dismiss() {
  rows[chosen]?.focus({ preventScroll: true });
  choose(-1);
  keepAddress();
}

function followAddress() {
  const place = rows.findIndex((row) => row.hash === location.hash);
  if (place < 0) choose(place);
  else go(place);
}

function findNext(from) {
  const words = search.value.trim().toLowerCase();
  const holds = (row) => [...row.children].slice(0, 3).some((cell) => cell.textContent.toLowerCase().includes(words));
  const hits = words ? [...rows.keys()].filter((place) => holds(rows[place])) : [];
  const at = Math.max(0, hits.findIndex((place) => place >= from));
  one("#found").value = hits.length ? `${at + 1} of ${hits.length}` : words && "none";
  if (hits.length) go(hits[at], false);
}

function showView() {
  const { top, height } = list.getBoundingClientRect();
  const [from, to] = [0, innerHeight].map((edge) => (100 * Math.max(0, Math.min(edge - top, height))) / height);
  Object.assign(one("#view").style, { top: `${from}%`, height: `${to - from}%` });
}

function step(by) {
  const from = chosen < 0 ? rows.indexOf(document.activeElement) : chosen;
  go(from + by);
}

for (const [place, row] of rows.entries()) row.tabIndex = place ? -1 : 0;
one("#arcs").append(...Object.values(strongest).flatMap((own) => own.slice(0, MOST_ARCS).map(arc)));
one("#thinned").hidden = Object.values(strongest).every((own) => own.length <= MOST_ARCS);

list.onclick = (event) => {
  const row = event.target.closest("a");
  if (!row || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(rows.indexOf(row));
};
// So that Back returns to this document.
one("#panel").onclick = keepAddress;
one("#chart").onclick = ({ clientY, currentTarget }) => {
  const { top, height } = currentTarget.getBoundingClientRect();
  go(Math.floor(((clientY - top) / height) * rows.length));
};
search.oninput = () => findNext(0);
search.onkeydown = ({ key }) => {
  if (key === "Enter") findNext(chosen + 1);
  if (key === "Escape") rows[chosen]?.focus();
};
const inList = (action) => () => list.contains(document.activeElement) && void action();
keys.set("j", () => step(1)).set("k", () => step(-1));
keys.set("ArrowDown", inList(() => step(1))).set("ArrowUp", inList(() => step(-1)));
keys.set("Home", inList(() => go(0))).set("End", inList(() => go(rows.length)));
keys.set("/", () => search.focus()).set("Escape", dismiss);
addEventListener("hashchange", followAddress);
for (const name of ["scroll", "resize"]) addEventListener(name, showView, { passive: true });
followAddress();
showView();
