"""Link the words of a whole pair, one sentence link at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from aligner.core.encodings import Array
from aligner.core.threads import in_threads
from aligner.words.matching import grid
from aligner.words.matching.vectors import UNIT, WordVectors
from aligner.words.pair import WordPair, distinct

# A longer link is taken in pieces, which keeps time and memory linear. Shorter ones are batched.
_MOST_CELLS = 400 * 400
# A piece ends where three words in a row agree this well, if they do anywhere near its middle.
_ANCHOR = 1.5
# Within one language, letters this alike count for as much similarity.
_ALIKE = 0.65
_USUAL, _PRIOR_LETTERS = 0.72, 400


class Partners(NamedTuple):
    # A row a word: the columns that `grid` names, and its likeliest partner; itself if it has none.
    notes: Array
    nearest: Array
    # Word `words[k]` has the partner `others[k]`. Each link stands both ways, in order.
    words: Array
    others: Array
    # A row a word: whether it has a partner.
    linked: Array
    # The mean of the best similarity in matched links, drawn towards the usual where they are few.
    usual: float

    def any(self, of_links: Array) -> Array:
        """For each word, whether this holds of one of its links."""
        return np.bincount(self.words[of_links], minlength=len(self.nearest)) > 0


def find_partners(pair: WordPair, vectors: WordVectors) -> Partners:
    count, units, keys = len(pair), vectors.units, pair.keys
    short = (pair.letters <= 4) & (vectors.tokens <= 1) & ~pair.digits
    classes = np.select(
        [~pair.lexical, short & (pair.letters <= 3), short],
        [grid.SIGN, grid.SHORTEST, grid.PARTICLE],
        grid.FULL,
    )
    if not pair.one_language:
        # "die" and "was" are words of two languages by chance.
        keys = np.where(short & pair.lexical, -1, keys)
    notes, nearest = np.zeros((count, 5), np.float32), np.arange(count)
    sizes = pair.sizes.reshape(-1, 2)
    copied = pair.same_reading & (sizes[:, 0] == sizes[:, 1])
    ours, theirs = (pair.words_in(np.outer(copied, side).ravel()) for side in np.eye(2, dtype=bool))
    nearest[ours], nearest[theirs] = theirs, ours
    notes[copied[pair.link]] = 1, 0.3, 1, 0.3, 0
    board = grid.Board(keys, classes, notes, nearest)

    def link(batch: tuple[Array, Array]) -> Array:
        grids = grid.Grids.of(*batch, units)
        for rows, columns, similar in grids.each() if pair.one_language else ():
            _heed_letters(similar, pair, keys, rows, columns)
        return grid.link_words(grids, board, not pair.one_language)

    batches = _batches(pair, sizes.all(axis=1) & ~copied, units, keys)
    # Within one language most of the work is Python's.
    found = in_threads(link, batches, worthwhile=not pair.one_language)
    found.append(np.stack([ours, theirs], axis=1))
    first, second = np.concatenate(found).T
    codes = distinct(np.concatenate([first * count + second, second * count + first]))
    words, others = np.divmod(codes, count)
    weights = pair.weights * pair.matched
    usual = (weights @ notes[:, grid.BEST] + _USUAL * _PRIOR_LETTERS) / (
        weights.sum() + _PRIOR_LETTERS
    )
    return Partners(notes, nearest, words, others, np.bincount(words, minlength=count) > 0, usual)


def cosines(units: Array, rows: Array, columns: Array) -> Array:
    products = units[rows].astype(np.float32) @ units[columns].astype(np.float32).T
    products *= UNIT**-2
    return products


def _heed_letters(similar: Array, pair: WordPair, keys: Array, *sides: Array) -> None:
    """Within one language like letters count, and words that a diff keeps take no other partner."""
    ours, theirs = ([pair.words[word].lower() for word in side.tolist()] for side in sides)
    alike = cdist(ours, theirs, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE)
    np.maximum(similar, _ALIKE * alike, out=similar)
    for i, j, size in Indel.editops(*(keys[side].tolist() for side in sides)).as_matching_blocks():
        np.fill_diagonal(similar[i : i + size, j : j + size], 2)


def _batches(
    pair: WordPair, links: Array, units: Array, keys: Array
) -> Iterator[tuple[Array, Array]]:
    """The words and the sizes of the grids for the links that this mask gives."""
    sizes = pair.sizes.reshape(-1, 2)
    long = sizes.prod(axis=1) > _MOST_CELLS
    for link in np.flatnonzero(links & long).tolist():
        for piece in _pieces(pair.words_of(2 * link), pair.words_of(2 * link + 1), units, keys):
            yield np.concatenate(piece), np.array([list(map(len, piece))])
    words, sizes = pair.words_in((links & ~long).repeat(2)), sizes[links & ~long]
    if len(sizes):
        firsts = np.flatnonzero(np.diff(sizes.prod(axis=1).cumsum() // _MOST_CELLS)) + 1
        edges = sizes.sum(axis=1).cumsum()[firsts - 1]
        yield from zip(np.split(words, edges), np.split(sizes, firsts), strict=True)


def _pieces(
    rows: Array, columns: Array, units: Array, keys: Array
) -> Iterator[tuple[Array, Array]]:
    while len(rows) * len(columns) > _MOST_CELLS:
        scale = (_MOST_CELLS / (len(rows) * len(columns))) ** 0.5
        height, width = (int(len(words) * scale) + 1 for words in (rows, columns))
        ours, theirs = rows[:height], columns[:width]
        alike = (keys[ours, None] == keys[theirs]) & (keys[theirs] >= 0)
        i, j = _cut(np.maximum(cosines(units, ours, theirs), alike))
        if i and j:
            yield rows[:i], columns[:j]
        rows, columns = rows[i:], columns[j:]
    if len(rows) and len(columns):
        yield rows, columns


def _cut(similar: Array) -> tuple[int, int]:
    height, width = similar.shape
    runs = similar[:-2, :-2] + similar[1:-1, 1:-1] + similar[2:, 2:]
    # Of two places that agree alike, as in a refrain, the one nearer the diagonal.
    runs -= abs(np.arange(height - 2)[:, None] / height - np.arange(width - 2) / width)
    runs[: height // 3 + 1] = 0
    if runs.max(initial=0) < _ANCHOR:
        return (height + 1) // 2, (width + 1) // 2
    i, j = np.unravel_index(runs.argmax(), runs.shape)
    return int(i), int(j)
