// Add the editor's commands to the log, and undo them. An undo is further lines.
"use strict";

const UNDO_KEY = `undo:${SCOPE}`;
const authorField = one("#author");
const commentField = one("#comment");
const author = () => authorField.value.trim().toWellFormed() || pair.server?.author;
// This tab's commands: the ids of the lines of each, of those that they stand in for, and of the
// rivals that the lines which they replaced had at the time.
const undoable = recall(UNDO_KEY, "sessionStorage") ?? [];
// The line whose text is gone, while the editor looks for its new place.
let attaching = null;

const idsOf = (found) => [...new Set(found.map(({ line }) => line.id))];
const linkDecisionsOn = (link) => decisionsOn(link).filter(({ line }) => !isMend(line));

// Each of `fields` becomes a line.
function record(...fields) {
  const comment = commentField.value.trim().toWellFormed();
  const lines = fields.map((own) => newLine({ ...own, author: author(), comment: comment || own.comment }));
  commentField.value = "";
  const replaced = replacedBy(lines);
  const rivals = idsOf(decisions.filter(({ line }) => replaced.has(line.id)).flatMap((old) => old.rivals));
  undoable.push({ made: lines.map(({ id }) => id), former: [], rivals });
  commit(lines);
}

function commit(lines) {
  remember(UNDO_KEY, undoable, "sessionStorage");
  draft.add(lines);
  announce("log");
  announce("edited");
}

function attached(fields) {
  if (!attaching || isMend(attaching) !== isMend(fields)) return fields;
  const { id, comment } = attaching;
  attaching = null;
  return { ...fields, comment, replaces: [...new Set([...fields.replaces, id])] };
}

// One that agrees stays: it has its own author and comment.
function decideLinks(links) {
  const line = (link) => {
    const others = linkDecisionsOn(link).filter((other) => other.reason || other.caveat || !sameLink(other, link));
    return { kind: "link", replaces: idsOf(others), ...bySide((side) => pieces[side].quotes(link[side])) };
  };
  record(...links.map(line).map(attached));
}

// `halves` are the texts on either hand of the place, which lies in or between these sentences.
function decideEnd(kind, side, runs, halves) {
  const own = pieces[side];
  const position = own.start(runs[0][0]) + squeeze(halves[0]).length;
  const whole = own.sentencesOf(own.numbers);
  const first = whole.findIndex((run) => run[0] === runs[0][0]);
  const texts = whole.map(own.textOf).toSpliced(first, runs.length, ...halves);
  const replaces = idsOf(decisions.filter((other) => other.side === side && other.position === position));
  record(attached({ kind, replaces, [side]: new Quoter(texts).quotes([first, first + 1]) }));
}

const withdraw = (found, kind = "withdraw") => record({ kind, replaces: idsOf(found) });

// It is said again, so that two editors who settle it differently do not cancel each other out.
function prefer({ line, rivals }) {
  record({ ...line, time: undefined, replaces: [line.id, ...idsOf(rivals)] });
}

// Returns the lines that it concerns, or null if someone has decided the matter again since.
function undo() {
  const { made, former, rivals = [] } = undoable.pop();
  const log = new Map(wholeLog().map((line) => [line.id, line]));
  const own = made.map((id) => log.get(id)).filter(Boolean);
  const settled = replacedBy([...log.values()].filter(({ id }) => !made.includes(id) && !former.includes(id)));
  const earlier = [...replacedBy(own)].filter((id) => log.has(id) && !settled.has(id)).map((id) => log.get(id));
  // A sentence that the command set free may be in another decision by now.
  const newer = decisions.filter(({ line }) => !made.includes(line.id) && !rivals.includes(line.id));
  const isTaken = earlier.filter((line) => !isMend(line)).map((line) => placeLink(line, pair.placed[line.id]))
    .some((link) => newer.some((other) => areRivals(link, other)));
  if (!own.length || made.some((id) => settled.has(id)) || isTaken) {
    commit([]);
    return null;
  }

  const restored = earlier.map((line) => {
    const again = newLine(line);
    for (const edit of undoable.filter((edit) => edit.made.includes(line.id))) {
      edit.made[edit.made.indexOf(line.id)] = again.id;
      edit.former.push(line.id);
    }
    return again;
  });
  const withdrawal = newLine({ kind: "withdraw", author: author(), replaces: made });
  commit(own.some((line) => line.source || line.target) ? [...restored, withdrawal] : restored);
  return [...own, ...restored];
}

authorField.value = pair.server?.author ?? recall("author") ?? "";
authorField.oninput = () => remember("author", authorField.value);
