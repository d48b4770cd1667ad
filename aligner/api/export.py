"""Write the results of a run in another tool's format."""

import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

import msgspec

from aligner.api.results import Results, opened
from aligner.core.errors import AlignerError, InputError, UsageError
from aligner.core.locations import Location
from aligner.export.cleaning import Cleaner
from aligner.export.folder import ForeignFileError, OutputFolder
from aligner.export.formats import ANCHORS, FORMATS, check_request, render
from aligner.export.selection import KindFilter, Selection
from aligner.export.whole import Export, write_whole
from aligner.settings.sections import Reading
from aligner.store.origin import corpus_location

if TYPE_CHECKING:
    from aligner.export.originals import Originals


def write_export(
    results: Results | Location,
    to: Location,
    *,
    format: str,
    min_confidence: float = 0,
    one_file: bool = False,
    keep: Collection[str] = (),
    only: Collection[str] = (),
    without: Collection[str] = (),
    corpus: Location | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Export:
    """Write each aligned pair as `ID.EXT` in the folder `to`, and return the files' paths.

    A pair that the format cannot hold, or whose file would replace one that no export wrote,
    raises an error once the others are written.

    With `one_file`, and for Parquet, `to` names one file for the whole corpus. That is cleaned by
    all rules but those in `keep`.

    `only` and `without` name kinds of links. `corpus` says where the edition's files are, if they
    have moved since the run; only `tei-anchors` reads them.
    """
    one_file = one_file or format == "parquet"
    check_request(format, min_confidence, one_file, keep)
    if corpus is not None and format != ANCHORS:
        raise UsageError(f"Only {ANCHORS} reads the corpus. Leave out --corpus.")
    kinds = KindFilter.of(only, without)
    results, written, problems = opened(results), [], []

    def advance(done: int) -> None:
        if progress:
            progress(done, results.run.with_links)

    if one_file:
        cleaner = Cleaner(min_confidence, keep)
        inputs = results.run.inputs
        return write_whole(results, os.fspath(to), format, cleaner, inputs, advance, kinds)
    originals = _originals(results, corpus) if format == ANCHORS else None
    with OutputFolder(to, "export", results.run.inputs) as folder:
        if originals:
            originals.check_spared(folder.location)
        alignments = results.alignments(wording=format == "pharaoh")
        for done, (pair, alignment) in enumerate(alignments, 1):
            name = pair.id + FORMATS[format].extension
            try:
                selection = Selection(pair, alignment, name, min_confidence, kinds, originals)
                written += folder.write(render(format, selection))
            except (InputError, ForeignFileError) as error:
                problems.append(str(error))
            advance(done)
    if problems:
        raise AlignerError("\n".join([*problems, f"The other pairs are in {folder.location}."]))
    return Export(dict.fromkeys(written))


def _originals(results: Results, corpus: Location | None) -> "Originals":
    """The run's pairs as the corpus lists them today, each with the way it was read."""
    from aligner.corpus.gold_units import reading_for, with_gold_unit
    from aligner.corpus.listing import read_listing
    from aligner.export.originals import Originals

    origin = results.run.origin
    remedy = f"The format {ANCHORS} needs the edition's files: name their corpus with --corpus."
    if corpus is None:
        if origin is None:
            raise UsageError(f"{results.location} does not record its corpus. {remedy}")
        corpus = corpus_location(origin, results.location)
    try:
        listing = read_listing(corpus, origin.pairing if origin else None)
        if listing.to_discover:
            found = results.pairs.select("work", "source_version", "target_version").collect()
            listing = listing.paired(found.iter_rows())
        listing.required()
    except UsageError as error:
        raise UsageError(f"{error} {remedy}") from None
    reading = msgspec.convert(results.run.recipe["reading"], Reading)
    aligned = set(results.aligned.select("pair").collect()["pair"])
    readings = {
        pair: reading_for(with_gold_unit(pair, reading, listing.root), reading)
        for pair in listing.pairs
        if pair.id in aligned
    }
    if aligned.isdisjoint(pair.id for pair in listing.pairs):
        raise UsageError(f"{listing.location} lists none of the run's pairs. {remedy}")
    return Originals(readings, listing.root)
