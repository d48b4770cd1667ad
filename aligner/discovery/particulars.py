"""Pages from one template keep the frame and exchange the particulars. Versions keep both."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from aligner.core.alignment import Link
from aligner.pipeline.words import with_words
from aligner.settings.recipe import Recipe
from aligner.words.cutting import Text

# A longer text is no filled-in form, and its numbers are mostly those of pages and notes.
_MOST_SENTENCES = 400
_NUMBER, _NAME = 0.6, 0.3


def exchanged_share(source: Text, target: Text, links: Sequence[Link], recipe: Recipe) -> float:
    """How far the numbers and names of the linked sentences differ: 0.1 is usual for versions,
    and 0.5 or more for look-alikes."""
    if max(len(source.document), len(target.document)) > _MOST_SENTENCES:
        return 0
    matched = [link for link in with_words(source, target, links, recipe).links if link.matched]
    changed = sum(
        _NUMBER * bool(link.number_changed) + _NAME * bool(link.name_changed) for link in matched
    )
    # An abridgement drops numbers too, but has none of its own.
    own = min(
        _own_numbers(source, (i for link in matched for i in link.source), target),
        _own_numbers(target, (j for link in matched for j in link.target), source),
    )
    return changed / (len(matched) + 1) + own


def _own_numbers(text: Text, linked: Iterable[int], other: Text) -> float:
    """The share of the linked sentences' numbers that the other text has nowhere."""
    numbers = _numbers(text.folded[index] for index in linked)
    return len(numbers - _numbers(other.folded)) / (len(numbers) + 2)


def _numbers(texts: Iterable[str]) -> set[tuple[int, ...]]:
    """In the digits of any script."""
    found = re.findall(r"\d+", " ".join(texts))
    return {tuple(map(unicodedata.decimal, digits)) for digits in found}
