"""How soon `aligner review` saves a decision and shows the links around it. Needs `chromium`."""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import aligner

# Presses a key, and gives the seconds until the decision is saved and until the rows are new.
DECIDE = """(key) => new Promise((done) => {
  const [start, times, version] = [performance.now(), [], pair.server.version];
  const note = (n, reached) => reached && (times[n] ??= (performance.now() - start) / 1000);
  main.addEventListener("rows", () => {
    note(0, !draft.unsaved.length);
    note(1, pair.server.version !== version);
    if (times[0] && times[1]) done(times);
  });
  keys.get(key)({});
})"""


def decide(page: Page, url: str, count: int) -> list[list[float]]:
    """On the least sure links: every other one is confirmed, and the rest are taken apart."""
    page.goto(url)
    page.keyboard.press("x")
    seconds = []
    for number in range(count):
        page.wait_for_selector(".editing .doubtful.current")
        key = "u" if number % 2 and page.is_enabled("#unlink") else "c"
        seconds.append(page.evaluate(DECIDE, key))
        if key == "u":
            page.keyboard.press("x")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--decisions", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, out = Path(scratch, "corpus"), Path(scratch, "out")
        (corpus / "book").mkdir(parents=True)
        for name, path in ("a", Path(arguments.source)), ("b", Path(arguments.target)):
            shutil.copy(path, corpus / "book" / f"{name}{path.suffix}")
        aligner.run(corpus, out)
        start = time.monotonic()
        with aligner.serve_review(corpus, out, port=0) as review, sync_playwright() as playwright:
            print(f"start {time.monotonic() - start:.1f} s")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page, spent = browser.new_page(), time.process_time()
            seconds = decide(page, review.url, arguments.decisions)
            print(f"server's CPU {(time.process_time() - spent) / len(seconds):.2f} s a decision")
            shown = page.evaluate("all(LINK_ROW).map(linkIn).map((x) => [x.source, x.target])")
        for name, own in zip(("saved", "re-aligned"), zip(*seconds, strict=True), strict=True):
            print(f"{name}: median {statistics.median(own):.2f} s, at most {max(own):.2f} s")
        aligner.run(corpus, out)
        links = aligner.read_results(out).links.select("source", "target").collect().rows()
    differing = {str(list(link)) for link in links} - set(map(str, shown))
    print(f"the next run differs in {len(differing)} of {len(links):,} links")


if __name__ == "__main__":
    main()
