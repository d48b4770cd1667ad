// What the log says about this page's sentences. A decision is a live line with its place:
// { line, source, target, rivals }, and for a cut or a join its `side` and `position`. It has a
// `reason` if it is lost, and a `caveat` if it is applied but should be checked.
// The aligner has placed the page's own lines. The draft's are placed here, where nothing changed.
"use strict";

let decisions = [];
// What the aligner's rows do not show: stretches with other sentence ends, and links. A decided
// link has a `line`, and the others are open.
let amendments = { mended: [], links: [] };

const NOT_FOUND = "it was made on an earlier text, and the next run will look for it";
const gist = (line) => JSON.stringify([line.kind, quotesOf(line)]);
const isApplied = (decision) => !decision.reason && !decision.rivals.length;
const wasApplied = (line) => pair.placed[line.id]?.state === "applied";

function alignedPlace(placed) {
  const link = bySide((side) => pieces[side].fromAligned(placed[side]));
  const reasonIf = (state) => (placed.state === state ? placed.reason : null);
  return { ...link, reason: reasonIf("lost"), caveat: reasonIf("applied") };
}

function foundPlace(line) {
  const find = (side) => quotesOf(line)[side].map((quote) => pieces[side].find(quote));
  const found = bySide(find);
  if (SIDES.some((side) => found[side].includes(null))) return null;
  return bySide((side) => ascending(found[side].flat()));
}

function placeLink(line, placed) {
  const place = placed ? alignedPlace(placed) : foundPlace(line);
  return { line, ...(place ?? { source: [], target: [], reason: NOT_FOUND }) };
}

function placeMend(line, placed) {
  const side = firstSide(quotesOf(line));
  const second = line.kind === "cut" ? placed?.[side][1] : undefined;
  const position = second ? pieces[side].start(second) : pieces[side].quoter.findEnd(line[side][0]);
  const reason = placed ? (placed.state === "lost" ? placed.reason : null) : position ? null : NOT_FOUND;
  return { line, side, position: reason ? null : position, reason };
}

// Lines that the aligner saw side by side are rivals only if it said so.
function areRivals(a, b) {
  const [ours, theirs] = [pair.placed[a.line.id], pair.placed[b.line.id]];
  if (ours && theirs) return ours.rivals.includes(b.line.id);
  if (a.reason || b.reason || isMend(a.line) !== isMend(b.line)) return false;
  if (isMend(a.line)) return a.side === b.side && a.position === b.position && a.line.kind !== b.line.kind;
  return overlap(a, b) && !sameLink(a, b) && (isMatched(a) || isMatched(b));
}

function findRivals(found) {
  const bySentence = new Map();
  const places = (decision) => SIDES.flatMap((side) => decision[side].map((n) => `${side}${n}`));
  for (const decision of found) {
    for (const place of places(decision)) bySentence.set(place, [...(bySentence.get(place) ?? []), decision]);
  }
  for (const decision of found) {
    const near = new Set(places(decision).flatMap((place) => bySentence.get(place)));
    decision.rivals = [...near].filter((other) => other !== decision && areRivals(decision, other));
  }
}

// Sets the sentence ends, and returns the stretches whose sentences are not the aligner's.
function mendSentences(mends, alive) {
  const undone = pair.log.filter((line) => isMend(line) && wasApplied(line) && !alive.has(line.id));
  const changes = [
    ...undone.map((line) => [placeMend(line, pair.placed[line.id]), line.kind === "join"]),
    ...mends.map((mend) => [mend, mend.line.kind === "cut"]).filter(([mend]) =>
      !mends.some((other) => areRivals(mend, other))),
  ];
  return SIDES.flatMap((side) => {
    const own = changes.filter(([mend]) => mend.side === side && mend.position);
    const runs = pieces[side].mend(new Map(own.map(([mend, isEnd]) => [mend.position, isEnd])));
    return runs.map((run) => onSide(side, run));
  });
}

function aroundMend({ side, position, line }) {
  if (!position) return bySide((own) => pieces[own].fromAligned(pair.placed[line.id]?.[own] ?? []));
  const own = pieces[side];
  return onSide(side, own.sentencesOf([own.at(position - 1), own.at(position)]).flat());
}

function readLog() {
  const lines = liveLines();
  // A line that says again what another said lies where that one does.
  const known = new Map(pair.log.filter(({ id }) => pair.placed[id]).map((line) => [gist(line), pair.placed[line.id]]));
  const placedOf = (line) => pair.placed[line.id] ?? known.get(gist(line));
  const mends = lines.filter(isMend).map((line) => placeMend(line, placedOf(line)));
  const mended = mendSentences(mends, new Set(lines.map(({ id }) => id)));
  const links = lines.filter((line) => !isMend(line)).map((line) => placeLink(line, placedOf(line)));
  decisions = [...links, ...mends.map((mend) => ({ ...mend, ...aroundMend(mend) }))];
  findRivals(decisions);

  const applied = links.filter(isApplied);
  const holding = new Set(applied.map(({ line }) => line.id));
  const lapsed = pair.log.filter((line) => !isMend(line) && wasApplied(line) && !holding.has(line.id));
  const opened = lapsed.map((line) => alignedPlace(pair.placed[line.id]));
  const isShown = (link) => wasApplied(link.line) && ![...opened, ...mended].some((other) => overlap(link, other));
  amendments = { mended, links: [...opened, ...applied.filter((link) => !isShown(link))] };
}

const decisionsOn = (link) => decisions.filter((decision) => overlap(decision, link));
