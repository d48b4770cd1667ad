"""An alignment as the API returns it."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Self

from aligner.core.alignment import Alignment
from aligner.core.document import Pair
from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute, join, suffix_of
from aligner.export.folder import OutputFolder
from aligner.export.formats import ANCHORS, FORMATS, check_request, render
from aligner.export.output import check_destination, write_files
from aligner.export.selection import KindFilter, Selection
from aligner.settings.sections import Reading

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from aligner.export.originals import Originals

PAGE = "html"


@dataclass(frozen=True, repr=False, kw_only=True)
class AlignedPair(Alignment):
    pair: Pair = field(compare=False)
    # What was read beside the pair's own files: includes, settings and weights.
    inputs: tuple[str, ...] = field(default=(), compare=False)
    # How its files were read; None if it comes from tables, which do not say where those lie.
    reading: Reading | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls,
        pair: Pair,
        alignment: Alignment,
        inputs: Iterable[str] = (),
        reading: Reading | None = None,
    ) -> Self:
        return cls(
            pair=pair,
            inputs=tuple(inputs),
            reading=reading,
            **{own.name: getattr(alignment, own.name) for own in fields(Alignment)},
        )

    def to_polars(self) -> "pl.DataFrame":
        """A row a link, with the columns of the table `links`."""
        from aligner.tables.rows import link_rows, to_table
        from aligner.tables.schema import schema_of

        return _frame(to_table(link_rows(self.pair.id, self), schema_of("links")))

    @cached_property
    def words(self) -> "pl.DataFrame":
        """A row a word, with the columns of the table `words`."""
        from aligner.tables.words import words_table

        return _frame(words_table({self.pair.id: self}))

    @cached_property
    def sections(self) -> "pl.DataFrame":
        """Which chapter answers to which, with the columns of the table `sections`."""
        from aligner.tables.rows import section_rows, to_table
        from aligner.tables.schema import schema_of

        return _frame(to_table(section_rows(self.pair.id, self), schema_of("sections")))

    def render(
        self,
        format: str,
        file: str,
        min_confidence: float = 0,
        *,
        only: Collection[str] = (),
        without: Collection[str] = (),
    ) -> dict[str, bytes]:
        """The contents of a file of that name and of those that belong beside it, by name."""
        kinds = KindFilter.of(only, without)
        check_format(format, min_confidence, kinds)
        if format != PAGE:
            originals = self._originals() if format == ANCHORS else None
            return render(
                format, Selection(self.pair, self, file, min_confidence, kinds, originals)
            )
        from aligner.report.pages import pair_page

        return {file: pair_page(self, self.pair.id).encode()}

    def write(
        self,
        path: Location,
        format: str | None = None,
        min_confidence: float = 0,
        *,
        only: Collection[str] = (),
        without: Collection[str] = (),
    ) -> None:
        """Write a file, whole or not at all, in the format that its name implies or `format`.

        Of the files that belong beside it, only those of an earlier export are replaced.
        `only` and `without` name kinds of links. For `tei-anchors`, `path` may be a folder.
        """
        folder, file = os.path.split(absolute(path))
        if format == ANCHORS and names_a_folder(path):
            folder, file = absolute(path), self.pair.id + FORMATS[ANCHORS].extension
        format = format or format_of(path)
        contents = self.render(format, file, min_confidence, only=only, without=without)
        spare = [*self.pair.inputs, *self.inputs]
        named = {file: contents.pop(file)} if file in contents else {}
        for name in named:
            check_destination(join(folder, name), spare)
        for name in contents:
            remedy = f"A file of that name belongs beside {file}, so write to another folder."
            check_destination(join(folder, name), spare, remedy)
        if contents:
            with OutputFolder(folder, "export") as beside:
                beside.write(contents)
        write_files(folder, named)

    def _originals(self) -> "Originals":
        from aligner.export.originals import Originals

        if self.reading is None:
            raise UsageError(f'For a run, use aligner.write_export(..., format="{ANCHORS}").')
        return Originals({self.pair: self.reading})

    def _repr_html_(self) -> str:
        from aligner.report.pages import notebook_table

        return notebook_table(self)


def _frame(table: "pa.Table") -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(table)


def names_a_folder(path: Location) -> bool:
    return os.path.isdir(path) or not suffix_of(os.fspath(path))


def check_format(format: str, min_confidence: float, kinds: KindFilter) -> None:
    if format != PAGE:
        check_request(format, min_confidence)
    elif min_confidence or kinds:
        option = "minimum confidence" if min_confidence else "kinds: it has its own filters"
        raise UsageError(f"A page shows every link. Leave out the {option}.")


def format_of(path: Location) -> str:
    name = os.path.basename(path).lower()
    extensions = {form.extension: key for key, form in FORMATS.items()}
    for extension, key in (extensions | {".html": PAGE, ".txt": "tsv"}).items():
        if name.endswith(extension):
            return key
    if "." not in name:
        return "tsv"
    raise UsageError(
        f"The name {path} implies no format. Choose from {', '.join(FORMATS)}, {PAGE}."
    )
