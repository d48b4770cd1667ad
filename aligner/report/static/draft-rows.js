// Show the draft: rows that a decision broke up are hidden, and new ones stand in their place.
"use strict";

function showDraft() {
  for (const row of all(".draft", main)) row.remove();
  for (const row of all(".replaced", main)) row.classList.remove("replaced");
  const { links, broken } = amendedLinks();
  // Each goes directly below its aligned row, so the last in reading order goes in first.
  const order = (link) => link.source[0] ?? sentences.source.length + link.target[0];
  for (const link of links.sort((a, b) => order(b) - order(a))) {
    const side = firstSide(link);
    alignedRow(side, link[side][0]).after(draftRow(link));
  }
  for (const row of broken) {
    row.classList.add("replaced");
    const staysMoved = rowHolding(one(".s", row)).matches(".moved");
    if (one("a.moved", row) && !staysMoved) otherEnd(row).classList.add("replaced");
  }
  announce("rows");
}

// The links that the draft made or left over, and the aligned rows that it took apart.
function amendedLinks() {
  let links = [];
  const broken = new Set();
  const takeOut = (part) => {
    for (const row of SIDES.flatMap((side) => part[side].map((n) => alignedRow(side, n)))) {
      if (!broken.has(row)) links.push(linkIn(row));
      broken.add(row);
    }
    const touched = links.filter((link) => overlap(link, part));
    links = links.filter((link) => !touched.includes(link));
    return touched;
  };
  for (const stretch of amendments.mended) {
    const together = takeOut(stretch).reduce(union);
    links.push(together);
  }
  links = links.flatMap(asLinks);
  for (const made of amendments.links) {
    const left = takeOut(made).flatMap((link) => asLinks(without(link, made)));
    links.push(...left, ...asLinks(made).map((link) => ({ ...link, line: made.line })));
  }
  return { links, broken };
}

function draftRow(link) {
  const side = firstSide(link);
  const home = alignedRow(side, link[side][0]);
  const unchanged = sameLink(linkIn(home), link);
  const areAll = (role) => SIDES.every((own) => link[own].every((n) => pieces[own].span(n).matches(role)));
  const gap = isMatched(link) || areAll(".paratext") ? [] : [link.source.length ? "cut" : "added"];
  const unsaved = draft.entries.get(link.line?.id)?.saved === false ? ["unsaved"] : [];
  const kinds = link.line ? [...gap, "corrected", ...unsaved] : ["open"];

  const row = element("div", `row draft ${kinds.join(" ")}`);
  row.classList.toggle("paragraph", pieces[side].span(link[side][0]).matches(".opens, .heading"));
  row.classList.toggle("notes", areAll(".note"));
  const signs = element("div", "signs");
  signs.append(...kinds.map((kind) => element("span", `tag ${kind}`, kind)));
  if (unchanged && one("a.moved", home)) {
    row.classList.add("moved");
    signs.prepend(one("a.moved", home).cloneNode(true));
  }
  row.append(draftCell(link, "source", unchanged), signs, draftCell(link, "target", unchanged));
  row.lastElementChild.classList.toggle("copy", row.matches(".moved"));
  return row;
}

// Word marks belong to the link that the aligner made, so another link shows none.
function draftCell(link, side, keepMarks) {
  const spans = link[side].map(pieces[side].span);
  if (!spans.length) return element("p", "absent");
  const cell = spans[0].parentNode.cloneNode();
  cell.append(draftReference(spans[0]));
  for (const [i, span] of spans.entries()) {
    if (i && pieces[side].next(link[side][i - 1]) !== link[side][i]) cell.append(" ", element("i", "skip", "[…]"));
    const copy = span.cloneNode(true);
    copy.removeAttribute("id");
    copy.classList.remove("picked");
    if (!keepMarks) for (const mark of all("del, ins, u", copy)) mark.replaceWith(...mark.childNodes);
    span.standIn = copy;
    cell.append(" ", copy);
  }
  return cell;
}

function draftReference({ id, dataset: { ref }, parentNode }) {
  const title = one(".ref bdi", parentNode)?.textContent ?? "";
  const length = ref.startsWith(title) ? title.length : 0;
  const link = element("a", length === ref.length ? "ref bare" : "ref");
  link.append(element("bdi", "", ref.slice(0, length)), ref.slice(length));
  return Object.assign(link, { href: `#${id}` });
}
