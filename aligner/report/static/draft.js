// The editor's work: a list of edits that the browser keeps, and the file that they add up to.
// An edit is a list of links. One with a `correction` is decided; one without is left open.
"use strict";

const pair = JSON.parse(one("#editing").textContent);
// Pages opened from disk share one storage.
const DRAFT_KEY = `draft:${location.pathname}:${pair.id}:${document.title}`;
const quoters = {};
const quoterOf = (side) => (quoters[side] ??= new Quoter(sentences[side].map((s) => s.textContent)));

const draft = {
  edits: [],
  // The file as last saved from this page.
  saved: null,
  // False once the browser has refused to store it.
  safe: true,

  decide(links) {
    const correction = (link) => bySide((side) => quoterOf(side).quotes(link[side]));
    this.edits.push(links.map((link) => ({ ...link, correction: correction(link) })));
    this.store();
  },

  withdraw(link) {
    this.edits.push([link]);
    this.store();
  },

  undo() {
    const edit = this.edits.pop();
    this.store();
    return edit;
  },

  // A correction gives way only to a later decision about one of its sentences.
  decisions(earlier = pair.stored) {
    let kept = earlier;
    for (const link of this.edits.flat()) {
      kept = kept.filter((other) => !overlap(other, link));
      if (link.correction) kept.push(link);
    }
    return kept;
  },

  // Earlier corrections keep their order, so that the file differs only where it changed.
  file(decisions = this.decisions()) {
    const corrections = decisions.map((link) => link.correction);
    return `${JSON.stringify({ format: pair.format, corrections }, null, 2)}\n`;
  },

  get unsaved() {
    return this.file() !== (this.saved ?? this.file(pair.stored));
  },

  store() {
    this.safe = remember(DRAFT_KEY, { basis: pair.basis, edits: this.edits, saved: this.saved });
  },

  load() {
    const kept = recall(DRAFT_KEY);
    if (!kept) return;
    [this.edits, this.saved] = [kept.edits, kept.saved];
    if (kept.basis === pair.basis) return;
    // The page was made again since. What its file does not have yet is placed anew.
    const inFile = new Set(pair.stored.map((link) => JSON.stringify(link.correction)));
    const pending = this.decisions([]).filter((link) => !inFile.has(JSON.stringify(link.correction)));
    [this.edits, this.saved] = [pending.map((link) => [placeAgain(link.correction)]), null];
  },
};

// One that has no certain place claims no sentences, but is saved: the next run looks for it.
function placeAgain(correction) {
  const found = bySide((side) => correction[side].map((quote) => quoterOf(side).find(quote)));
  const lost = SIDES.some((side) => found[side].includes(null));
  return { ...bySide((side) => (lost ? [] : found[side].flat())), correction };
}
