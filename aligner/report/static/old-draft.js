// Take over the draft that a page of format 1 left in the browser: a list of edits, each a list of
// links by number. One with a `correction` was decided, and one without was withdrawn.
"use strict";

function takeOverOldDraft() {
  // A release may have changed the pair's id or its title.
  const prefix = `draft:${location.pathname}:`;
  const key = storedKeys(prefix).find((key) => key.startsWith(`${prefix}${pair.id}:`) || key.endsWith(`:${document.title}`));
  const edits = key && recall(key)?.edits.flat();
  if (!edits) return;
  const wording = (line) => JSON.stringify(SIDES.map((side) => quotesOf(line)[side].map(({ text }) => squeeze(text))));
  const inLog = new Set(pair.log.map(wording));
  const decided = edits.filter((link, n) => link.correction && !edits.slice(n + 1).some((later) => overlap(link, later)));
  const oldOn = (link) => linkDecisionsOn(link).filter(({ line }) => line.id.startsWith("1-"));

  const lines = decided.filter(({ correction }) => !inLog.has(wording(correction))).map(({ correction }) => {
    const link = foundPlace(correction);
    const quotes = link ? bySide((side) => pieces[side].quotes(link[side])) : correction;
    return newLine({ kind: "link", author: author(), replaces: link ? idsOf(oldOn(link)) : [], ...quotes });
  });
  // A withdrawal has only numbers, which say nothing once the sentences have shifted.
  const shifted = decided.some((link) => !sameLink(link, foundPlace(link.correction) ?? link));
  const withdrawn = edits.filter((link) => !link.correction && !shifted && !decided.some((other) => sameLink(link, other)));
  const replaces = idsOf(withdrawn.flatMap((link) => oldOn(link).filter((other) => sameLink(link, other))));
  if (replaces.length) lines.push(newLine({ kind: "withdraw", author: author(), replaces }));
  draft.add(lines);
  if (draft.safe) forget(key);
  readLog();
}
