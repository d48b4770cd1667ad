// What every page has: short names for queries, stored preferences, keys and the theme.
"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

function togglePressed(button) {
  button.setAttribute("aria-pressed", !isPressed(button));
  return isPressed(button);
}

const STORED = "aligner:";

// A browser may refuse storage, or have none left.
function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(STORED + key));
  } catch {
    return null;
  }
}

function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(STORED + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(STORED + prefix)).map((name) => name.slice(STORED.length));
  } catch {
    return [];
  }
}

function forget(key) {
  if (recall(key) !== null) localStorage.removeItem(STORED + key);
}

// The other scripts add to it: a key and what it does. False leaves the key to the browser.
const keys = new Map();

addEventListener("keydown", (event) => {
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  if (event.altKey || event.target.closest("input, dialog") || !keys.has(name)) return;
  if (keys.get(name)(event) !== false) event.preventDefault();
});

const theme = document.documentElement.style;
theme.colorScheme = recall("theme") ?? "";
one("#theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.colorScheme = (theme.colorScheme || system) === "dark" ? "light" : "dark";
  remember("theme", theme.colorScheme);
};
