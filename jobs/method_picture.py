"""Draw docs/images/method.png from the sample edition."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import aligner
from aligner.decoders.fitted.side import prepare
from aligner.decoders.fitted.view import view_pair
from aligner.pipeline.resolve import resolve
from aligner.pipeline.structure import structure_of
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime

ROOT = Path(__file__).parent.parent


def main() -> None:
    found = aligner.align(ROOT / "data/clocks.de.txt", ROOT / "data/clocks.en.txt", split="lines")
    scorers, model = LocalScorers(Runtime()), resolve(Recipe()).model
    source, target = (
        prepare(side.texts, scorers.encode(model, side.texts))
        for side in (found.source, found.target)
    )
    texts = found.source.texts, found.target.texts
    structures = structure_of(found.source), structure_of(found.target)
    cells = (
        view_pair(source, target, texts, np.zeros((0, 2), np.int64), structures).views[0].matches
    )
    cosines = source.vectors @ target.vectors.T
    rows = np.repeat(np.arange(len(cosines)), np.diff(cells.starts))
    linked = np.full(cosines.shape, np.nan)
    linked[rows, cells.others] = cells.linked / source.masses[rows]

    figure = Figure(figsize=(10.5, 3.8), layout="constrained")
    first, second, third = figure.subplots(1, 3, sharex=True, sharey=True)
    first.imshow(cosines, cmap="Greys")
    first.set(title="Cosines give anchors", ylabel="German sentences")
    second.imshow(linked, cmap="Greys", vmin=-0.15)
    second.set(title="Tokens are matched in these cells", xlabel="English sentences")
    third.set(title="Links; moved (blue), unmatched (red)", aspect="equal")
    for link in found.links:
        if link.matched:
            corner, colour = (
                (link.target[0] - 0.5, link.source[0] - 0.5),
                "C0" if link.moved else "k",
            )
            third.add_patch(Rectangle(corner, len(link.target), len(link.source), color=colour))
        elif link.source:
            third.axhline(link.source[0], color="C3", linewidth=3, alpha=0.25)
        else:
            third.axvline(link.target[0], color="C3", linewidth=3, alpha=0.25)
    figure.savefig(ROOT / "docs/images/method.png", dpi=100)


if __name__ == "__main__":
    main()
