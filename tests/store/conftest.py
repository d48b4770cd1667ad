"""Runs without Ray or a model: the tasks' own code, around a decoder that pairs in order."""

import importlib
from dataclasses import replace

import pytest

from aligner.api.run import run
from aligner.cluster import driver, tasks
from aligner.cluster.batches import texts_of
from aligner.core.errors import InputError
from aligner.corrections.mending import mend
from aligner.corrections.placement import anchor
from aligner.store.staleness import read_annotations, survey
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.cluster.helpers import write_corpus
from tests.store.helpers import EDITION, write
from tests.tables.helpers import align


def in_order(source, target, recipe, scorers, corrections=()):
    source, target = mend(corrections, source, target)
    pinned, warnings = anchor(corrections, source, target)
    taken = {index for link in pinned for index in (*link.source, *link.target)}
    beads = [([i], [i]) for i in range(min(len(source), len(target))) if i not in taken]
    alignment = align(source, target, *pinned, *beads)
    return replace(alignment, warnings=tuple(warnings), corrections=tuple(corrections))


def read(text, root):
    try:
        return read_document(gather(text.version, root), text.reading)
    except InputError as error:
        return error


@pytest.fixture(autouse=True)
def redone(monkeypatch):
    """The ids of the pairs that each run has aligned, then the works that it has collated."""
    runs = []

    def align_here(crew, pairs, collations, sizes, store):
        job = crew._job
        runs.append([pair.id for pair in pairs])
        made = survey(pairs, job.root, job.recipe.digest).fingerprints
        for start in range(0, len(pairs), 3):
            batch = pairs[start : start + 3]
            orders = [tasks.Order(pair, made[pair.id], read_annotations(pair)) for pair in batch]
            texts = (text for pair in batch for text in texts_of(pair, job.recipe.reading))
            documents = {text: read(text, job.root) for text in texts}
            store(tasks.align_orders(orders, documents, job.recipe, None))
        for collation in collations:
            runs[-1].append(collation.work)
            digests = [gather(version, job.root).digest for version in collation.versions]
            order = tasks.order_collation(collation, job.recipe, digests)
            texts = texts_of(collation, job.recipe.reading)
            store(tasks.collate_orders([order], {t: read(t, job.root) for t in texts}, None))

    monkeypatch.setattr(driver.Crew, "align", align_here)
    monkeypatch.setattr(tasks, "align_documents", in_order)
    monkeypatch.setattr(importlib.import_module("aligner.api.run"), "resolve", lambda given: given)
    return runs


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", 7)


@pytest.fixture
def out(tmp_path, corpus):
    run(corpus, tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def edition(tmp_path):
    """A folder corpus: three works of two versions, one in chapters."""
    return write(tmp_path / "my edition", EDITION)
