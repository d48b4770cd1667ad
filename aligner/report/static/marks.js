// The switches for word marks: all of them, and those of spelling or punctuation alone.
"use strict";

// With spelling hidden, a row that differs in nothing else is no revision.
const revisions = () => (main.matches(".no-spelling") ? ".revised:not(.spelling-only)" : ".revised");

function showMarks(button, on) {
  button.ariaPressed = on;
  main.classList.toggle(`no-${button.id}`, !on);
  const count = one("[data-kind=revised] .count");
  if (count) count.textContent = all(revisions(), main).length.toLocaleString("en");
}

for (const button of all("#words, #spelling")) {
  if (recall(button.id) === false) showMarks(button, false);
  button.onclick = () => {
    showMarks(button, !isPressed(button));
    remember(button.id, isPressed(button));
    if (main.matches(".filtering")) refilter();
  };
}

keys.set("w", () => one("#words").click());
keys.set("p", () => one("#spelling")?.click());
