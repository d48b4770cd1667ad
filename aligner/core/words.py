"""The words of one side of an alignment, as columns: a book has hundreds of thousands."""

from dataclasses import dataclass, fields

import numpy as np

from aligner.core.encodings import Array


@dataclass(frozen=True, eq=False)
class Words:
    """A row a word, in the order of the text, those of unmatched sentences too."""

    # int32 offsets into the document's text.
    start: Array
    end: Array
    # float32, from 0 (the other side says the same) to 1 (it has nothing of the kind).
    difference: Array
    # Whether the synopsis marks it.
    marked: Array
    # Word `i` has the other side's words `partners[offsets[i] : offsets[i + 1]]`. Both are int32.
    offsets: Array
    partners: Array

    def __len__(self) -> int:
        return len(self.start)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and all(
            np.array_equal(getattr(self, column.name), getattr(other, column.name))
            for column in fields(self)
        )
