// The pair's log of decisions: the lines that the page was made with, and the draft, which is
// those made since. No line is ever changed or taken back, so a stale tab can do no harm.
"use strict";

const pair = JSON.parse(one("#editing").textContent);
// Pages opened from disk share one storage.
const SCOPE = `${pair.server?.scope ?? location.pathname}:${pair.id}:${document.title}`;

const draft = {
  // By id: { line, saved, made }. Each has a key of its own in the storage, so tabs never collide.
  entries: new Map(),
  prefix: `line:${SCOPE}:`,
  // False once the browser has refused to store one.
  safe: true,

  lines(wanted = () => true) {
    return [...this.entries.values()].filter(wanted).sort((a, b) => a.made - b.made).map(({ line }) => line);
  },

  get unsaved() {
    return this.lines((entry) => !entry.saved);
  },

  add(lines) {
    let made = Math.max(Date.now(), ...[...this.entries.values()].map((entry) => entry.made));
    for (const line of lines) this.store({ line, saved: false, made: ++made });
  },

  store(entry) {
    this.entries.set(entry.line.id, entry);
    if (!remember(this.prefix + entry.line.id, entry)) this.safe = false;
  },

  // It is in a file. This page goes on showing it until its own log has it.
  release(id) {
    forget(this.prefix + id);
    if (this.entries.has(id)) this.entries.get(id).saved = true;
  },

  load() {
    for (const entry of storedKeys(this.prefix).map((key) => recall(key)).filter(Boolean)) this.entries.set(entry.line.id, entry);
    for (const { id } of pair.log.filter((line) => this.entries.has(line.id))) {
      this.release(id);
      this.entries.delete(id);
    }
  },
};

const wholeLog = () => [...pair.log, ...draft.lines()];
const replacedBy = (lines) => new Set(lines.flatMap((line) => line.replaces ?? []));
const isMend = (line) => line.kind === "cut" || line.kind === "join";
const quotesOf = (line) => bySide((side) => line[side] ?? []);
const asText = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

function liveLines() {
  const log = wholeLog();
  const replaced = replacedBy(log);
  return log.filter((line) => !replaced.has(line.id) && !isEmpty(quotesOf(line)));
}

function newLine({ kind, author, time = new Date().toISOString(), comment, replaces = [], source, target }) {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const fields = { format: pair.format, id, kind, author, time, comment, replaces, source, target };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value && value.length !== 0));
}

// The same page may be open in another tab.
addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(STORED + draft.prefix)) return;
  const id = key.slice((STORED + draft.prefix).length);
  if (newValue) draft.entries.set(id, JSON.parse(newValue));
  else draft.release(id);
  draft.load();
  announce("log");
});
