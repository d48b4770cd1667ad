"""Remake synopsis.png and review.png in docs/images/ from data/. Needs `chromium` on PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import aligner

ROOT = Path(__file__).parent.parent
# The picture ends with the first move, so that no line is cut through.
BOTTOM = "() => document.querySelector('.moved + .row:not(.moved)').getBoundingClientRect().top"
# As if the reader pointed at this word.
LIGHT = """async () => {
  const sides = await pairSides();
  const words = sentences.source.flatMap((span) => wordsIn(span, sides[0]));
  light(words.find((word) => `${word.range}` === "Turm"), sides);
}"""


def keep(page: Page, name: str) -> None:
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MEDIANCUT)
    small.save(ROOT / "docs" / "images" / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        corpus = shutil.copytree(ROOT / "data", Path(scratch, "data")) / "corpus.csv"
        aligner.run(corpus, f"{scratch}/out")
        aligner.write_report(f"{scratch}/out", f"{scratch}/site")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
        page.goto(f"file://{scratch}/site/clocks.html")
        page.set_viewport_size({"width": 1280, "height": round(page.evaluate(BOTTOM))})
        page.evaluate(LIGHT)
        keep(page, "synopsis.png")

        with aligner.serve_review(corpus, f"{scratch}/out", author="Editor A", port=0) as review:
            page.set_viewport_size({"width": 1280, "height": 720})
            page.goto(f"{review.url}pairs/clocks.html")
            page.click("text=Die Zeit hing")
            page.keyboard.type("aThe translator makes two sentences of it.\nc")
            page.wait_for_selector(".row.corrected:not(.draft)")
            page.mouse.move(0, 0)
            keep(page, "review.png")


if __name__ == "__main__":
    main()
