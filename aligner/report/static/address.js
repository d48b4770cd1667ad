// Find the sentence that an address names, and say so where that is not certain.
// report/addresses.py makes them. Earlier pages numbered repetitions, and put "at-" before a move.
"use strict";

const ADDRESS = /^(?:at-)?(\w+-[0-9a-f]{8})(?:-([0-9a-f]{6})-([0-9a-f]{6})|-(\d+))?$/;
const MOST_OFFERED = 12;

// The sentences that it may name, the likeliest first, and what speaks against the first.
function findAddress(address) {
  const exact = document.getElementById(address.replace(/^at-/, ""));
  if (exact?.matches(".s")) return { spans: [exact] };
  const [, wording, before, after, count = 1] = ADDRESS.exec(address) ?? [];
  const alike = wording ? all(`.s[id^="${wording}"]`, main) : [];
  if (!alike.length) return { spans: [], doubt: "The cited passage has changed or is gone." };
  alike.sort((a, b) => a.dataset.n - b.dataset.n);
  const fits = (span, n) =>
    before ? span.id.includes(`-${before}-`) || span.id.endsWith(`-${after}`) : n + 1 == count;
  return {
    spans: [...alike.filter(fits), ...alike.filter((span, n) => !fits(span, n))],
    doubt: before
      ? "The text around the cited sentence has changed."
      : "This address gives only the wording, and may have meant another sentence.",
  };
}

function rowAt(address) {
  const [span] = findAddress(address).spans;
  return span && rowHolding(span);
}

function explainAddress() {
  const { spans, doubt } = location.hash ? findAddress(location.hash.slice(1)) : {};
  const notice = one("#notice");
  notice.replaceChildren(doubt ?? "");
  if (!doubt || !spans.length) return;
  notice.append(spans.length > 1 ? " The wording stands, likeliest first, at" : " The wording stands at");
  for (const { id, dataset } of spans.slice(0, MOST_OFFERED)) {
    notice.append(" ", Object.assign(element("a", "", dataset.ref), { href: `#${id}` }));
  }
  if (spans.length > MOST_OFFERED) notice.append(` and ${spans.length - MOST_OFFERED} more places`);
}
