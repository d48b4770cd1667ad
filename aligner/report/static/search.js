// Find a phrase in each version's own running text, so across rows too, and mark it.
// A hit is a list of pieces, { span, start, end }, with offsets into the sentence's plain text.
"use strict";

const plainTexts = new WeakMap();
let versions = null;

function plainTextOf(span) {
  if (!plainTexts.has(span)) plainTexts.set(span, plain(span.textContent));
  return plainTexts.get(span);
}

function runningTexts() {
  const columns = [];
  for (const row of all(LINK_ROW, main)) {
    cellsOf(row).forEach((cell, column) => (columns[column] ??= []).push(...all(".s", cell)));
  }
  return columns.map((spans) => {
    // A note does not interrupt a phrase.
    const rank = (span) => Number(span.dataset.n) + span.classList.contains("note") * spans.length;
    const ordered = spans.map((span) => [rank(span), span]).sort(([a], [b]) => a - b).map(([, span]) => span);
    const texts = ordered.map(plainTextOf);
    let at = 0;
    return { spans: ordered, text: texts.join(" "), ends: texts.map((text) => (at += text.length + 1) - 1) };
  });
}

// For each row, the hits that begin in it.
function findHits(pattern) {
  const hits = new Map();
  for (const { spans, text, ends } of (versions ??= runningTexts())) {
    const startOf = (n) => (n ? ends[n - 1] + 1 : 0);
    let first = 0;
    for (const { 0: found, index } of text.matchAll(pattern)) {
      while (ends[first] <= index) first++;
      const hit = [];
      for (let n = first; n < spans.length && startOf(n) < index + found.length; n++) {
        const [start, end] = [Math.max(index, startOf(n)), Math.min(index + found.length, ends[n])];
        if (start < end) hit.push({ span: spans[n], start: start - startOf(n), end: end - startOf(n) });
      }
      const row = rowOfPiece(hit[0]);
      if (!hits.has(row)) hits.set(row, []);
      hits.get(row).push(hit);
    }
  }
  return hits;
}

const rowOfPiece = ({ span }) => span.parentNode.parentNode;

function rangesOf(pieces) {
  return [...Map.groupBy(pieces, (piece) => piece.span)].flatMap(([span, own]) => {
    const letters = plainOffsets(span.textContent);
    return own.map(({ start, end }) => rangeIn(span, letters[start][0], letters[end - 1][1]));
  });
}

// Marks are made for a sheet when it comes into view.
const marks = new Highlight();
CSS.highlights.set("found", marks);
let piecesBySheet = new Map();
const marker = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    marker.unobserve(target);
    for (const range of rangesOf(piecesBySheet.get(target) ?? [])) marks.add(range);
  }
});

function markHits(hits) {
  marks.clear();
  marker.disconnect();
  CSS.highlights.delete("hit");
  piecesBySheet = Map.groupBy(hits.flat(), (piece) => rowOfPiece(piece).parentNode);
  for (const sheet of piecesBySheet.keys()) marker.observe(sheet);
}

const markChosenHit = (hit) => CSS.highlights.set("hit", new Highlight(...rangesOf(hit)));

main.addEventListener("rows", () => (versions = null));
