"""Measure the words: against people's labels, on planted edits, and their share of the time."""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

import aligner
from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.core.files import read_bytes
from aligner.core.words import Words
from aligner.corpus.listing import list_pairs, read_pair
from aligner.evaluation.gold import read_gold
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.resolve import resolve
from aligner.pipeline.texts import texts_of
from aligner.pipeline.words import with_words
from aligner.scorers.local import LocalScorers
from aligner.settings.loading import load_settings
from aligner.settings.sections import Reading

SETTINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "fast": {"preset": "fast"},
    "minilm": {"scorer": "minilm"},
}
_SIDES = ("source", "target")
_BINS = np.array([0.01, 0.25, 0.5, 0.75])

# For English and for French. They owe nothing to the lists that the product reads.
_NUMERALS = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty",
    "deux|trois|quatre|cinq|six|sept|huit|dix|onze|douze|quinze|vingt|trente|quarante|cinquante",
)
_NUMBER = [rf"\b(\d+|{numerals})\b" for numerals in _NUMERALS]
_NEGATION = (
    r"() (?:not|never)\b",
    r"\b(?:ne |n['’] ?)((?:[\w'’-]+ ){1,3}?)(?:pas|point|jamais)\b ?",
)
_VERB = (
    r"\b(was|were|is|are|had|could|would|will|should)\b(?! not| never| no\b)",
    r"(?<=\w )(?<!ne )(était|avait|est|étaient|avaient)\b",
)


class Edit(NamedTuple):
    flag: str
    patterns: tuple[str, ...]
    replace: Callable[[re.Match[str], int, random.Random], str]
    # Whether the other side must have the pattern too, or the edit might be no change at all.
    on_both: bool = True


def _another_number(match: re.Match[str], side: int, rng: random.Random) -> str:
    if match[0].isdecimal():
        return str(int(match[0]) + rng.randint(1, 9))
    return rng.choice([word for word in _NUMERALS[side].split("|") if word != match[0]])


EDITS = {
    "number replaced": Edit("number_changed", tuple(_NUMBER), _another_number),
    "negation dropped": Edit("negation_changed", _NEGATION, lambda match, *_: match[1]),
    "negation added": Edit(
        "negation_changed",
        _VERB,
        lambda match, side, _: f"n'{match[0]} pas" if side else f"{match[0]} not",
        on_both=False,
    ),
}


def _rows(file: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, file.read_text("utf-8").splitlines()))


def _labelled_word(document: Document, words: Words) -> Array:
    """The labels count what lies between spaces. For each of our words, the one that holds it."""
    starts = [match.start() for match in re.finditer(r"\S+", document.text)]
    return np.searchsorted(starts, words.start, "right") - 1


def differences(file: Path, **settings: Any) -> str:
    found, degrees = [], []
    for row in _rows(file):
        texts = (aligner.Text(row[side]) for side in _SIDES)
        aligned = aligner.align(
            *texts, source_lang="en", target_lang=row["target_lang"], **settings
        )
        for side, words in zip(_SIDES, aligned.wording or (None, None), strict=True):
            degrees += row[f"{side}_labels"]
            found.append(np.zeros((len(row[f"{side}_labels"]), 2)))
            if words:
                holders = _labelled_word(getattr(aligned, side), words)
                np.maximum.at(found[-1], holders, np.column_stack([words.difference, words.marked]))
    labelled = np.array(degrees) >= 0
    (difference, marked), degree = np.vstack(found)[labelled].T, np.array(degrees)[labelled]
    bins = np.digitize(difference, _BINS)
    calibration = ", ".join(
        f"{difference[bins == n].mean():.2f}: {(degree[bins == n] > 0).mean():.2f}"
        for n in np.unique(bins)
    )
    return (
        f"Spearman {spearmanr(difference, degree)[0]:.3f}, "
        f"average precision {average_precision_score(degree > 0, difference):.3f}, "
        f"F1 {f1_score(degree > 0, marked > 0):.3f}; calibration {calibration}"
    )


