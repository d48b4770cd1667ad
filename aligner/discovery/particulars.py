"""Pages from one template keep the frame and exchange the particulars. Versions keep both."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from aligner.core.alignment import Link
from aligner.pipeline.words import with_words
from aligner.settings.recipe import Recipe
from aligner.words.cutting import Text

# A longer text is no filled-in form, and its numbers are mostly those of pages and notes.
_MOST_SENTENCES = 400
# What a link counts for that has another number or name. It counts 1 more if nothing else differs.
_NUMBER, _NAME = 0.6, 0.3
_SUSPICIOUS = 0.2
# Words that have this percentage of their letters in common are one word.
_RESPELT = 60


def exchanged_share(source: Text, target: Text, links: Sequence[Link], recipe: Recipe) -> float:
    """How far the numbers and names of the linked sentences differ: 0.1 is usual for versions,
    and 0.5 or more for look-alikes."""
    if max(len(source.document), len(target.document)) > _MOST_SENTENCES:
        return 0
    matched = [link for link in links if link.matched]
    # An abridgement drops numbers too, but has none of its own.
    own = min(
        _own_numbers(source, (i for link in matched for i in link.source), target),
        _own_numbers(target, (j for link in matched for j in link.target), source),
    )
    sides = [(_text(source, link.source), _text(target, link.target)) for link in matched]
    count = len(matched) + 1
    filled = sum(_is_filled_in(*both) for both in sides) / count
    numbers, names = sum(_numbers(ours) != _numbers(theirs) for ours, theirs in sides), 0
    # Comparing the words takes as long as aligning did.
    if own + numbers / count + filled > _SUSPICIOUS:
        described = with_words(source, target, links, recipe).links
        numbers = sum(bool(link.number_changed) for link in described)
        names = sum(bool(link.name_changed) for link in described)
    return own + (_NUMBER * numbers + _NAME * names) / count + filled


def _text(text: Text, sentences: Iterable[int]) -> str:
    return " ".join(text.folded[index] for index in sentences)


def _is_filled_in(ours: str, theirs: str) -> bool:
    """Whether they are the same words but for other names or numbers, not just other spellings."""
    first, second = (set(re.findall(r"\w+", text)) for text in (ours, theirs))
    old, new = sorted(first - second), sorted(second - first)
    if not (old and new and all(word.istitle() or word.isdigit() for word in (*old, *new))):
        return False
    return fuzz.ratio(" ".join(old), " ".join(new)) < _RESPELT


def _own_numbers(text: Text, linked: Iterable[int], other: Text) -> float:
    """The share of the linked sentences' numbers that the other text has nowhere."""
    numbers = _numbers(_text(text, linked))
    return len(numbers - _numbers(" ".join(other.folded))) / (len(numbers) + 2)


def _numbers(text: str) -> set[tuple[int, ...]]:
    """In the digits of any script."""
    return {tuple(map(unicodedata.decimal, digits)) for digits in re.findall(r"\d+", text)}
