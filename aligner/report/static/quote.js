// Quote sentences so that corrections/quotes.py finds them again after the text has changed.
"use strict";

const CONTEXT = 48;
const LONGEST_CONTEXT = 400;
// The share of its letter groups that another place must have to be mistaken for a passage.
const LOOK_ALIKE = 0.45;

const SPACE = /[\p{White_Space}\x1c-\x1f]+/gu;
const squeeze = (text) => text.normalize("NFKC").replace(SPACE, "");

class Quoter {
  constructor(sentences) {
    this.lines = sentences.map((text) => text.replace(SPACE, " "));
    const spaced = this.lines.map((line) => `${line} `);
    const squeezed = sentences.map(squeeze);
    const edges = (parts, at = 0) => [0, ...parts.map((part) => (at += part.length))];
    [this.text, this.starts] = [spaced.join(""), edges(spaced)];
    [this.squeezed, this.edges] = [squeezed.join(""), edges(squeezed)];
  }

  // One quote for each run of neighbours.
  quotes(indices) {
    const firsts = indices.filter((n, i) => indices[i - 1] !== n - 1);
    const lasts = indices.filter((n, i) => indices[i + 1] !== n + 1);
    return firsts.map((first, i) => this.#quote(first, lasts[i] + 1));
  }

  // The sentences of a quote that stands unchanged, context and all; otherwise null.
  find(quote) {
    const start = this.#start(quote);
    const first = this.edges.lastIndexOf(start);
    const end = this.edges.indexOf(start + squeeze(quote.text).length);
    return first < 0 || end < 0 ? null : Array.from({ length: end - first }, (_, i) => first + i);
  }

  // Where the first line of such a quote ends, or null.
  findEnd(quote) {
    return this.#start(quote) + squeeze(quote.text.split("\n")[0]).length || null;
  }

  #start(quote) {
    const places = this.#places(quote);
    const [which, total] = quote.occurrence ?? [1, 1];
    return places.length === total ? places[which - 1] : NaN;
  }

  #quote(first, end) {
    const [from, to] = [this.starts[first], this.starts[end]];
    const text = this.lines.slice(first, end).join("\n").trim();
    // Contexts end at a word where there are spaces, and never inside a character.
    const before = (size) =>
      size >= from
        ? this.text.slice(0, from).trim()
        : this.text.slice(from - size, from).replace(/^\S{0,15} |^[\p{M}\p{Cs}]+/u, "").trim();
    const after = (size) =>
      to + size >= this.text.length
        ? this.text.slice(to).trim()
        : this.text.slice(to, to + size).replace(/ \S{0,15}$|.\p{M}*$/u, "").trim();
    const usual = { before: before(CONTEXT), text, after: after(CONTEXT) };
    if (!this.#hasLookAlike(this.edges[first], this.edges[end])) return usual;

    const quote = { before: this.#unique(before), text, after: this.#unique(after), repeated: true };
    // The edge of the document does not do alone: any insertion there would take its place.
    if (quote.before || quote.after) return this.#isOnce(squeeze(text)) ? { ...quote, only_copy: true } : quote;
    const places = this.#places(usual);
    const occurrence = [places.indexOf(this.edges[first]) + 1, places.length];
    return { ...usual, repeated: true, occurrence };
  }

  // The shortest context that the document has only once, if there is one.
  #unique(context) {
    for (let size = CONTEXT; size <= LONGEST_CONTEXT; size *= 2) {
      const wording = squeeze(context(size));
      if (!wording || this.#isOnce(wording)) return context(size);
    }
  }

  #isOnce(wording) {
    return this.squeezed.indexOf(wording, this.squeezed.indexOf(wording) + 1) < 0;
  }

  #places({ before, text, after }) {
    const lead = squeeze(before ?? "");
    const whole = lead + squeeze(text) + squeeze(after ?? "");
    const places = [];
    for (let at = -1; (at = this.squeezed.indexOf(whole, at + 1)) >= 0; ) {
      const atEnd = at + whole.length === this.squeezed.length;
      if ((before !== "" || at === 0) && (after !== "" || atEnd)) places.push(at + lead.length);
    }
    return places;
  }

  #hasLookAlike(start, end) {
    const text = this.squeezed;
    const size = Math.max(1, Math.round(Math.log(end - start)));
    const count = end - start - size + 1;
    // A table of hashes is several times as fast as a set, and a collision only adds caution.
    const hash = (at) => {
      let sum = 0;
      for (let i = at; i < at + size; i++) sum = Math.imul(sum + text.charCodeAt(i), 0x9e3779b1);
      return sum >>> 12;
    };
    const groups = new Uint8Array(2 ** 20);
    for (let at = start; at < start + count; at++) groups[hash(at)] = 1;
    const hits = new Uint8Array(text.length);
    for (let at = 0, inWindow = 0; at + size <= text.length; at++) {
      hits[at] = (at + size <= start || at >= end) && groups[hash(at)];
      inWindow += hits[at] - (at >= count ? hits[at - count] : 0);
      if (inWindow >= LOOK_ALIKE * count) return true;
    }
    return false;
  }
}
