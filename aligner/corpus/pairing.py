"""Which versions of a work are paired, and what pairs and versions are called."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, pairwise

from aligner.core.document import Cell, Pair, Version
from aligner.core.errors import UsageError
from aligner.settings.sections import Pairing


def pair_id(*names: str) -> str:
    return re.sub(r"[/\\\0-\x1f]|^\.", "_", "--".join(names))


def couples(
    versions: list[Version], pairing: Pairing, work: str
) -> Iterable[tuple[Version, Version]]:
    if pairing.pairing == "sequence":
        return pairwise(versions)
    if pairing.pairing == "all":
        return combinations(versions, 2)
    base = versions[0] if pairing.base is None else _base(versions, pairing.base, work)
    return [(base, version) for version in versions if version is not base]


def _base(versions: list[Version], wanted: str, work: str) -> Version:
    exact = [v for v in versions if v.name in (wanted, os.path.splitext(wanted)[0])]
    found = exact or [version for version in versions if wanted in version.name]
    if len(found) != 1:
        raise UsageError(
            f"The base {wanted!r} fits {len(found)} versions in {work}, and must fit "
            f"one of: {', '.join(version.name for version in versions)}."
        )
    return found[0]


def with_one_name_a_version(pairs: list[Pair]) -> list[Pair]:
    """Within a work, the same text has the name that came first, and others another."""
    names: dict[tuple[str, tuple[str, ...], Cell | None], str] = {}
    uses: Counter[tuple[str, str]] = Counter()

    def named(work: str, version: Version) -> Version:
        key = work, version.files, version.cell
        if (name := names.get(key)) is None:
            uses[work, version.name] += 1
            use = uses[work, version.name]
            name = names[key] = version.name + (f" ({use})" if use > 1 else "")
        return version if name == version.name else replace(version, name=name)

    for number, pair in enumerate(pairs):
        source, target = named(pair.work, pair.source), named(pair.work, pair.target)
        if source is not pair.source or target is not pair.target:
            pairs[number] = replace(pair, source=source, target=target)
    return pairs
