// Light the partners of the word that the reader points at, taps or reaches by the arrow keys.
// A word is { side, n, span }: its number in its text, and the element of its sentence.
"use strict";

let unpacked = null;
let lit = null;

// report/partners.py packs them. They are unpacked only when first asked for.
async function unpackWords() {
  // Once a server has re-aligned some rows, it has the words too.
  const { textContent, dataset } = one("#wording");
  const packed = dataset.from ? await (await fetch(dataset.from)).text() : textContent;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const sides = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const sums = (steps, sum = 0) => Int32Array.from([0, ...steps], (step) => (sum += step));
  return bySide((side) => {
    const { wordCounts, gaps, lengths, partnerCounts, partnerSteps } = sides[SIDES.indexOf(side)];
    const partners = sums(partnerSteps).subarray(1);
    return { gaps, lengths, partners, firstWords: sums(wordCounts), firstPartners: sums(partnerCounts) };
  });
}

const wording = () => (unpacked ??= unpackWords());

// The sentence's words, each with its range. Offsets count code points, where the page counts halves.
function wordsIn(span, words) {
  const side = sideOf(span);
  const { firstWords, gaps, lengths } = words[side];
  const letters = [...span.textContent];
  let [letter, offset] = [0, 0];
  const advance = (count) => (offset += letters.slice(letter, (letter += count)).join("").length);
  const found = [];
  for (let n = firstWords[span.dataset.n]; n < firstWords[Number(span.dataset.n) + 1]; n++) {
    found.push({ side, n, span, range: rangeIn(span, advance(gaps[n]), advance(lengths[n])) });
  }
  return found;
}

// Those in the word's own row, where a moved sentence has a copy, or else wherever they stand.
function partnersOf({ side, n, span }, words) {
  const other = SIDES.find((name) => name !== side);
  const { partners, firstPartners } = words[side];
  return [...partners.subarray(firstPartners[n], firstPartners[n + 1])].map((partner) => {
    const sentence = words[other].firstWords.findLastIndex((first) => first <= partner);
    const beside = one(`.s[data-n="${sentence}"]`, cellOf(span.closest(".row"), other));
    return wordsIn(beside ?? shownSentence(sentences[other][sentence]), words).find((word) => word.n === partner);
  });
}

function light(word, words) {
  lit = word;
  const ranges = word ? partnersOf(word, words).map(({ range }) => range) : [];
  CSS.highlights.set("pointed", new Highlight(...(word ? [word.range] : [])));
  CSS.highlights.set("partners", new Highlight(...ranges));
  return ranges;
}

async function point({ target, clientX: x, clientY: y }) {
  const span = target.closest(".s");
  if (!span) return lit && light(null);
  const words = await wording();
  const holds = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const isPointedAt = ({ range }) => [...range.getClientRects()].some(holds);
  if (!lit || !isPointedAt(lit)) light(wordsIn(span, words).find(isPointedAt), words);
}

async function stepWord(direction) {
  const words = await wording();
  if (readingRow() !== current) step(1);
  if (!current) return;
  const own = all(".s", current).flatMap((span) => wordsIn(span, words));
  const at = own.findIndex((word) => word.span === lit?.span && word.n === lit.n);
  const word = own.at(at < 0 ? Math.min(direction, 0) : (at + direction) % own.length);
  const ranges = light(word, words);
  one("#spoken").value = word ? `${word.range}: ${ranges.join(" ") || "no partner"}` : "";
}

if (one("#wording")) {
  for (const name of ["pointermove", "click"]) main.addEventListener(name, point);
  main.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && light(null));
  main.addEventListener("current", () => lit && !current?.contains(lit.span) && light(null));
  // With Shift, the arrows go on with a selection.
  keys.set("ArrowRight", () => getSelection().isCollapsed && stepWord(1));
  keys.set("ArrowLeft", () => getSelection().isCollapsed && stepWord(-1));
}
