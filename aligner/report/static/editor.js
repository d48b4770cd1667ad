// The commands for correcting links.
"use strict";

const editor = one("#editor");
const FILE_NAME = `${pair.id}.corrections.json`;
// Rows that "least sure" has led to already.
const seen = new Set();

const currentLink = () => (current?.matches(LINK_ROW) ? linkIn(current) : null);
const isEmpty = (link) => !link.source.length && !link.target.length;

function picked() {
  const spans = all(".picked", main);
  const isOn = (side) => (span) => span.parentNode === cellOf(span.closest(".row"), side);
  return bySide((side) =>
    spans.filter(isOn(side)).map((span) => Number(span.dataset.n)).sort((m, n) => m - n));
}

function clearPicked() {
  for (const span of all(".picked", main)) span.classList.remove("picked");
  showState();
}

// A note that stands between two links does not keep them apart.
function linkBelow() {
  const rows = all(LINK_ROW + (current?.matches(".notes") ? "" : ":not(.notes)"), main);
  const below = currentLink() && rows[rows.indexOf(current) + 1];
  return below && linkIn(below);
}

// Each gives the links that it would decide on now, or nothing where it does not apply.
const decisions = {
  confirm: (link) => link && !current.matches(".corrected") && [link],
  relink: () => isMatched(picked()) && [picked()],
  merge(link) {
    const both = linkBelow() && union(link, linkBelow());
    return both && isMatched(both) && [both];
  },
  split(link) {
    if (!link || link.source.length + link.target.length < 3) return null;
    const clicked = without(link, without(link, picked()));
    const usable = !isEmpty(clicked) && !isEmpty(without(link, clicked));
    const part = usable ? clicked : bySide((side) => link[side].slice(0, 1));
    return [...asLinks(part), ...asLinks(without(link, part))];
  },
  unlink: (link) => link && isMatched(link) && singles(link),
};

function showEdit(link) {
  clearPicked();
  showDraft();
  const row = link && rowOf(link);
  if (row) setCurrent(row);
  if (row && !rowsInView().includes(row)) goTo(row);
  else notePlace();
  showState();
}

function showState(message) {
  if (editor.hidden) return;
  for (const [name, decide] of Object.entries(decisions)) {
    one(`#${name}`).disabled = !decide(currentLink());
  }
  one("#withdraw").disabled = !currentLink() || !current.matches(".corrected");
  one("#undo").disabled = !draft.edits.length;
  const count = draft.decisions().length;
  const unplaced = draft.decisions([]).filter(isEmpty).length;
  one("#status").value = [
    `${count} correction${count === 1 ? "" : "s"}${draft.unsaved ? ", with unsaved changes" : ""}.`,
    unplaced ? `${unplaced} made on an earlier text cannot be shown, but will be saved.` : "",
    draft.safe ? "" : "This browser does not keep them: save before you leave.",
    message ?? hint(),
  ].join(" ");
}

// Picked sentences may be far out of view.
function hint() {
  const { source, target } = picked();
  if (!source.length && !target.length) return "Click a link to choose it, or sentences to link.";
  return `Picked: ${source.length} on the left, ${target.length} on the right. Esc lets them go.`;
}

function goToLeastSure() {
  const open = all(`${LINK_ROW}:not(.draft, .corrected, .filtered, .paratext)`, main);
  const [row] = open.filter((row) => !seen.has(row)).sort((a, b) => a.dataset.score - b.dataset.score);
  if (row) {
    seen.add(row);
    clearPicked();
    goTo(row);
  } else {
    seen.clear();
    showState("You have seen every link.");
  }
}

for (const [name, decide] of Object.entries(decisions)) {
  one(`#${name}`).onclick = () => {
    const links = decide(currentLink());
    const reviewing = name === "confirm" && seen.has(current);
    draft.decide(links);
    showEdit(links[0]);
    if (reviewing) goToLeastSure();
  };
}

one("#withdraw").onclick = () => {
  const link = currentLink();
  draft.withdraw(link);
  showEdit(link);
};

one("#undo").onclick = () => showEdit(draft.undo()[0]);
one("#least-sure").onclick = goToLeastSure;

one("#save").onclick = () => {
  draft.saved = draft.file();
  draft.store();
  const href = URL.createObjectURL(new Blob([draft.saved], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: FILE_NAME }).click();
  showState(`Put ${FILE_NAME} beside the texts, in place of the old one, and run again.`);
};

one("#edit").onclick = () => {
  editor.hidden = !togglePressed(one("#edit"));
  main.classList.toggle("editing", !editor.hidden);
  if (!editor.hidden && !current) goToLeastSure();
  clearPicked();
};

main.addEventListener("current", () => showState());
main.addEventListener("click", (event) => {
  if (editor.hidden || event.target.closest("a")) return;
  event.target.closest(`${LINK_ROW} .s`)?.classList.toggle("picked");
  showState();
});

const EDITOR_KEYS = {
  x: "least-sure", c: "confirm", l: "relink", s: "split", m: "merge", u: "unlink",
  r: "withdraw", z: "undo", "Ctrl+z": "undo", "Ctrl+s": "save",
};
for (const [key, id] of Object.entries(EDITOR_KEYS)) {
  keys.set(key, () => !editor.hidden && one(`#${id}`).click());
}
keys.set("e", () => one("#edit").click());
keys.set("Escape", () => {
  clearPicked();
  return false;
});

// The same page may be open in another tab.
addEventListener("storage", (event) => {
  if (!event.key?.endsWith(DRAFT_KEY)) return;
  draft.load();
  showEdit(currentLink());
});
addEventListener("beforeunload", (event) => {
  if (!draft.safe && draft.unsaved) event.preventDefault();
});

draft.load();
// What the run has taken over is forgotten for good.
if (recall(DRAFT_KEY)) draft.store();
showDraft();
if (draft.unsaved) {
  setCurrent(one(".draft", main) ?? one(LINK_ROW, main));
  one("#edit").click();
}
