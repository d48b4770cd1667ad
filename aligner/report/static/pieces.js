// The sentences as the editor's cuts and joins leave them, before the aligner has taken those in.
// A cut parts an element for good. Its second piece is numbered between the neighbours, as 4.5,
// so that no other number changes. A sentence is then a run of pieces that are glued together.
"use strict";

class Pieces {
  #parted = new Map();
  #quoter = null;
  #ranks = null;
  #found = new Map();
  // The pieces after which no sentence ends.
  #glued = new Set();

  constructor(side) {
    this.side = side;
    this.numbers = [...sentences[side].keys()];
  }

  get isParted() {
    return this.#parted.size > 0;
  }

  get quoter() {
    return (this.#quoter ??= new Quoter(this.numbers.map((n) => this.span(n).textContent.trim())));
  }

  span = (n) => this.#parted.get(n) ?? sentences[this.side][n];
  rank = (n) => (this.#ranks ??= new Map(this.numbers.map((own, rank) => [own, rank]))).get(n);
  next = (n, step = 1) => this.numbers[this.rank(n) + step];
  isGlued = (n) => this.#glued.has(n);
  // Positions count the characters of the text without its white space, as the Quoter does.
  start = (n) => this.quoter.edges[this.rank(n)];
  at = (position) => this.numbers[this.quoter.edges.findLastIndex((edge) => edge <= position)];

  // The pieces of the sentence that has this one.
  whole(n) {
    while (this.isGlued(this.next(n, -1))) n = this.next(n, -1);
    const run = [n];
    while (this.isGlued(run.at(-1))) run.push(this.next(run.at(-1)));
    return run;
  }

  sentencesOf = (numbers) => [...new Map(numbers.map(this.whole, this).map((run) => [run[0], run])).values()];
  textOf = (run) => run.map((n) => this.span(n).textContent.trim()).join(" ");

  // What has become of sentences as the aligner numbered them.
  fromAligned(numbers) {
    const parts = [...this.#parted.keys()].filter((n) => numbers.includes(Math.floor(n)));
    return this.sentencesOf(ascending([...numbers, ...parts])).flat();
  }

  // `ends` says by position whether a sentence ends there. Returns the runs that differ for it.
  mend(ends) {
    for (const [position, isEnd] of ends) if (isEnd) this.#part(position);
    const isInner = (n) => (ends.get(this.start(n)) ?? Number.isInteger(n)) === false;
    const seams = ascending([...this.#parted.keys(), ...[...ends.keys()].map(this.at)]).filter(Boolean);
    const glued = new Set(seams.filter(isInner).map((n) => this.next(n, -1)));
    for (const n of [...this.#glued, ...glued]) {
      for (const span of this.copiesOf(n)) span.classList.toggle("glued", glued.has(n));
    }
    this.#glued = glued;
    const changed = seams.filter((n) => isInner(n) === Number.isInteger(n));
    return changed.map((n) => this.sentencesOf([this.next(n, -1), n]).flat());
  }

  // In the aligner's rows, where a moved sentence stands twice.
  copiesOf(n) {
    const rows = new Set([alignedRow(this.side, n), this.span(n).closest(".row")]);
    return [...rows].map((row) => one(`.s[data-n="${n}"]`, cellOf(row, this.side)));
  }

  quotes(numbers) {
    if (!this.#glued.size) return this.quoter.quotes(numbers.map(this.rank));
    const runs = this.sentencesOf(this.numbers);
    const chosen = runs.flatMap((run, index) => (numbers.includes(run[0]) ? index : []));
    return new Quoter(runs.map(this.textOf)).quotes(chosen);
  }

  find(quote) {
    const key = JSON.stringify(quote);
    if (!this.#found.has(key)) this.#found.set(key, this.quoter.find(quote));
    const ranks = this.#found.get(key);
    return ranks && this.sentencesOf(ranks.map((rank) => this.numbers[rank])).flat();
  }

  #part(position) {
    const n = this.at(position);
    let left = position - this.start(n);
    if (!left) return;
    const letters = [...this.span(n).textContent.matchAll(/\P{M}\p{M}*/gu)];
    const offset = letters.find(([letter]) => (left -= squeeze(letter).length) < 0)?.index;
    if (!offset) return;
    const number = (n + (this.next(n) ?? Math.floor(n) + 1)) / 2;
    for (const span of this.copiesOf(n)) {
      const rest = span.cloneNode();
      const range = rangeIn(span, 0, offset);
      range.collapse();
      range.setEnd(span, span.childNodes.length);
      rest.append(range.extractContents());
      rest.classList.remove("opens");
      rest.dataset.n = number;
      span.after(rest);
      if (!span.id) continue;
      rest.id = `${span.id}-at${offset}`;
      this.#parted.set(number, rest);
    }
    this.numbers.splice(this.rank(n) + 1, 0, number);
    this.#quoter = this.#ranks = null;
    this.#found.clear();
  }
}

const pieces = bySide((side) => new Pieces(side));

// A sentence without a counterpart is a link of its own.
const singles = (link) =>
  SIDES.flatMap((side) => pieces[side].sentencesOf(link[side]).map((run) => onSide(side, run)));
const asLinks = (link) => (isMatched(link) ? [link] : singles(link));

// The row of the link that the aligner made. A moved sentence has its address at the other end.
function alignedRow(side, n) {
  const row = pieces[side].span(n).closest(".row");
  return row.matches(".arrival") ? otherEnd(row) : row;
}

// The row that holds a link's first sentence now.
function rowOf(link) {
  const side = firstSide(link);
  if (!side) return null;
  const [n] = link[side];
  const row = alignedRow(side, n);
  return row.matches(".replaced") ? pieces[side].span(n).standIn.closest(".row") : row;
}
