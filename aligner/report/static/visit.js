// Each entry of the tab's history keeps its reading place and its filters, for Back and a reload.
// They are in the tab's storage, since browsers limit how often the history may be written.
"use strict";

function saveVisit() {
  if (!history.state?.visit) return;
  const visit = { place, current: current && addressOf(current), filters: chosenFilters() };
  remember(history.state.visit, visit, "sessionStorage");
}

function arrive() {
  const kept = history.state?.visit && recall(history.state.visit, "sessionStorage");
  if (!kept) {
    history.replaceState({ visit: `visit:${Math.random()}` }, "");
    return followAddress();
  }
  explainAddress();
  setFilters(kept.filters);
  setCurrent((kept.current && rowAt(kept.current)) ?? null);
  focusCurrent();
  place = kept.place;
  returnToPlace();
}

history.scrollRestoration = "manual";
main.addEventListener("place", saveVisit);
arrive();
// Once more when the page is complete, since the browser then goes to the address itself.
for (const name of ["pageshow", "popstate"]) addEventListener(name, arrive);
