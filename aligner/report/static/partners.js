// Light the partners of the word that the reader points at, taps or reaches by the arrow keys.
// A word is { span, start, range }: its sentence's element, and its offset and range in that.
"use strict";

let unpacked = null;
let lit = null;

// report/partners.py packs a pair's words. They are unpacked only when first asked for.
// Returns the pair's two sides. Each knows its column, and the other side.
async function unpackWords({ textContent, dataset }) {
  // Once a server has re-aligned some rows, it has the words too.
  const packed = dataset.from ? await (await fetch(dataset.from)).text() : textContent;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stored = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const sums = (steps, sum = 0) => Int32Array.from([0, ...steps], (step) => (sum += step));
  const sides = stored.map(({ wordCounts, gaps, lengths, partnerCounts, partnerSteps }, place) => ({
    column: JSON.parse(dataset.columns)[place],
    gaps,
    lengths,
    partners: sums(partnerSteps).subarray(1),
    firstWords: sums(wordCounts),
    firstPartners: sums(partnerCounts),
  }));
  [sides[0].other, sides[1].other] = [sides[1], sides[0]];
  return sides;
}

const pairSides = () => (unpacked ??= Promise.all(all(".wording").map(unpackWords)).then((pairs) => pairs.flat()));
const sidesOf = (span, sides) => sides.filter((side) => side.column === columnOf(span));

// The sentence's words, with their numbers in that side. Offsets count code points, where the page counts halves.
function wordsIn(span, side) {
  if (!side) return [];
  const { firstWords, gaps, lengths } = side;
  const letters = [...span.textContent];
  let [letter, offset] = [0, 0];
  const advance = (count) => (offset += letters.slice(letter, (letter += count)).join("").length);
  const found = [];
  for (let n = firstWords[span.dataset.n]; n < firstWords[Number(span.dataset.n) + 1]; n++) {
    const start = advance(gaps[n]);
    found.push({ n, span, start, range: rangeIn(span, start, advance(lengths[n])) });
  }
  return found;
}

// In the row of the word that asks, where a moved sentence has a copy, or else wherever it stands.
function sentenceNear(span, column, n) {
  const beside = one(`.s[data-n="${n}"]`, cellsOf(span.closest(".row"))[column]);
  return beside ?? shownSentence(all(`.s[id][data-n="${n}"]`, main).find((own) => columnOf(own) === column));
}

// The numbers of the word's partners in the other side.
function partnerNumbers({ span, start }, side) {
  const own = wordsIn(span, side).find((word) => word.start === start);
  return own ? [...side.partners.subarray(side.firstPartners[own.n], side.firstPartners[own.n + 1])] : [];
}

// The words are of one column. In a work, their partners lead on to further versions, never in a circle.
function partnersOf(words, sides, cameBy) {
  if (!words.length) return [];
  const [{ span }] = words;
  return sidesOf(span, sides).filter((side) => side !== cameBy).flatMap((side) => {
    const { other } = side;
    const partners = [...new Set(words.flatMap((word) => partnerNumbers(word, side)))].map((n) => {
      const sentence = other.firstWords.findLastIndex((first) => first <= n);
      return wordsIn(sentenceNear(span, other.column, sentence), other).find((word) => word.n === n);
    });
    return [...partners, ...partnersOf(partners, sides, other)];
  });
}

function light(word, sides) {
  lit = word;
  const ranges = word ? partnersOf([word], sides).map(({ range }) => range) : [];
  CSS.highlights.set("pointed", new Highlight(...(word ? [word.range] : [])));
  CSS.highlights.set("partners", new Highlight(...ranges));
  return ranges;
}

async function point({ target, clientX: x, clientY: y }) {
  const span = target.closest(".s");
  if (!span) return lit && light(null);
  const sides = await pairSides();
  const holds = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const isPointedAt = ({ range }) => [...range.getClientRects()].some(holds);
  if (!lit || !isPointedAt(lit)) light(wordsIn(span, sidesOf(span, sides)[0]).find(isPointedAt), sides);
}

async function stepWord(direction) {
  const sides = await pairSides();
  if (readingRow() !== current) step(1);
  if (!current) return;
  const own = all(".s", current).flatMap((span) => wordsIn(span, sidesOf(span, sides)[0]));
  const at = own.findIndex((word) => word.span === lit?.span && word.start === lit.start);
  const word = own.at(at < 0 ? Math.min(direction, 0) : (at + direction) % own.length);
  const ranges = light(word, sides);
  one("#spoken").value = word ? `${word.range}: ${ranges.join(" ") || "no partner"}` : "";
}

if (one(".wording")) {
  for (const name of ["pointermove", "click"]) main.addEventListener(name, point);
  main.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && light(null));
  main.addEventListener("current", () => lit && !current?.contains(lit.span) && light(null));
  // With Shift, the arrows go on with a selection.
  keys.set("ArrowRight", () => getSelection().isCollapsed && stepWord(1));
  keys.set("ArrowLeft", () => getSelection().isCollapsed && stepWord(-1));
}
