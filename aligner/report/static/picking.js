// Pick sentences for Link and Split. Choosing a row with a click picks nothing, and lets go of all.
"use strict";

let picked = bySide(() => []);

const isEditing = () => main.matches(".editing");

// A row that a filter hides cannot be decided.
const currentLink = () => (current?.matches(`${LINK_ROW}:not(.filtered)`) ? linkIn(current) : null);

function spansOf(sentence) {
  const side = firstSide(sentence);
  return sentence[side].map((n) => one(`.s[data-n="${n}"]`, cellOf(rowOf(onSide(side, [n])), side)));
}

function showPicks() {
  for (const span of all(".picked", main)) span.classList.remove("picked");
  for (const span of singles(picked).flatMap(spansOf)) span.classList.add("picked");
  for (const span of all("[data-digit]", main)) delete span.dataset.digit;
  const numbered = isEditing() && currentLink() ? singles(currentLink()).slice(0, 9) : [];
  numbered.forEach((sentence, index) => (spansOf(sentence).at(-1).dataset.digit = index + 1));
}

function togglePick(sentence) {
  picked = overlap(picked, sentence) ? without(picked, sentence) : union(picked, sentence);
  announce("picks");
}

function clearPicks() {
  picked = bySide(() => []);
  one("#pick").ariaPressed = false;
  announce("picks");
}

// Picked sentences may be far out of view.
function describePicks() {
  const opening = (text) => (text.length > 24 ? `${[...text].slice(0, 22).join("")}…` : text);
  const named = (side) =>
    pieces[side].sentencesOf(picked[side]).map((run) => `“${opening(pieces[side].textOf(run))}”`).join(", ") || "none";
  return `Picked on the left: ${named("source")}. On the right: ${named("target")}. Esc lets them go.`;
}

main.addEventListener("click", (event) => {
  if (!isEditing() || event.target.closest("a")) return;
  if (!(event.shiftKey || event.ctrlKey || event.metaKey || isPressed(one("#pick")))) return clearPicks();
  const span = event.target.closest(`${LINK_ROW} .s`);
  if (span) togglePick(onSide(sideOf(span), pieces[sideOf(span)].whole(Number(span.dataset.n))));
});
// With Shift, the browser would select all the text between two clicks.
main.addEventListener("mousedown", (event) => isEditing() && event.shiftKey && event.preventDefault());
one("#pick").onclick = () => togglePressed(one("#pick"));

for (let digit = 1; digit <= 9; digit++) {
  keys.set(`${digit}`, () => {
    const sentence = isEditing() && currentLink() && singles(currentLink())[digit - 1];
    return Boolean(sentence) && togglePick(sentence);
  });
}
