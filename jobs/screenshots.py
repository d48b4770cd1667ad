"""Remake docs/images/synopsis.png from data/. Needs `chromium` on PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import aligner

ROOT = Path(__file__).parent.parent
# The picture ends with the first move, so that no line is cut through.
BOTTOM = "() => document.querySelector('.moved + .row:not(.moved)').getBoundingClientRect().top"
# As if the reader pointed at this word.
LIGHT = """async () => {
  const words = await wording();
  const all = sentences.source.flatMap((span) => wordsIn(span, words));
  light(all.find((word) => `${word.range}` === "Turm"), words);
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        aligner.run(ROOT / "data" / "corpus.csv", f"{scratch}/out")
        aligner.write_report(f"{scratch}/out", f"{scratch}/site")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
        page.goto(f"file://{scratch}/site/clocks.html")
        page.set_viewport_size({"width": 1280, "height": round(page.evaluate(BOTTOM))})
        page.evaluate(LIGHT)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MEDIANCUT)
    small.save(ROOT / "docs" / "images" / "synopsis.png", optimize=True)


if __name__ == "__main__":
    main()
