"""How many examples of each kind are made from the gold."""

import random
from collections import defaultdict
from collections.abc import Sequence

from aligner.training.augmentation.ciphers import enciphered
from aligner.training.augmentation.inserting import new_bead
from aligner.training.augmentation.revising import revisions, rewordings
from aligner.training.data import Gold
from aligner.training.examples import Example

# Beads made from each set.
_MOST_REVISED, _REVISED_PER_ORIGINAL = 3500, 8
_SHORT_PER_ORIGINAL = 0.15
_NEGATIVE_LENGTHS = (3, 6, 20, 45, 95, 200)
# Beads of each set that are enciphered, from passages of at least this many.
_MOST_ENCIPHERED, _LEAST_ENCIPHERED = 250, 60
_INCOMPLETE_COPIES = 3
# A pair is a rewriting if this share of its words recurs, and less than this of its sentences.
_SAME_WORDS, _SAME_SENTENCES = 0.22, 0.3
_REFRAINS = (3, 8, 25, 120)
_CIPHERS = "enciphered"
EDITS = {"revised": revisions, "reworded": rewordings}


def augmented(originals: Sequence[Gold]) -> list[Gold]:
    """Incomplete gold is not edited: what an edit leaves unmatched might have a counterpart."""
    sets = _by_set(originals)
    if ciphers := [made for name, items in sets.items() for made in _ciphers(items, name)]:
        sets[_CIPHERS] = ciphers
    examples = []
    for name, items in sets.items():
        complete = [item for item in items if item.complete]
        examples += [*items, *_edited(complete, name, "revised"), *_short(complete, name)]
        # Most translations keep every sentence, however freely. Revised examples hardly ever do.
        translations = [item for item in complete if _recurring_words(item) <= _SAME_WORDS]
        examples += _edited(translations if name != _CIPHERS else (), name, "reworded")
        examples += [
            *_negatives(items, name),
            *_framed(items, name),
            *_refrains(complete, name),
        ]
        # In place of the revised examples that other sets get.
        examples += [item for item in items if not item.complete] * _INCOMPLETE_COPIES
    return examples


def _by_set(gold: Sequence[Gold]) -> dict[str, list[Gold]]:
    sets = defaultdict(list)
    for item in gold:
        sets[item.set].append(item)
    return sets


def _ciphers(items: Sequence[Gold], seed: str) -> list[Gold]:
    rng, room, made = random.Random(seed), _MOST_ENCIPHERED, []
    for item in items:
        if item.complete and (size := min(len(item.example.beads()), room)) >= _LEAST_ENCIPHERED:
            example = enciphered(item.example.passage(0, size), rng)
            made.append(item._replace(example=example, kind=_CIPHERS))
            room -= size
    return made


def _edited(items: Sequence[Gold], seed: str, kind: str) -> list[Gold]:
    sizes, rng = [len(item.example.beads()) for item in items], random.Random(seed)
    factor = min(_REVISED_PER_ORIGINAL, _MOST_REVISED / max(sum(sizes), 1))
    return [
        item._replace(example=new, kind=kind)
        for item, size in zip(items, sizes, strict=True)
        for new in EDITS[kind](item.example, int(size * factor), rng)
    ]


def _short(items: Sequence[Gold], seed: str) -> list[Gold]:
    """A bead or two: whole, cut or unrelated. Such pairs lack the order that helps all others."""
    rng, made = random.Random(seed), []
    for item in items:
        size = len(item.example.beads())
        for _ in range(int(size * _SHORT_PER_ORIGINAL + rng.random())):
            length = min(rng.choice([1, 2]), size)
            drawn = [item.example.passage(rng.randint(0, size - length), length) for _ in range(4)]
            # Short sentences are the hard ones.
            drawn.sort(key=lambda example: sum(len(text) for text, _ in example.source))
            whole, other, *_ = drawn
            cut = whole.passage(rng.randrange(length), 1)
            source, target = rng.choice(
                [(whole, whole), (whole, other), (whole, other), (whole, cut), (cut, whole)]
            )
            made.append(item._replace(example=Example(source.source, target.target), kind="short"))
    return made


def _refrains(items: Sequence[Gold], seed: str) -> list[Gold]:
    """One short bead, over and over. Only their places tell the repetitions apart."""
    rng, made = random.Random(seed), []
    for item, times in zip(
        rng.choices(items, k=len(_REFRAINS)) if items else (), _REFRAINS, strict=False
    ):
        if simple := [link for link in item.example.links() if link.kind == "1:1"]:
            link = min(
                rng.choices(simple, k=8), key=lambda one: len(item.example.source[one.source[0]][0])
            )
            texts = item.example.source[link.source[0]][0], item.example.target[link.target[0]][0]
            sides = ([(text, number) for number in range(times)] for text in texts)
            made.append(item._replace(example=Example(*sides), kind="refrain"))
    return made


def _framed(items: Sequence[Gold], seed: str) -> list[Gold]:
    """A free rewriting amid text that stayed as it was, as an author revises."""
    rng, made = random.Random(seed), []
    for item in filter(_is_rewriting, items):
        sides = [list(lines) for lines in item.example]
        texts = {text for lines in sides for text, _ in lines}
        for at_end in (False, True):
            drawn = rng.choice(items).example.source[: rng.choice([2, 6, 20])]
            kept = [(text, new_bead(rng)) for text, _ in drawn if text not in texts]
            texts.update(text for text, _ in kept)
            sides = [lines + kept if at_end else kept + lines for lines in sides]
        made.append(item._replace(example=Example(*sides), kind="framed"))
    return made


def _is_rewriting(item: Gold) -> bool:
    ours, theirs = ({text for text, _ in lines} for lines in item.example)
    return _recurring_words(item) > _SAME_WORDS and len(ours & theirs) < _SAME_SENTENCES * len(ours)


def _recurring_words(item: Gold) -> float:
    words = [{word for text, _ in lines for word in text.split()} for lines in item.example]
    return len(words[0] & words[1]) / min(map(len, words))


def _negatives(items: Sequence[Gold], seed: str) -> list[Gold]:
    """Passages with nothing in common, in which even the best match is no link."""
    rng, made = random.Random(seed), []
    for item in items:
        size, found = len(item.example.beads()), []
        for length in _NEGATIVE_LENGTHS:
            if item.complete and 2 * length <= size and (length < 50 or rng.random() < 0.6):
                starts = rng.sample([0, rng.randint(length, size - length)], 2)
                first, second = (item.example.passage(start, length) for start in starts)
                found.append(Example.unrelated(first.source, second.target))
        other = rng.choice(items).example
        texts = [{text for lines in one for text, _ in lines} for one in (item.example, other)]
        if not item.complete and texts[0].isdisjoint(texts[1]):
            found.append(Example.unrelated(item.example.source, other.target))
        made += [item._replace(example=example, kind="negative") for example in found]
    return made
