"""Edits inside sentences, at random. Each changes `lines`; `others` is the other side."""

import random
import re
from collections.abc import Sequence

from aligner.training.examples import UNKNOWN, Example, Line

_CLAUSE_END = re.compile(r"(?<=[,;:]) (?=\w)|(?<=[，；])")


def lengthen(passage: Example, rng: random.Random) -> None:
    """Scholarly prose has longer sentences than any gold: join neighbours on both sides alike."""
    beads = passage.beads()
    for bead, following in zip(beads[::2], beads[1::2], strict=False):
        pairs = [[found for _, found in lines] for lines in passage]
        places = [side.index(following) - 1 if following in side else -1 for side in pairs]
        if rng.random() < 0.85 and all(
            p >= 0 and side[p] == bead for p, side in zip(places, pairs, strict=True)
        ):
            for lines, place in zip(passage, places, strict=True):
                lines[place : place + 2] = [
                    (_joined(lines[place][0], lines[place + 1][0], rng), bead)
                ]
            _relabel(passage, following, bead)


def fuse(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    """Two sentences become one. If one had no counterpart, the result is partly new."""
    place = rng.randrange(len(lines))
    if place + 1 == len(lines):
        return
    (text, bead), (following, next_bead) = lines[place : place + 2]
    theirs = [index for index, (_, found) in enumerate(others) if found in (bead, next_bead)]
    matched = {others[index][1] for index in theirs}
    new = sum(len(part) for part, found in lines[place : place + 2] if found not in matched)
    scattered = theirs and theirs[-1] - theirs[0] >= min(len(theirs), 4)
    partly_new = theirs and new > 0.55 * len(text + following)
    if UNKNOWN in (bead, next_bead) or scattered or partly_new or len(text + following) > 700:
        return
    lines[place : place + 2] = [(_joined(text, following, rng), bead)]
    _relabel((lines, others), next_bead, bead)


def some_clauses(
    lines: list[Line], others: list[Line], rng: random.Random
) -> tuple[int, list[str]]:
    """Some sentence of a 1:1 bead, in clauses; none where the draw finds another kind."""
    place = rng.randrange(len(lines))
    text, bead = lines[place]
    alone = all(sum(found == bead for _, found in side) == 1 for side in (lines, others))
    return place, _CLAUSE_END.split(text) if alone and bead != UNKNOWN else []


def as_sentence(clauses: list[str]) -> str:
    text = re.sub(" ?[,;:]$", ".", re.sub("[，；]$", "。", " ".join(clauses)))
    return text[:1].upper() + text[1:]


def split(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    place, clauses = some_clauses(lines, others, rng)
    if len(clauses) > 1:
        cut = rng.randrange(1, len(clauses))
        # Some splitters end a sentence at a colon or semicolon; authors put a full stop.
        finish = " ".join if clauses[cut - 1][-1] in ";:" and rng.random() < 0.7 else as_sentence
        lines[place : place + 1] = [
            (finish(part), lines[place][1]) for part in (clauses[:cut], clauses[cut:])
        ]


def break_up(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    """A splitter's mistake, as after an abbreviation."""
    place, clauses = some_clauses(lines, others, rng)
    words = " ".join(clauses).split()
    if len(words) > 5:
        cut = rng.choice([1, 2, len(words) - 3, len(words) - 2, rng.randrange(1, len(words) - 1)])
        parts = " ".join(words[:cut]).rstrip(",") + rng.choice("..:!"), " ".join(words[cut:])
        lines[place : place + 1] = [(part, lines[place][1]) for part in parts]


def recut(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    """A clause goes over to the sentence beside it, so that two beads become one n:m."""
    place, clauses = some_clauses(lines, others, rng)
    step = rng.choice([-1, 1])
    if len(clauses) < 2 or not 0 <= place + step < len(lines):
        return
    bead, (beside, next_bead) = lines[place][1], lines[place + step]
    theirs = [found for _, found in others]
    if next_bead == UNKNOWN or theirs[max(theirs.index(bead) + step, 0) :][:1] != [next_bead]:
        return
    cut = rng.randrange(1, len(clauses))
    head, tail = as_sentence(clauses[:cut]), as_sentence(clauses[cut:])
    if min(len(head), len(tail)) > 0.2 * len(head + tail):
        texts = (
            (head, _joined(tail, beside, rng)) if step > 0 else (tail, _joined(beside, head, rng))
        )
        lines[place], lines[place + step] = ((text, bead) for text in texts)
        _relabel((lines, others), next_bead, bead)


def shorten(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    place, clauses = some_clauses(lines, others, rng)
    if len(clauses) > 1:
        first = rng.randrange(len(clauses))
        text = as_sentence(clauses[:first] + clauses[first + rng.randint(1, 3) :])
        if len(text) > 0.45 * len(lines[place][0]):
            lines[place] = (text, lines[place][1])


def _joined(text: str, following: str, rng: random.Random) -> str:
    joint = "，" if text.endswith("。") else rng.choice(["; ", ", ", ": "])
    return text.rstrip(".。 ") + joint + following[:1].lower() + following[1:]


def _relabel(sides: Sequence[list[Line]], old: int, new: int) -> None:
    for lines in sides:
        lines[:] = [(text, new if bead == old else bead) for text, bead in lines]
