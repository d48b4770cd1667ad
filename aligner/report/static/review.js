// Saving to `aligner review`: send the draft at once, and take in the rows that come back.
"use strict";

const RETRY_MS = 1000;
const RESUME_KEY = `resume:${SCOPE}`;
const served = location.pathname.replace(/\.html$/, "");
// Why the draft is not on disk, and why the rows are not up to date.
let [refusal, trouble] = [null, null];
let sending = Promise.resolve();
let [retry, reloading] = [0, 0];
let outdated = false;

async function sendDraft() {
  const lines = draft.unsaved;
  clearTimeout(retry);
  if (!lines.length && !refusal) return;
  try {
    if (lines.length) await ask(`${served}/log`, asText(lines));
    for (const { id } of lines) draft.release(id);
    refusal = null;
  } catch (error) {
    refusal = error.message;
    retry = setTimeout(send, RETRY_MS);
  }
  one("#save").hidden = !refusal;
  showLog();
}

const send = () => (sending = sending.then(sendDraft));

function replaceRows({ removed, added }) {
  for (const row of all(".draft", main)) row.remove();
  const rowWith = (address) => document.getElementById(address).closest(".row");
  const sheets = new Set(removed.map((address) => rowWith(address).parentNode));
  for (const row of new Set(removed.map(rowWith))) row.remove();
  for (const [after, html] of added) {
    const row = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
    // It stays in view under a filter, as a draft does.
    row.classList.toggle("decided", row.matches(".corrected"));
    if (after) rowWith(after).after(row);
    else main.firstElementChild.prepend(row);
    noteSentences(row);
  }
  for (const sheet of sheets) if (!sheet.children.length) sheet.remove();
}

function takeIn(update) {
  outdated ||= update.after !== pair.server.version || !update.rows || SIDES.some((side) => pieces[side].isParted);
  if (outdated) return reloadWhenIdle();
  const [address, top] = current?.matches(SHOWN) && rowsInView().includes(current) ? [addressOf(current), topOf(current)] : [];
  notePlace();
  showLog(() => {
    replaceRows(update.rows);
    Object.assign(pair, { log: update.log, placed: update.placed });
    pair.server.version = update.version;
    draft.load();
  });
  for (const button of filters) {
    const count = update.counts[button.dataset.kind] ?? 0;
    one(".count", button).textContent = count.toLocaleString("en");
    button.hidden &&= !count;
  }
  if (one(".wording")) [one(".wording").dataset.from, unpacked] = [`${served}/words`, null];
  if (address) place = { address, top };
  returnToPlace();
}

// With other sentences, every number and some addresses are others. The text is the same.
function reloadWhenIdle() {
  const isBusy = !isEmpty(picked) || attaching || commentField.value || one("dialog[open]") || draft.unsaved.length;
  clearTimeout(reloading);
  if (isBusy) return (reloading = setTimeout(reloadWhenIdle, RETRY_MS / 4));
  const row = readingRow();
  if (row) {
    const [side, link] = [firstSide(linkIn(row)), linkIn(row)];
    const position = pieces[side].start(link[side][0]);
    remember(RESUME_KEY, { side, position, top: topOf(row), chosen: row === current, filters: chosenFilters() }, "sessionStorage");
  }
  history.replaceState(null, "", location.pathname);
  location.reload();
}

function resume() {
  const kept = recall(RESUME_KEY, "sessionStorage");
  remember(RESUME_KEY, null, "sessionStorage");
  const n = kept ? pieces[kept.side].at(kept.position) : undefined;
  if (n === undefined) return;
  const row = rowOf(onSide(kept.side, [n]));
  setFilters(kept.filters);
  if (kept.chosen) setCurrent(row);
  focusCurrent();
  place = { address: addressOf(row), top: kept.top };
  returnToPlace();
}

function listen() {
  const socket = new WebSocket(`ws://${location.host}${served}/updates?version=${pair.server.version}`);
  socket.onopen = send;
  socket.onclose = () => {
    trouble = "This page has lost its server, and no longer follows other tabs.";
    showState();
    setTimeout(listen, RETRY_MS);
  };
  socket.onmessage = ({ data }) => {
    const update = JSON.parse(data);
    if (update.progress) showProgress(update.progress);
    if ("trouble" in update) trouble = update.trouble;
    if (update.version) takeIn(update);
    showState();
  };
}

desk.saving = () => {
  if (refusal && draft.unsaved.length) return `; ${draft.unsaved.length} NOT SAVED. ${refusal}`;
  return (draft.unsaved.length ? ", saving…" : ", all saved.") + (trouble ? ` ${trouble}` : "");
};

// A filter narrows the queue to the rows that it shows.
desk.next = async () => {
  const from = current && addressOf(current);
  await sending;
  const url = main.matches(".filtering") || refusal ? null : await nextInQueue("../").catch(() => null);
  // The editor has moved on meanwhile.
  if (from !== (current && addressOf(current))) return;
  if (!url) return goToLeastSure();
  const row = url.pathname === location.pathname && rowAt(url.hash.slice(1));
  if (row) review(row);
  else location.assign(url);
};

main.addEventListener("edited", send);
addEventListener("pageshow", () => {
  resume();
  if (current && location.hash === lastInQueue()) seen.add(addressOf(current));
});
showState();
listen();