def word_links(file: Path, **settings: Any) -> str:
    rows = _rows(file)
    aligned = aligner.align(*([row[side] for row in rows] for side in _SIDES), **settings)
    if not aligned.wording:
        return "not measured"
    source, target = aligned.wording
    ours, theirs = _labelled_word(aligned.source, source), _labelled_word(aligned.target, target)
    found = set(zip(ours.repeat(np.diff(source.offsets)), theirs[source.partners], strict=True))
    gold, before = set(), np.zeros(2, int)
    for row in rows:
        gold |= {tuple(before + link) for link in row["links"]}
        before += [len(row[side].split()) for side in _SIDES]
    return f"F1 {2 * len(found & gold) / (len(found) + len(gold)):.3f}"


def planted(corpus: Path, **settings: Any) -> Iterator[str]:
    """Each kind of edit goes into each side in turn, in up to 100 links of each pair."""
    tried: Counter[str] = Counter()
    found: Counter[str] = Counter()
    align = partial(aligner.align, source_lang="en", target_lang="fr", **settings)
    for pair in list_pairs(corpus):
        assert pair.gold
        documents = read_pair(pair, Reading(split="lines"), str(corpus.parent))
        gold = read_gold(read_bytes(pair.gold), pair.gold, *documents)
        for link in align(*(document.texts for document in documents)).links:
            for name, flagged in (
                ("untouched, number or negation", link.number_changed or link.negation_changed),
                ("untouched, number", link.number_changed),
                ("untouched, negation", link.negation_changed),
                ("untouched, name", link.name_changed),
            ):
                tried[name] += link.matched
                found[name] += bool(flagged)
        for name, edit in EDITS.items():
            for side in (0, 1):
                texts = [list(document.texts) for document in documents]
                edited = _plant(edit, side, texts, [link[:2] for link in gold if link.matched])
                links = (link for link in align(*texts).links if getattr(link, edit.flag))
                tried[name] += len(edited)
                found[name] += len(edited & {i for link in links for i in link[:2][side]})
    return (f"{name}: {found[name] / count:.1%} of {count}" for name, count in tried.items())


def _plant(edit: Edit, side: int, texts: list[list[str]], beads: list[Any]) -> set[int]:
    """Edit the texts in place, and say which sentences."""
    rng, places = random.Random(0), []
    for bead in beads:
        ours, theirs = (
            [
                (i, match)
                for i in bead[one]
                for match in re.finditer(edit.patterns[one], texts[one][i])
            ]
            for one in (side, 1 - side)
        )
        if ours and (theirs or not edit.on_both):
            places.append(rng.choice(ours))
    places = rng.sample(places, min(len(places), 100))
    for i, match in places:
        text = texts[side][i]
        texts[side][i] = (
            text[: match.start()] + edit.replace(match, side, rng) + text[match.end() :]
        )
    return {i for i, _ in places}


def share_of_time(files: list[Path], **settings: Any) -> str:
    """In CPU time, with the model loaded and nothing cached."""
    source, target = (aligned := aligner.align(*files, **settings)).source, aligned.target
    with tempfile.TemporaryDirectory() as cache:
        chosen = load_settings(settings | {"cache": cache})
        recipe, scorers = resolve(chosen.recipe), LocalScorers(chosen.runtime)
        scorers.load(recipe.model)
        start = time.process_time()
        texts = texts_of(source, target, recipe, scorers)
        links = align_by_fit(*texts, recipe, scorers, []).links
        middle = time.process_time()
        with_words(*texts, links, recipe)
        rest, words = middle - start, time.process_time() - middle
    return f"words add {words:.1f} s to {rest:.1f} s, or {words / rest:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=Path, help="a folder of differences-* and links-*.jsonl")
    parser.add_argument("--plant", type=Path, help="the corpus.csv of English-French gold")
    parser.add_argument("--time", type=Path, nargs=2, metavar="FILE", help="two versions of a book")
    parser.add_argument("--only", nargs="+", choices=SETTINGS, default=["default"])
    arguments = parser.parse_args()
    for name in arguments.only:
        settings, say = SETTINGS[name], partial(print, f"{name},", flush=True)
        for file in sorted(arguments.labels.glob("*.jsonl")) if arguments.labels else ():
            measure = word_links if file.name.startswith("links") else differences
            say(f"{file.stem}: {measure(file, **settings)}")
        for line in planted(arguments.plant, **settings) if arguments.plant else ():
            say(line)
        if arguments.time:
            say(share_of_time(arguments.time, **settings))


if __name__ == "__main__":
    main()
