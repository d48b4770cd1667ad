// The commands for correcting links.
"use strict";

const editor = one("#editor");
// How this page saves and finds the next link to look at. review.js replaces both.
const desk = {
  saving: () => (draft.unsaved.length ? ", with unsaved changes." : "."),
  next: goToLeastSure,
};
// The addresses of the rows that "least sure" has led to.
const seen = new Set();

// A note that stands between two links does not keep them apart.
function rowBelow() {
  const wanted = LINK_ROW + (current.matches(".notes") ? "" : ":not(.notes)");
  let row = current;
  do row = row.nextElementSibling ?? row.parentNode.nextElementSibling?.firstElementChild;
  while (row && !row.matches(wanted));
  return row;
}

// Whether confirming a corrected link would say anything new.
const addsTo = (link) => attaching || commentField.value.trim() || decisionsOn(link).some(({ caveat }) => caveat);

// Each gives the links that it would decide on now, or nothing where it does not apply.
const commands = {
  confirm: (link) => link && (!current.matches(".corrected") || addsTo(link)) && [link],
  relink: () => isMatched(picked) && [picked],
  merge(link) {
    const both = link && rowBelow() && union(link, linkIn(rowBelow()));
    return both && isMatched(both) && [both];
  },
  split(link) {
    if (!link || singles(link).length < 3) return null;
    const chosen = without(link, without(link, picked));
    const usable = !isEmpty(chosen) && !isEmpty(without(link, chosen));
    const part = usable ? chosen : bySide((side) => pieces[side].whole(link[side][0]));
    return [...asLinks(part), ...asLinks(without(link, part))];
  },
  unlink: (link) => link && isMatched(link) && singles(link),
};

// Rows come and go, and the reader stays with her sentence.
function showLog(changeRows = () => {}) {
  const [address, hadFocus] = [current && addressOf(current), main.contains(document.activeElement)];
  changeRows();
  readLog();
  showDraft();
  showMatters();
  if (address) setCurrent(rowAt(address) ?? null);
  if (hadFocus) focusCurrent();
  showState();
}

function showEdit(link) {
  clearPicks();
  const row = link && rowOf(link);
  if (row) setCurrent(row);
  if (row && !rowsInView().includes(row)) goTo(row);
  else notePlace();
  focusCurrent();
}

function showState(message) {
  showPicks();
  if (editor.hidden) return;
  const link = currentLink();
  for (const [name, decide] of Object.entries(commands)) one(`#${name}`).disabled = !decide(link);
  one("#withdraw").disabled = !link || !linkDecisionsOn(link).length;
  one("#ends").disabled = !link;
  one("#undo").disabled = !undoable.length;
  one("#about").replaceChildren(...(link ? decisionsOn(link) : []).map(({ line }) => {
    const note = byline(line);
    note.prepend(`${{ link: "Decided", cut: "Cut", join: "Joined" }[line.kind]} by `);
    return note;
  }));
  one("#status").value = [
    counted(decisions.length, "correction") + desk.saving(),
    draft.safe ? "" : "This browser does not keep them: save before you leave.",
    message ?? hint(),
  ].join(" ");
}

function hint() {
  if (!isEmpty(picked)) return describePicks();
  if (!attaching) return "Click a link to choose it. Shift-click or 1 to 9 picks sentences.";
  const how = isMend(attaching) ? "Cut or join at its new place" : "Confirm its new link, or make one";
  return `Re-attaching “${quotesOf(attaching)[firstSide(quotesOf(attaching))][0].text.slice(0, 60)}”. ${how}. Esc gives up.`;
}

function goToLeastSure() {
  const open = all(`${LINK_ROW}:not(.draft, .corrected, .filtered, .paratext)`, main);
  const row = open.sort((a, b) => a.dataset.score - b.dataset.score).find((row) => !seen.has(addressOf(row)));
  if (row) return review(row);
  seen.clear();
  showState("You have seen every link.");
}

function review(row) {
  seen.add(addressOf(row));
  clearPicks();
  goTo(row);
}

function perform(name) {
  if (name === "merge" && rowBelow().matches(".filtered")) {
    clearFilters();
    goTo(current);
    return showState("The link below was hidden. Merge again to join the two.");
  }
  const links = commands[name](currentLink());
  const reviewing = name === "confirm" && !attaching && seen.has(addressOf(current));
  decideLinks(links);
  showEdit(links[0]);
  if (reviewing) desk.next();
}

// The second click of a double click would decide on what the first has brought up.
function onSingleClick(id, act) {
  one(`#${id}`).onclick = (event) => event.detail < 2 && act();
}

for (const name of Object.keys(commands)) onSingleClick(name, () => perform(name));
onSingleClick("least-sure", () => desk.next());
onSingleClick("ends", () => openEnds(currentLink()));
onSingleClick("withdraw", () => {
  const link = currentLink();
  withdraw(linkDecisionsOn(link));
  showEdit(link);
});

one("#undo").onclick = () => {
  const before = decisions;
  const lines = undo();
  if (!lines) return showState("That has been decided again since, and was not undone.");
  const concerned = [...before, ...decisions].find(({ line }) => lines.some(({ id }) => id === line.id));
  showEdit(concerned);
};

function toggleEditor() {
  editor.hidden = !togglePressed(one("#edit"));
  main.classList.toggle("editing", !editor.hidden);
  clearPicks();
}

one("#edit").onclick = () => {
  toggleEditor();
  if (!editor.hidden && !current) goToLeastSure();
};

for (const name of ["current", "picks", "filters"]) main.addEventListener(name, () => showState());
main.addEventListener("log", () => showLog());
commentField.oninput = () => showState();
for (const field of [authorField, commentField]) {
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing || !(key === "Escape" || (key === "Enter" && field.value.trim()))) return;
    field.blur();
    focusCurrent();
  });
}
for (const dialog of all("dialog")) dialog.onclose = focusCurrent;

const EDITOR_KEYS = {
  x: "least-sure", c: "confirm", l: "relink", s: "split", m: "merge", u: "unlink", b: "ends",
  r: "withdraw", z: "undo", "Ctrl+z": "undo", g: "settle", "Ctrl+s": "save",
};
for (const [key, id] of Object.entries(EDITOR_KEYS)) {
  // A key that is held down decides once.
  keys.set(key, ({ repeat }) => !editor.hidden && (repeat || one(`#${id}`).hidden || one(`#${id}`).click()));
}
keys.set("a", () => !editor.hidden && commentField.focus());
keys.set("A", () => !editor.hidden && authorField.focus());
keys.set("e", () => one("#edit").click());
keys.set("Escape", () => {
  if (isEmpty(picked)) attaching = null;
  clearPicks();
  return false;
});

draft.load();
readLog();
takeOverOldDraft();
showLog();
if (draft.unsaved.length) setCurrent(one(".draft", main) ?? one(LINK_ROW, main));
if (draft.unsaved.length || pair.server) toggleEditor();
