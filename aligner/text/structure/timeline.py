"""What holds at each place of a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any


class Timeline:
    """Each value holds from its offset to the next one. Offsets are added in their order."""

    def __init__(self) -> None:
        self.offsets: list[int] = [0]
        self.values: list[Any] = [None]

    def add(self, offset: int, value: Any) -> None:
        if offset <= self.offsets[-1]:
            self.values[-1] = value
        elif value != self.values[-1]:
            self.offsets.append(offset)
            self.values.append(value)

    def at(self, offset: int) -> Any:
        return self.values[bisect_right(self.offsets, offset) - 1]

    def is_unset(self, start: int, end: int) -> bool:
        after = bisect_right(self.offsets, start)
        return not self.values[after - 1] and bisect_left(self.offsets, end) <= after

    def nearest(self, offset: int, *, ahead: bool) -> Iterator[tuple[int, Any]]:
        """The first value that is set after this offset, or the last before it, with its offset."""
        after = bisect_right(self.offsets, offset)
        for index in (after, after + 1) if ahead else (after - 1, after - 2):
            if 0 <= index < len(self.values) and self.values[index]:
                yield self.offsets[index], self.values[index]

    def spans(self, start: int, end: int) -> Iterator[tuple[int, int, Any]]:
        """The stretches between these offsets, each with its value."""
        first, last = bisect_right(self.offsets, start), bisect_left(self.offsets, end)
        edges = self.offsets[first:last]
        values = self.values[first - 1 : max(first, last)]
        return zip([start, *edges], [*edges, end], values, strict=True)
