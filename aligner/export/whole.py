"""A whole corpus in one file, written a batch of units at a time."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pyarrow.parquet as pq

from aligner.core.alignment import Link
from aligner.core.errors import UsageError
from aligner.core.locations import absolute, folder_of, is_uri, name_of
from aligner.export.cleaning import UNKNOWN_LANGUAGE, Cleaner, Unit
from aligner.export.folder import OutputFolder
from aligner.export.selection import EVERY_KIND, KindFilter, plain
from aligner.export.tmx import corpus_tmx
from aligner.tables.rows import to_table
from aligner.tables.schema import SIDES, UNITS
from aligner.tables.tables import Tables

_LINKS_AT_ONCE = 50_000

Batches = Iterable[Sequence[Unit]]
# Of the source and the target.
Languages = Collection[tuple[str, str]]


class Export(list[str]):
    """The files' paths. For one clean corpus also its `units`, and by rule those `dropped`."""

    def __init__(
        self, paths: Iterable[str], units: int | None = None, dropped: Mapping[str, int] = {}
    ) -> None:
        super().__init__(paths)
        self.units, self.dropped = units, dict(dropped)


def write_whole(
    tables: Tables,
    to: str,
    format: str,
    cleaner: Cleaner,
    inputs: Collection[str],
    advance: Callable[[int], None],
    kinds: KindFilter = EVERY_KIND,
) -> Export:
    """`inputs` is as for `OutputFolder`. `advance` hears how many pairs are done."""
    location, units, unwanted = absolute(to), 0, 0
    if os.path.isdir(location) or to.endswith("/"):
        raise UsageError(f"{location} is a folder. Name a file in it.")

    def batches() -> Iterator[list[Unit]]:
        nonlocal units, unwanted
        done = 0
        for batch in tables.batches(_LINKS_AT_ONCE):
            pairs = _with_languages(batch).collect()
            links = batch.links.join(pairs.lazy(), "pair", maintain_order="left")
            if kinds:
                wanted = list(_wanted(links, kinds))
                links = links.collect().filter(wanted).lazy()
                unwanted += wanted.count(False)
            for some in links.select(Unit._fields).collect().iter_slices(_LINKS_AT_ONCE):
                kept = cleaner.clean(map(Unit._make, some.iter_rows()))
                units += len(kept)
                yield kept
            advance(done := done + len(pairs))

    languages = sorted(_with_languages(tables).drop("pair").unique().collect().rows())
    names = [name_of(location)]
    if format == "parallel":
        names = [name for both in languages for name in _parallel_names(names[0], both)]
    with (
        closing(cleaner),
        OutputFolder(folder_of(location), "export", inputs) as folder,
        _staging(folder.location) as staging,
    ):
        _WRITERS[format](staging / name_of(location), batches(), languages)
        paths = folder.move_in({name: staging / name for name in names})
    return Export(paths, units, ({"kind": unwanted} if kinds else {}) | cleaner.dropped)


def _wanted(links: pl.LazyFrame, kinds: KindFilter) -> Iterator[bool]:
    columns = links.select("pair", "role", "source_text", "target_text", *Link._fields).collect()
    for pair, rows in groupby(columns.iter_rows(), itemgetter(0)):
        own = [(Link._make(row[4:]), row[1], row[2:4]) for row in rows]
        kinds.check(pair, (link for link, _, _ in own))
        yield from starmap(kinds.wants, own)


def _with_languages(tables: Tables) -> pl.LazyFrame:
    languages = pl.col(f"{side}_lang" for side in SIDES).fill_null(UNKNOWN_LANGUAGE)
    return tables.aligned.select("pair", languages)


@contextmanager
def _staging(folder: str) -> Iterator[Path]:
    """On the same disk if there is one, so that a rename puts a file in place."""
    try:
        if not is_uri(folder):
            os.makedirs(folder, exist_ok=True)
        with TemporaryDirectory(prefix=".aligner-", dir=None if is_uri(folder) else folder) as path:
            yield Path(path)
    except (OSError, sqlite3.Error) as error:
        raise UsageError(
            f"The export to {folder} cannot be written ({getattr(error, 'strerror', 0) or error}). "
            "Check the permissions and free space there and in the temporary folder."
        ) from None


def _write_tmx(path: Path, batches: Batches, languages: Languages) -> None:
    with path.open("wb") as file:
        file.writelines(corpus_tmx(batches, {source for source, _ in languages}))


def _write_parquet(path: Path, batches: Batches, _: Languages) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, UNITS, compression="zstd") as writer:
        for units in filter(None, batches):
            writer.write_table(to_table(list(map(tuple, units)), UNITS))


def _write_parallel(path: Path, batches: Batches, languages: Languages) -> None:
    files = {
        both: [path.with_name(n) for n in _parallel_names(path.name, both)] for both in languages
    }
    for file in (file for both in files.values() for file in both):
        file.touch()
    for units in batches:
        texts = defaultdict(list)
        for unit in units:
            texts[unit.source_lang, unit.target_lang].append((unit.source_text, unit.target_text))
        for both, own in texts.items():
            # A corpus may have more language pairs than a process may have open files.
            for file, lines in zip(files[both], zip(*own, strict=True), strict=True):
                with file.open("ab") as stream:
                    stream.write("".join(f"{plain(line)}\n" for line in lines).encode())


def _parallel_names(name: str, languages: tuple[str, str]) -> list[str]:
    """As in OPUS: `corpus.de-en.de` and `corpus.de-en.en`. An ending `.txt` stays last."""
    stem = name.removesuffix(".txt")
    source, target = (language.replace("-", "_") for language in languages)
    sides = SIDES if source == target else (source, target)
    return [f"{stem}.{source}-{target}.{side}{name[len(stem) :]}" for side in sides]


_WRITERS: dict[str, Callable[[Path, Batches, Languages], None]] = {
    "tmx": _write_tmx,
    "parquet": _write_parquet,
    "parallel": _write_parallel,
}
