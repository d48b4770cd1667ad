"""Make a corpus for tuning `--reuse`: passages of gold pairs, planted in unrelated chapters.

    python jobs/plant_reuse.py ../shared/gold/train OUT

OUT/texts has a sentence a line. OUT/truth.csv has the planted links: the file and line of each
side, the gold set, the passage's length in beads, and its number.
"""

import argparse
import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

SETS = ("ablit", "aesop", "argrewrite", "deplain", "far", "mac", "textberg", "transread")
LENGTHS = (1, 1, 1, 2, 2, 3, 3, 5, 8, 12, 25)
HOSTS_A_BOOK, HOST_LINES, PASSAGES_A_SET = 12, 150, 40
# The sets that are rewritten. For each, a set and its side that have its targets' language.
REWORDINGS = {
    "far": ("transread", 0),
    "mac": ("transread", 0),
    "textberg": ("transread", 1),
    "transread": ("textberg", 1),
    "ablit": ("transread", 0),
}
REWRITTEN_BEADS, FORMULAS = 700, 10
FOOTER = "All rights are reserved, and no part of this text may be copied without written consent."

# The lines of each side that answer to each other.
Bead = tuple[list[str], list[str]]
# A line's text and, if it was planted, its passage, its bead and its side.
Line = tuple[str, tuple[str, int, int] | None]
# Runs of lines, between which a passage can be planted.
Host = list[list[Line]]


class GoldPair(NamedTuple):
    languages: tuple[str, str]
    beads: list[Bead]


def pairs_of(folder: Path) -> Iterator[GoldPair]:
    """Of several pairs with one essay, fable or gospel, the first."""
    seen = set[str]()
    for row in csv.DictReader((folder / "corpus.csv").read_text("utf-8").splitlines()):
        work = row["id"].removesuffix("-12").removesuffix("-23").partition("_")[0]
        if (folder.name in ("aesop", "argrewrite") and work in seen) or (
            folder.name == "far" and seen
        ):
            continue
        seen.add(work)
        texts = [(folder / row[s]).read_text("utf-8").splitlines() for s in ("source", "target")]
        lines = (folder / row["gold"]).read_text().splitlines()
        numbers = [list(map(json.loads, line.split(":")[:2])) for line in lines]
        beads = [([texts[0][i] for i in a], [texts[1][j] for j in b]) for a, b in numbers]
        yield GoldPair((row["source_lang"], row["target_lang"]), beads)


def host_of(beads: list[Bead], side: int) -> Host:
    lines = [line for bead in beads for line in bead[side]][:HOST_LINES]
    return [[(line, None)] for line in [*lines, FOOTER]]


def passages_of(pair: GoldPair, chance: random.Random) -> Iterator[GoldPair]:
    beads = pair.beads
    while beads:
        length = chance.choice(LENGTHS)
        passage, beads = beads[:length], beads[length:]
        if any(map(all, passage)):
            yield pair._replace(beads=passage)


def planted(gold: Path, chance: random.Random) -> list[Host]:
    hosts: defaultdict[str, list[Host]] = defaultdict(list)
    for languages, beads in pairs_of(gold / "books"):
        # The two languages give different parts of a book, so hosts share nothing.
        for number in range(HOSTS_A_BOOK):
            size, side = len(beads) // HOSTS_A_BOOK, number % 2
            hosts[languages[side]].append(host_of(beads[number * size :][: size - 5], side))
    for name in SETS:
        passages: list[GoldPair] = []
        for pair in pairs_of(gold / name):
            if other := set(pair.languages) - {"de", "en"}:
                # A language without a novel has the end of its own text as its host.
                language, half = other.pop(), len(pair.beads) // 2
                hosts[language].append(host_of(pair.beads[half:], pair.languages.index(language)))
                pair = pair._replace(beads=pair.beads[:half])
            passages += passages_of(pair, chance)
        chance.shuffle(passages)
        for number, (languages, beads) in enumerate(passages[:PASSAGES_A_SET]):
            key, host = f"{name} {len(beads)} {number}", None
            for side, language in enumerate(languages):
                host = chance.choice([one for one in hosts[language] if one is not host])
                run: list[Line] = [
                    (t, (key, n, side)) for n, b in enumerate(beads) for t in b[side]
                ]
                host.insert(chance.randrange(len(host)), run)
    return [host for own in hosts.values() for host in own]


def reworded(text: str, stock: list[str], chance: random.Random) -> str:
    """Up to two thirds of its words are cut, or give way to those of another line."""
    words, other = text.split(), chance.choice(stock).split()
    size = round(len(words) * chance.uniform(0.2, 0.67))
    first = chance.randint(0, len(words) - size)
    words[first : first + size] = other[: chance.choice([0, size, 2 * size])]
    return " ".join(words)


def rewritten(gold: Path, chance: random.Random, rewording: float, formulas: float) -> list[Host]:
    """Two texts for each of some pairs, as if one had been written with the other on the desk:
    a third of the passages stand in both, with cuts and at times elsewhere. The share
    `rewording` of the second text's lines is reworded, and the share `formulas` of all is a
    formula that returns, as in a chronicle."""
    hosts: list[Host] = []
    for name, (other, language) in REWORDINGS.items():
        beads = [bead for pair in pairs_of(gold / name) for bead in pair.beads][:REWRITTEN_BEADS]
        if formulas:
            own = chance.sample(list(filter(all, beads)), FORMULAS)
            beads = [chance.choice(own) if chance.random() < formulas else one for one in beads]
        both: tuple[Host, Host] = [], []
        for number, passage in enumerate(passages_of(GoldPair(("", ""), beads), chance)):
            key = f"{name} {len(passage.beads)} {number}"
            for side in chance.choice([(0,), (1,), (0, 1)]):
                kept = [one for one in enumerate(passage.beads) if chance.random() > 0.1]
                run: list[Line] = [(text, (key, n, side)) for n, b in kept for text in b[side]]
                moved = chance.random() < 0.15
                both[side].insert(
                    chance.randint(0, len(both[side])) if moved else len(both[side]), run
                )
        stock = [t for pair in pairs_of(gold / other) for b in pair.beads for t in b[language]]
        for run in both[1] if rewording else ():
            run[:] = [
                (reworded(t, stock, chance) if chance.random() < rewording else t, o)
                for t, o in run
            ]
        hosts += both
    return hosts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rewritten", action="store_true", help="few texts that share much")
    parser.add_argument("--reworded", type=float, default=0, help="the share of their lines")
    parser.add_argument("--formulas", type=float, default=0, help="the share of their lines")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rewrite = partial(rewritten, rewording=arguments.reworded, formulas=arguments.formulas)
    make = rewrite if arguments.rewritten else planted
    (arguments.out / "texts").mkdir(parents=True)
    places = defaultdict(list)
    for number, host in enumerate(make(arguments.gold, random.Random(arguments.seed))):
        file, filled = f"{number:02}.txt", [line for run in host for line in run if line[0].strip()]
        (arguments.out / "texts" / file).write_text("".join(f"{t}\n" for t, _ in filled), "utf-8")
        for index, (_, origin) in enumerate(filled):
            if origin:
                places[origin].append((file, index))
    with (arguments.out / "truth.csv").open("w", newline="") as truth:
        for (key, bead, side), own in places.items():
            others = places.get((key, bead, 1), []) if side == 0 else []
            csv.writer(truth).writerows((*a, *b, *key.split()) for a in own for b in others)


if __name__ == "__main__":
    main()
