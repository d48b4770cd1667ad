// The dialog for sentence ends: a button between every two words, to cut there or to join.
"use strict";

const endsDialog = one("#ends-dialog");
const CLOSERS = `[\\p{Pe}\\p{Pf}\\p{Pi}"']*`;
// Between words; after a stop that lacks its space; and anywhere in a script without spaces.
const GAP = new RegExp(
  `(?<=\\S\\s+)(?=\\S)|(?<=[\\p{STerm};:，、]${CLOSERS})(?=[\\p{L}\\p{Ps}])|(?<=${UNSPACED.source})(?=\\p{L})`, "u");
const STOP = new RegExp(`[\\p{STerm};:…]${CLOSERS}\\s*$`, "u");

function gapButton(className, label, decide) {
  const button = Object.assign(element("button", className), { ariaLabel: label, title: label, tabIndex: -1 });
  button.onclick = () => {
    endsDialog.close();
    decide();
  };
  return button;
}

function wordsWithGaps(side, run) {
  const words = pieces[side].textOf(run).split(GAP);
  return words.flatMap((word, index) => {
    if (index === words.length - 1) return word;
    const halves = () => [words.slice(0, index + 1), words.slice(index + 1)].map((half) => half.join("").trim());
    const cut = () => mendEnd("cut", side, [run], halves());
    return [word.trim(), gapButton(STOP.test(word) ? "gap stop" : "gap", `Cut after “${word.trim()}”`, cut)];
  });
}

function mendEnd(kind, side, runs, halves) {
  const links = runs.map((run) => onSide(side, run));
  const areApart = rowOf(links[0]) !== rowOf(links.at(-1));
  if (areApart && links.some((link) => rowOf(link).matches(".corrected"))) {
    return showState("These sentences are in two links, and one is corrected. Merge the two, or withdraw it.");
  }
  decideEnd(kind, side, runs, halves);
  showEdit(links[0]);
}

function endsOf(side, link) {
  const own = pieces[side];
  const opens = ([n]) => own.span(n).matches(".opens, :not(.heading) + .heading, .ref + .heading");
  const first = link[side][0];
  const around = [own.next(first, -1), ...link[side], own.next(link[side].at(-1))].filter((n) => n !== undefined);
  const runs = own.sentencesOf(around);
  const canJoin = (index) =>
    runs[index] && runs[index + 1] && own.next(runs[index].at(-1)) === runs[index + 1][0] &&
    !opens(runs[index + 1]) && own.textOf(runs[index]) && own.textOf(runs[index + 1]);
  const passage = own.span(first).parentNode.cloneNode();
  passage.className = "";
  for (const [index, run] of runs.entries()) {
    if (link[side].includes(run[0])) passage.append(...wordsWithGaps(side, run));
    else if (canJoin(index ? index - 1 : 0)) passage.append(element("span", "beside", own.textOf(run)));
    const both = runs.slice(index, index + 2);
    const join = () => mendEnd("join", side, both, both.map(own.textOf));
    passage.append(canJoin(index) ? gapButton("gap stop end", "Join these two sentences", join) : " ");
  }
  return passage;
}

function openEnds(link) {
  one(".passages", endsDialog).replaceChildren(...SIDES.filter((side) => link[side].length).map((side) => endsOf(side, link)));
  endsDialog.showModal();
  (one(".stop:not(.end)", endsDialog) ?? one(".end", endsDialog) ?? one(".gap", endsDialog))?.focus();
}

endsDialog.onkeydown = (event) => {
  const forward = document.activeElement.closest("[dir=rtl]") ? -1 : 1;
  const [direction, wanted] = {
    ArrowRight: [forward, ".gap"], ArrowLeft: [-forward, ".gap"], ArrowDown: [1, ".stop"], ArrowUp: [-1, ".stop"],
  }[event.key] ?? [];
  if (!direction) return;
  event.preventDefault();
  const gaps = all(".gap", endsDialog).filter((gap) => gap.matches(wanted) || gap === document.activeElement);
  gaps.at((gaps.indexOf(document.activeElement) + direction) % gaps.length)?.focus();
};
