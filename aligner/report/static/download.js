// Saving from a page on disk: the draft is downloaded as a further file of the log.
"use strict";

let savesWhenNamed = false;

function download() {
  const lines = draft.lines();
  if (!lines.length) return showState("There is nothing new to save.");
  savesWhenNamed = !author();
  if (savesWhenNamed) {
    authorField.focus();
    return showState("Give your name, and press Enter.");
  }
  for (const entry of draft.entries.values()) {
    // What was decided before the name was given has not left this browser yet.
    if (!entry.saved && !pair.server) draft.store({ ...entry, line: { ...entry.line, author: entry.line.author ?? author() }, saved: true });
  }
  const stamp = new Date().toISOString().replace(/[-:]|\..*/g, "").replace("T", "-");
  const who = [...author().replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")].slice(0, 24).join("");
  const name = `${pair.id}.corrections.${who}-${stamp}.jsonl`;
  const href = URL.createObjectURL(new Blob([asText(draft.lines())], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  announce("log");
  showState(`Put ${name} beside the texts, keep the older files, and run again.`);
}

one("#save").onclick = (event) => event.detail < 2 && download();
authorField.addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing && savesWhenNamed) download();
});
addEventListener("beforeunload", (event) => {
  if (!draft.safe && draft.unsaved.length) event.preventDefault();
});
