"""The cluster's own tasks in this process, with the real model."""

from collections import Counter, defaultdict
from typing import ClassVar

import numpy as np
import polars as pl

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cluster import driver, tasks
from aligner.cluster.batches import texts_of
from aligner.discovery.candidates import in_blocks, votes_of
from aligner.discovery.neighbours import build_shard
from aligner.scorers.local import LocalScorers
from aligner.settings.sections import Runtime
from aligner.text.bundle import gather

# The works among the sample texts, and the texts that have the passage about a river.
WORKS = [
    ["1-draft.xml", "2-print.txt", "3-english.md"],
    ["clocks.de.txt", "clocks.en.txt"],
    ["maps.de.txt", "maps.en.txt"],
]
RIVER = {"clocks.de.txt", "clocks.en.txt", "lecture.fr.txt", "letter.en.txt"}
EXHIBITS = [
    "The loom came from a mill in the valley. Its shuttle flew a hundred times a minute, and "
    "deafened the girls who tended it. Nobody has dared to start it since the great flood.",
    "This whale was stranded during a spring tide. Fishermen boiled its bones for weeks, and the "
    "smell reached the cathedral. One rib is made of plaster, since a dog stole the real one.",
    "The bishop's slippers are embroidered with pearls. He wore them only once, at a coronation "
    "that lasted all day. Moths have eaten the left heel and most of the purple lining.",
    "A meteorite fell through the roof of a bakery. The baker used it as a doorstop until a "
    "travelling teacher recognised it. It consists of iron and a little nickel.",
    "These puppets belonged to a family of showmen. The crocodile has lost its lower jaw, and "
    "the devil was repainted every winter. Their plays were never written down.",
]
FRAME = (
    "This page is part of the guide to the collections of the municipal museum. "
    "Our rooms are open from Tuesday to Sunday, and entry is free for children. "
    "Please leave bags and umbrellas in the cloakroom beside the main staircase.\n\n{}\n\n"
    "Photographs may be taken for private use, but only without a flash or a tripod. "
    "Guided tours for schools can be booked by telephone at the ticket office.\n"
)

# One model for all tests. It is loaded, and finds the cache, when it is first asked.
_SCORERS = LocalScorers(Runtime())


def discover(corpus, out, **settings):
    run(corpus, out, **{"pairing": "discover", "reuse": True} | settings)
    return read_results(out)


def works_of(results):
    """The works of several versions, each as its documents."""
    works = results.documents.group_by("work").agg(pl.col("document").sort()).collect()
    return sorted(own for own in works["document"].to_list() if len(own) > 1)


def passages_of(results):
    """By id: the documents in which it stands."""
    found = defaultdict(set)
    for row in results.reuse.collect().iter_rows(named=True):
        found[row["passage"]] |= {row["source_document"], row["target_document"]}
    return found


def tables_of(results):
    names = ("documents", "overlaps", "reuse", "links")
    return {name: sorted(map(repr, results.scan(name).collect().rows())) for name in names}


class Killed(BaseException):
    pass


class LocalCrew(driver.Crew):
    """`done` counts the items of each kind. The process "dies" after `lives` stored batches."""

    done: ClassVar = Counter()
    lives = None
    batch_bytes = 4000

    def run(self, items, cut, sizes, store):
        recipe, root = self._job.recipe, self._job.root
        for batch, _ in cut(self.batch_bytes):
            self._live()
            texts = {item: texts_of(item, recipe.reading) for item in batch}
            bundles = {text: gather(text.version, root) for own in texts.values() for text in own}
            orders = [
                tasks.order_for(item, recipe, [bundles[text].digest for text in texts[item]])
                for item in batch
            ]
            store(tasks.carry_out(orders, tasks.read_all(bundles), recipe, _SCORERS))
            self.done.update(type(item).__name__ for item in batch)

    def search(self, spans, vectors, index):
        self._live()
        self.done["Search"] += len(spans)
        shards = [build_shard(vectors, 0, sum(map(len, spans)))]
        return [
            votes
            for block in in_blocks(spans)
            for votes in votes_of(block, vectors[np.concatenate(block)], shards, index)
        ]

    def _live(self):
        if self.lives is not None:
            LocalCrew.lives -= 1
            if LocalCrew.lives < 0:
                raise Killed
