"""What many works have in common shows no reuse: headers, footers, greetings and the like."""

import numpy as np
import polars as pl

from aligner.core.encodings import Array
from aligner.discovery.index import Index

# What so many other works have too is a formula if it is short, and what so many have is a frame
# if it opens or closes both documents.
_FORMULA_WORKS, _FORMULA_TOKENS, _FRAME_WORKS = 9, 60, 5
# A title or a signature may stand outside the frame.
_OUTSIDE = 1
# Less than this in one run with a formula is a chance neighbour. A link of this score counts twice
# unless it is right beside the formula, where the decoder is too easily pleased.
_OWN_TOKENS, _SURE = 25, 0.9


def without_formulas(cells: pl.DataFrame, crowded: Array, index: Index) -> pl.DataFrame:
    """The cells of each run from its first link that is no formula to its last.

    `cells` have the other document's `work`. `crowded` rows have more twins than a search returns.
    """
    works = np.bincount(cells.select("row", "work").unique()["row"], minlength=len(index.tokens))
    works[crowded] = np.maximum(works[crowded], _FORMULA_WORKS)
    common, framing = (_blocks(works >= least, index) for least in (_FORMULA_WORKS, _FRAME_WORKS))
    is_short = np.bincount(common, index.tokens) < _FORMULA_TOKENS
    rows = np.arange(len(works))
    starts, ends = index.starts[index.documents], index.starts[index.documents + 1]
    is_outer = np.bincount(framing, np.minimum(rows - starts, ends - 1 - rows) <= _OUTSIDE) > 0
    is_short[:1] = is_outer[:1] = False
    short, outer, rows = is_short[common], is_outer[framing], cells["row"].to_numpy()
    beside = np.roll(short | outer, 1) | np.roll(short | outer, -1)
    twice = ~beside[rows] & (cells["score"].to_numpy() >= _SURE)
    cells = cells.with_columns(
        short=short[rows], outer=outer[rows], tokens=index.tokens[rows] * (1 + twice)
    )
    run, link, formula = ("comparison", "run"), pl.col("link"), pl.col("formula")
    own, tokens = link.filter(~formula), pl.col("tokens").filter(~formula).sum() / 2
    cells = cells.with_columns(pl.col("short").all().over("link", "side"))
    marked = (pl.col("short").any() | pl.col("outer").all()).over("link")
    return cells.with_columns(formula=marked).filter(
        link.is_between(own.min().over(run), own.max().over(run)),
        (~formula.any() | (tokens >= _OWN_TOKENS)).over(run),
    )


def _blocks(marked: Array, index: Index) -> Array:
    """A number for each stretch of marked rows within a document, and 0 for the other rows."""
    opens = marked & ~np.roll(marked, 1)
    opens[index.starts[:-1]] = True
    return np.cumsum(opens) * marked
