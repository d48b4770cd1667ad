"""Disjoint sets. SciPy has them, but importing it takes longer than aligning a letter."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

Member = TypeVar("Member", bound=Hashable)


class Groups(Generic[Member]):
    """Everything starts alone."""

    def __init__(self) -> None:
        self._groups: dict[Member, list[Member]] = {}

    def of(self, member: Member) -> list[Member]:
        """The members of its group. The first one stands for them all."""
        return self._groups.setdefault(member, [member])

    def __iter__(self) -> Iterator[list[Member]]:
        return (group for member, group in self._groups.items() if group[0] == member)

    def join(self, members: Iterable[Member]) -> None:
        groups = {group[0]: group for group in map(self.of, members)}
        largest = max(groups.values(), key=len)
        for group in groups.values():
            if group is not largest:
                largest += group
                self._groups.update(dict.fromkeys(group, largest))
