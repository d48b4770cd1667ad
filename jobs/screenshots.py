"""Remake the pictures in docs/images from data/. Needs `chromium` on PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import aligner

ROOT = Path(__file__).parent.parent


def save(page: Page, name: str) -> None:
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(128, Image.Quantize.FASTOCTREE)
    small.save(ROOT / "docs" / "images" / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        aligner.run(ROOT / "data" / "corpus.csv", f"{scratch}/out")
        aligner.write_report(f"{scratch}/out", scratch)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 720}, device_scale_factor=1.5)
        page.goto(f"file://{scratch}/clocks.html")
        page.locator(".row.moved").first.evaluate("row => scrollToRow(row)")
        page.wait_for_timeout(500)
        save(page, "synopsis.png")


if __name__ == "__main__":
    main()
