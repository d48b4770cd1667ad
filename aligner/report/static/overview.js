// The overview leads to a place in either text, and shows which part is in view.
"use strict";

const overview = one("#overview");
const { width: OVERVIEW_WIDTH } = overview.viewBox.baseVal;

overview.onclick = (event) => {
  if (event.target.closest("a")) return;
  const box = overview.getBoundingClientRect();
  const spans = sentences[event.clientY < box.top + box.height / 2 ? "source" : "target"];
  const span = spans[Math.floor(((event.clientX - box.left) / box.width) * spans.length)];
  if (span) goTo(rowHolding(span));
};

function markView() {
  const rows = rowsInView();
  const bracket = (side, edge, depth) => {
    const own = rows.filter((row) => !cellOf(row, side).matches(".copy, .notes > *"));
    const shown = own.flatMap((row) => indicesIn(row, side));
    if (!shown.length) return "";
    const unit = OVERVIEW_WIDTH / sentences[side].length;
    const [from, to] = [Math.min(...shown) * unit, (Math.max(...shown) + 1) * unit];
    return `M${from - 1} ${edge}v${depth}H${to + 1}v${-depth}Z`;
  };
  one("#in-view").setAttribute("d", bracket("source", -1, 10) + bracket("target", 47, 10));
}

main.addEventListener("place", markView);
addEventListener("resize", markView);
