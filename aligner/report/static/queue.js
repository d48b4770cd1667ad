// The review server's queue of doubtful links, which runs through all pairs.
"use strict";

async function ask(url, body) {
  const response = await fetch(url, { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer. Start aligner review again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const lastInQueue = () => recall("queue", "sessionStorage")?.last;

// The address of the least sure link that this tab has not been led to, or null.
async function nextInQueue(root) {
  const { passed = [] } = recall("queue", "sessionStorage") ?? {};
  const next = await ask(`${root}next`, JSON.stringify(passed));
  const url = next && new URL(root + next.address, location);
  remember("queue", next && { passed: [...passed, next.key], last: url.hash }, "sessionStorage");
  return url;
}

function showProgress({ decided, left }) {
  Object.assign(one("#progress progress"), { max: decided + left || 1, value: left ? decided : decided || 1 });
  one("#progress span").textContent = `${decided.toLocaleString("en")} decided, ${left.toLocaleString("en")} doubtful left`;
}

if (one("#start")) {
  // Once the editor has been led to every link, the first answer is null, and the queue starts again.
  one("#start").onclick = async () => location.assign((await nextInQueue("")) ?? (await nextInQueue("")) ?? "");
  keys.set("x", () => one("#start").click());
}
