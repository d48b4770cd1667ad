"""Works and passages are found anew by each run. They keep their names, which people cite."""

from collections import Counter
from collections.abc import Iterable, Mapping


def lasting_names(
    claims: Counter[tuple[str, int]], offers: Mapping[int, Iterable[str]]
) -> dict[int, str]:
    """A name for each number: the old one to which it has most claims, or its first free offer."""
    names: dict[int, str] = {}
    taken: set[str] = set()

    def give(number: int, wanted: Iterable[str]) -> None:
        # Names become files, and many file systems ignore letter case.
        free = (name for name in wanted if name.casefold() not in taken)
        if number not in names and (name := next(free, None)):
            names[number] = name
            taken.add(name.casefold())

    for (name, number), _ in claims.most_common():
        give(number, [name])
    for number, own in offers.items():
        give(number, own)
    return names
