"""Align one pair, in this process."""

import logging
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Unpack

import msgspec

from aligner.api.aligned import AlignedPair
from aligner.core.document import Document, Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import Location, absolute, below, folder_of
from aligner.corpus.annotations import files_beside
from aligner.corpus.chapters import check_one_text
from aligner.corpus.versions import version_at
from aligner.corrections.file import Log, read_log
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import models_of, resolve
from aligner.scorers.cache.packs import cache_location
from aligner.scorers.llm.spending import llm_bill
from aligner.scorers.local import LocalScorers
from aligner.settings.keywords import PairKeywords
from aligner.settings.loading import load_settings
from aligner.settings.sections import Model, Reading, Runtime
from aligner.text.bundle import Bundle, gather
from aligner.text.documents import from_sentences, read_document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Text:
    """Running text in memory, to be split into sentences. A plain string is always a path."""

    content: str


Side = Location | Text | Iterable[str | None] | Iterable[os.PathLike[str]]


def align(
    source: Side,
    target: Side,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    corrections: Location | Iterable[Location] | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Unpack[PairKeywords],
) -> AlignedPair:
    """Align two texts. The model stays loaded for the next call.

    A side is a path, a list of `Path`s that make up one text, a list of sentences, or a `Text`.
    Corrections beside the texts apply, with those in the files `corrections`.
    `progress` hears how many sentences the model has done, and of how many. The settings are those
    of the command, as in `preset="fast"` or `config="settings.toml"`.
    """
    chosen = load_settings(settings)
    reading = chosen.recipe.reading
    source_version, source_document, inputs = _read(source, "source", source_lang, reading)
    target_version, target_document, further = _read(target, "target", target_lang, reading)
    named = filter(None, [settings.get("config"), chosen.recipe.decoding.weights])
    inputs += [*further, *map(absolute, named)]
    given = [corrections] if isinstance(corrections, str | os.PathLike) else corrections or ()
    pair = files_beside(source_version, target_version, [absolute(one) for one in given if one])
    edits, warnings = _corrections(pair)

    recipe = resolve(chosen.recipe)
    runtime = msgspec.structs.replace(chosen.runtime, cache=cache_location(chosen.runtime))
    if chosen.encoder is None:
        scorers = _scorers(runtime, tuple(models_of(recipe)))
    else:
        scorers = LocalScorers(runtime, chosen.encoder)
    scorers.progress = progress or (lambda done, total: None)
    before = scorers.usage
    try:
        alignment = align_documents(source_document, target_document, recipe, scorers, edits)
    finally:
        if bill := llm_bill(scorers.usage - before):
            log.warning(bill)

    warnings = tuple(map(pair.without_folders, warnings))
    alignment = replace(alignment, warnings=(*alignment.warnings, *warnings))
    return AlignedPair.of(pair, alignment, inputs, reading)


@lru_cache(maxsize=1)
def _scorers(runtime: Runtime, models: tuple[Model, ...]) -> LocalScorers:
    """The models are in the key so that those of an earlier call are let go."""
    return LocalScorers(runtime)


def _read(
    side: Side, name: str, language: str | None, reading: Reading
) -> tuple[Version, Document, list[str]]:
    """With the files that the side includes."""
    if isinstance(side, Text):
        bundle = Bundle.of_text(side.content, name, language)
        return Version(name, (), language), read_document(bundle, reading), []
    items: list[Any] = [side] if isinstance(side, str | os.PathLike) else _items(side, name)
    if isinstance(side, str) or (items and all(isinstance(item, os.PathLike) for item in items)):
        version, bundle = _gather(items, language, reading)
        included = [below(folder_of(f.location), path) for f in bundle.files for path in f.includes]
        return version, read_document(bundle, reading), included
    # An empty cell is None in polars, and NaN in pandas.
    items = [
        "" if item is None or (isinstance(item, float) and math.isnan(item)) else item
        for item in items
    ]
    if not all(isinstance(item, str) for item in items):
        raise UsageError(f"The {name} must be a list of strings alone, or of Paths alone.")
    if items and all(map(os.path.isfile, items)):
        raise UsageError(
            f"The {name} is a list of strings, which are sentences, but each names a file. "
            "For files, give pathlib.Path objects."
        )
    return Version(name, (), language), from_sentences(items, name, language), []


def _items(side: Any, name: str) -> list[Any]:
    if not isinstance(side, Iterable):
        raise UsageError(f"The {name} must be a path, a list or a Text, not {type(side).__name__}.")
    return list(side)


def _gather(
    paths: list[Location], language: str | None, reading: Reading
) -> tuple[Version, Bundle]:
    try:
        parts = [version_at(path, language) for path in paths]
        for path, part in zip(paths, parts, strict=True):
            if "|" not in os.fspath(path):
                check_one_text(part, reading)
        files = tuple(file for part in parts for file in part.files)
        version = Version(parts[0].name, files, parts[0].language)
        return version, gather(version)
    except (InputError, UsageError) as error:
        refusal = UsageError(str(error))
        if isinstance(paths[0], str) and " " in paths[0] and not os.path.exists(paths[0]):
            refusal.add_note("A string is a path. For text, give aligner.Text(...) or a list.")
        raise refusal from None


def _corrections(pair: Pair) -> Log:
    try:
        return read_log(pair.corrections)
    except InputError as error:
        raise UsageError(str(error)) from None
