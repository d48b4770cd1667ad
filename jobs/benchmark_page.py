"""The size of a pair's page, and the CPU time to write and to open it. Needs `chromium`."""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import aligner

REPEATS = 5


def seconds_in_browser(browser: Browser, path: Path) -> tuple[float, float]:
    """Of the page's main thread: to open it, and to light the first word."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        page.wait_for_timeout(500)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.goto(path.as_uri())
    opened = spent()
    page.keyboard.press("ArrowRight")
    pointed = spent()
    page.close()
    return opened, pointed - opened


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    arguments = parser.parse_args()
    aligned = aligner.align(arguments.source, arguments.target)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        path, start = Path(scratch, "page.html"), time.process_time()
        aligned.write(path)
        print(f"write {time.process_time() - start:.2f} s, {path.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        trials = [seconds_in_browser(browser, path) for _ in range(REPEATS)]
    opened, pointed = map(statistics.median, zip(*trials, strict=True))
    print(f"open {opened:.2f} s, first word {pointed:.2f} s")


if __name__ == "__main__":
    main()
