"""Find where a sentence or a passage stands in the edition."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import polars as pl

from aligner.api.results import Results, opened
from aligner.core.document import Document
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import Location
from aligner.discovery.depth import is_shallow
from aligner.discovery.finding.judge import Judge
from aligner.discovery.finding.linked import with_linked
from aligner.discovery.finding.search import Place, Search
from aligner.discovery.finding.shelf import Shelf, computed_index, encoded_anew, stored_index
from aligner.discovery.finding.verbatim import wording
from aligner.discovery.vectors import sentence_vectors
from aligner.pipeline.resolve import resolve
from aligner.scorers.cache.packs import cache_location
from aligner.scorers.local import LocalScorers
from aligner.scorers.registry import pinned
from aligner.settings.loading import load_settings
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Reading, Runtime
from aligner.tables.witnesses import witnesses
from aligner.text.bundle import Bundle
from aligner.text.documents import read_document
from aligner.text.fold import fold

MAX_SENTENCES = 100

_PLACES = pl.Schema(
    {"document": pl.String, "work": pl.String, "lang": pl.String, "date": pl.String}
    | {"ref": pl.String, "last_ref": pl.String, "first": pl.Int32, "last": pl.Int32}
    | {"match": pl.String, "score": pl.Float64, "text": pl.String}
)


def find(
    results: Results | Location,
    text: str,
    *,
    limit: int = 20,
    progress: Callable[[int, int], None] | None = None,
    cache: Location | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> pl.DataFrame:
    """A row for each place that has this text or a version of it, the best first.

    The model and the run's sentences stay loaded for the next call. `progress` hears how many
    sentences are indexed, and of how many, where the run has stored no index.
    """
    if limit < 1:
        raise UsageError(f"The limit must be at least 1, not {limit}.")
    passage, results = _sentences(text), opened(results)
    runtime = load_settings({"cache": cache, "device": device, "precision": precision}).runtime
    scorers = _scorers(msgspec.structs.replace(runtime, cache=cache_location(runtime)))
    edition = _edition(results, scorers, progress or (lambda done, total: None))
    return edition.find(passage, limit)


class _Edition:
    def __init__(
        self, results: Results, scorers: LocalScorers, progress: Callable[[int, int], None]
    ) -> None:
        self.key = results.location, results.run.id, scorers
        self._results, self._scorers = results, scorers
        self._witnesses = witnesses(results)
        recipe = msgspec.convert(results.run.recipe, Recipe)
        # Only the default decoder's models give the vectors of an index, and only with today's
        # method can a new text's vectors be compared with them.
        serves = recipe.decoding.decoder == "fitted" and not is_shallow(recipe.model)
        serves &= recipe.digest in results.run.signature
        self._model = (recipe if serves else resolve(Recipe())).model
        self._judge = pinned(Model())
        if not results.files.get("index"):
            index = computed_index(results, self._witnesses, self._model, scorers, progress)
        elif serves:
            index = stored_index(results)
        else:
            index = encoded_anew(stored_index(results), self._model, scorers)
        self._shelf = Shelf(index)

    def find(self, passage: Sequence[str], limit: int) -> pl.DataFrame:
        # Past the cache, which would gain two files with each question.
        vectors = sentence_vectors(passage, self._scorers.load(self._model).encode(passage))
        judge = Judge(self._scorers.load(self._judge))
        places = Search(self._shelf, passage, judge).places(vectors, limit)[:limit]
        places = with_linked(places, self._results, self._witnesses, self._shelf)[:limit]
        return pl.DataFrame(list(map(self._row, places)), _PLACES, orient="row")

    def _row(self, place: Place) -> tuple[Any, ...]:
        witness = self._witnesses[self._shelf.document_at(place.stretch.first)]
        first, last = map(self._shelf.documents[witness.name].index, place.stretch)
        refs = self._shelf.citations(witness.name)
        *others, final = self._shelf.texts(place.stretch)
        text = "".join(text + Document.space_after(text) for text in others if text) + final
        about = witness.name, witness.work, witness.language, witness.date
        return (
            *about,
            refs[first],
            refs[last],
            first,
            last,
            place.match,
            round(place.score, 3),
            text,
        )


_loaded: list[_Edition] = []


def _edition(
    results: Results, scorers: LocalScorers, progress: Callable[[int, int], None]
) -> _Edition:
    if not _loaded or _loaded[0].key != (results.location, results.run.id, scorers):
        _loaded.clear()
        _loaded.append(_Edition(results, scorers, progress))
    return _loaded[0]


@lru_cache(maxsize=1)
def _scorers(runtime: Runtime) -> LocalScorers:
    return LocalScorers(runtime)


def _sentences(text: str) -> list[str]:
    if not isinstance(text, str) or not wording(text).strip():
        raise UsageError("There is nothing to find. Give a sentence, a passage or a few words.")
    try:
        document = read_document(Bundle.of_text(text, "The text to find"), Reading())
    except InputError as error:
        raise UsageError(str(error)) from None
    if len(document) > MAX_SENTENCES:
        raise UsageError(
            f"The text has {len(document):,} sentences, above the limit of {MAX_SENTENCES}. "
            "Give a part of it, or add it to the corpus and use `aligner run --reuse`."
        )
    return [fold(sentence) for sentence in document.texts if wording(sentence).strip()]
