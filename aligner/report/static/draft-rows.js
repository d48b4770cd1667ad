// Show the draft: rows that an edit broke up are hidden, and new ones stand in their place.
"use strict";

function showDraft() {
  for (const row of all(".draft", main)) row.remove();
  for (const row of all(".replaced", main)) {
    row.classList.remove("replaced");
    row.replacement = null;
  }
  const { links, broken } = replayEdits();
  // Each goes directly below its aligned row, so the last in reading order goes in first.
  const order = (link) => link.source[0] ?? sentences.source.length + link.target[0];
  for (const link of links.sort((a, b) => order(b) - order(a))) {
    const row = draftRow(link);
    const homes = SIDES.flatMap((side) => link[side].map((n) => alignedRow(side, n)));
    homes[0].after(row);
    for (const home of homes) home.replacement = row;
  }
  for (const row of broken) {
    row.classList.add("replaced");
    if (!row.matches(".moved") || row.replacement.matches(".moved")) continue;
    const arrival = one(one("a.moved", row).getAttribute("href"));
    arrival.classList.add("replaced");
    arrival.replacement = row.replacement;
  }
  announce("rows");
}

// The links that the edits made or left over, and the aligned rows that they took apart.
function replayEdits() {
  let links = [];
  const broken = new Set();
  for (const made of draft.edits.flat()) {
    for (const row of SIDES.flatMap((side) => made[side].map((n) => alignedRow(side, n)))) {
      if (!broken.has(row)) links.push(linkIn(row));
      broken.add(row);
    }
    links = links.flatMap((link) => (overlap(link, made) ? asLinks(without(link, made)) : link));
    links.push(...asLinks(made).map((link) => ({ ...link, correction: made.correction })));
  }
  return { links, broken };
}

function draftRow(link) {
  const side = link.source.length ? "source" : "target";
  const home = alignedRow(side, link[side][0]);
  const unchanged = SIDES.every((side) => `${indicesIn(home, side)}` === `${link[side]}`);
  const gap = isMatched(link) ? [] : [link.source.length ? "cut" : "added"];
  const kinds = link.correction ? [...gap, "corrected"] : ["open"];

  const row = element("div", `row draft ${kinds.join(" ")}`);
  row.classList.toggle("paragraph", sentences[side][link[side][0]].matches(".opens, .heading"));
  const signs = element("div", "signs");
  signs.append(...kinds.map((kind) => element("span", `tag ${kind}`, kind)));
  if (unchanged && home.matches(".moved")) {
    row.classList.add("moved");
    signs.prepend(one("a.moved", home).cloneNode(true));
  }
  row.append(draftCell(link, "source", unchanged), signs, draftCell(link, "target", unchanged));
  return row;
}

// Word marks belong to the link that the aligner made, so another link shows none.
function draftCell(link, side, keepMarks) {
  const spans = link[side].map((n) => sentences[side][n]);
  if (!spans.length) return element("p", "absent");
  const cell = spans[0].parentNode.cloneNode();
  const reference = element("a", "ref", spans[0].dataset.ref);
  reference.href = `#${spans[0].id}`;
  cell.append(reference);
  for (const [i, span] of spans.entries()) {
    if (i && link[side][i - 1] !== link[side][i] - 1) cell.append(" ", element("i", "skip", "[…]"));
    const copy = span.cloneNode(true);
    copy.removeAttribute("id");
    if (!keepMarks) copy.textContent = span.textContent;
    cell.append(" ", copy);
  }
  return cell;
}

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// The row that holds a link's first sentence now.
function rowOf(link) {
  const side = SIDES.find((side) => link[side].length);
  const holds = (row) => indicesIn(row, side).includes(link[side][0]);
  return side && (all(".draft", main).find(holds) ?? alignedRow(side, link[side][0]));
}
