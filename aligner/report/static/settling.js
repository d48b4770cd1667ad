// The dialog for decisions that are not applied: rivals side by side, and those whose text is gone.
"use strict";

const settleDialog = one("#settle-dialog");
const KIND_NAMES = { link: "Link", cut: "Cut", join: "Join" };

// Each is a list: decisions that conflict, or one that has lost its place.
function unsettled() {
  const listed = new Set();
  return decisions.filter((decision) => !isApplied(decision)).flatMap((first) => {
    if (listed.has(first)) return [];
    const group = new Set([first]);
    for (const member of group) for (const rival of listed.add(member) && member.rivals) group.add(rival);
    return [[...group]];
  });
}

function byline({ author, time, comment }) {
  const date = new Date(time ?? NaN);
  const when = isNaN(date) ? "" : `, ${date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}`;
  const line = element("small", "byline");
  line.append(element("bdi", "author", author || "Unnamed"), when);
  if (comment) line.append(": ", element("bdi", "comment", comment));
  return line;
}

function action(label, act) {
  return Object.assign(element("button", "", label), { onclick: (event) => event.detail < 2 && act() });
}

function card({ line }, ...actions) {
  const quotes = quotesOf(line);
  const passage = (side) => {
    const text = quotes[side].map((quote) => quote.text.replaceAll("\n", line.kind === "join" ? " ⁀ " : " | "));
    return Object.assign(element("p", text.length ? "" : "none", text.join(" […] ") || "No counterpart"), { dir: "auto" });
  };
  const sides = isMend(line) ? [firstSide(quotes)] : SIDES;
  const [article, buttons] = [element("article", ""), element("div", "actions")];
  buttons.append(...actions);
  article.append(element("b", "", KIND_NAMES[line.kind]), byline(line), ...sides.map(passage), buttons);
  return article;
}

function leaveFor(link) {
  settleDialog.close();
  if (link) goTo(rowOf(link));
  showState();
}

// Whatever of it is still there shows where to look.
function startAttaching({ line }) {
  attaching = line;
  const traces = SIDES.flatMap((side) => quotesOf(line)[side].flatMap(({ text }) => text.split("\n"))
    .map((text) => onSide(side, pieces[side].find({ text }) ?? [])));
  leaveFor(traces.find((link) => !isEmpty(link)));
}

function matter(group) {
  const [first] = group;
  const [section, cards] = [element("section", ""), element("div", "cards")];
  if (first.rivals.length) {
    cards.append(...group.map((decision) => card(decision, action("Keep this", () => prefer(decision)))));
    const buttons = element("div", "actions");
    buttons.append(action("Show in the text", () => leaveFor(first)), action("Withdraw all", () => withdraw(group)));
    section.append(element("h3", "", "These decisions conflict, and none is applied"), cards, buttons);
  } else {
    cards.append(card(first, action("Re-attach", () => startAttaching(first)), action("Dismiss", () => withdraw(group, "dismiss"))));
    section.append(element("h3", "", `Not applied: ${first.reason}`), cards);
  }
  return section;
}

function showMatters() {
  const groups = unsettled();
  one("#settle").hidden = !groups.length;
  one("#settle .count").textContent = groups.length;
  for (const tag of all(".tag.conflict", main)) tag.remove();
  const disputed = decisions.filter(({ rivals }) => rivals.length).flatMap(singles).map(rowOf);
  for (const row of new Set(disputed)) one(".signs", row).append(element("span", "tag conflict", "conflict"));
  const open = new Set(decisions.filter((own) => !isApplied(own) || wasApplied(own.line)).map(({ line }) => line.id));
  for (const warning of all("[data-line]")) warning.hidden = !open.has(warning.dataset.line);

  // Buttons must not change under the editor's hand because some other line has arrived.
  const listed = `${groups.map(idsOf)}`;
  if (settleDialog.dataset.listed === listed) return;
  settleDialog.dataset.listed = listed;
  one(".matters", settleDialog).replaceChildren(...groups.map(matter));
  if (!groups.length) settleDialog.close();
  else if (settleDialog.open) one("h2", settleDialog).focus();
}

one("#settle").onclick = () => settleDialog.showModal();
