"""An alignment as the API returns it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Self

from aligner.core.alignment import Alignment
from aligner.core.document import Pair
from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute, join
from aligner.export.folder import OutputFolder
from aligner.export.formats import FORMATS, check_request, render
from aligner.export.output import check_destination, write_files

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

PAGE = "html"


@dataclass(frozen=True, repr=False, kw_only=True)
class AlignedPair(Alignment):
    pair: Pair = field(compare=False)
    # What was read beside the pair's own files: includes, settings and weights.
    inputs: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, pair: Pair, alignment: Alignment, inputs: Iterable[str] = ()) -> Self:
        return cls(
            pair=pair,
            inputs=tuple(inputs),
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

    def render(self, format: str, file: str, min_confidence: float = 0) -> dict[str, bytes]:
        """The contents of a file of that name and of those that belong beside it, by name."""
        check_format(format, min_confidence)
        if format != PAGE:
            return render(format, self.pair, self, file, min_confidence)
        from aligner.report.pages import pair_page

        return {file: pair_page(self, self.pair.id).encode()}

    def write(self, path: Location, format: str | None = None, min_confidence: float = 0) -> None:
        """Write a file, whole or not at all, in the format that its name implies or `format`.

        Of the files that belong beside it, only those of an earlier export are replaced.
        """
        folder, file = os.path.split(absolute(path))
        contents = self.render(format or format_of(path), file, min_confidence)
        for name in contents:
            check_destination(join(folder, name), [*self.pair.inputs, *self.inputs])
        named = {file: contents.pop(file)} if file in contents else {}
        if contents:
            with OutputFolder(folder, "export") as beside:
                beside.write(contents)
        write_files(folder, named)

    def _repr_html_(self) -> str:
        from aligner.report.pages import notebook_table

        return notebook_table(self)


def _frame(table: "pa.Table") -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(table)


def check_format(format: str, min_confidence: float) -> None:
    if format != PAGE:
        check_request(format, min_confidence)
    elif min_confidence:
        raise UsageError("A page shows every link. Leave out the minimum confidence.")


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
