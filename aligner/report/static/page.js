// What every page has: short names for queries, stored preferences, keys and the theme.
"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

function togglePressed(button) {
  button.setAttribute("aria-pressed", !isPressed(button));
  return isPressed(button);
}

// A browser may refuse storage, or have none left.
function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(`aligner:${key}`));
  } catch {
    return null;
  }
}

function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(`aligner:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// The other scripts add to it: a key and what it does. False leaves the key to the browser.
const keys = new Map();

addEventListener("keydown", (event) => {
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  if (event.altKey || event.target.matches("input") || !keys.has(name)) return;
  if (keys.get(name)() !== false) event.preventDefault();
});

const theme = document.documentElement.style;
theme.colorScheme = recall("theme") ?? "";
one("#theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.colorScheme = (theme.colorScheme || system) === "dark" ? "light" : "dark";
  remember("theme", theme.colorScheme);
};
