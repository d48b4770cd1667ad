"""Delete old packs from a cache that several outputs may share.

Each output leases the packs behind its current result, and renews the lease with every run.
Scores are never deleted: they take a few bytes each, and an LLM's were paid for.
"""

import hashlib
import re
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import numpy as np

from aligner.core import files
from aligner.core.locations import join
from aligner.scorers.cache.packs import merge_indexes

_LEASE_SECONDS = 365 * 86400
_PACK = re.compile(r"([0-9a-f]{16})/(?:([0-9a-f]{16})|\..*\.tmp)")


def prune_cache(cache: str, output: str, used_packs: Collection[str], cutoff: float) -> None:
    """Lease the used packs, and delete those from before `cutoff` that nobody leases."""
    packs = files.list_files(join(cache, "packs"))
    if not packs:
        return
    lease = join(cache, "leases", hashlib.sha256(output.encode()).hexdigest()[:16])
    files.write_file(lease, "\n".join(used_packs).encode())
    old = {name for name, entry in packs.items() if entry.modified < cutoff} - set(used_packs)
    if old:
        old -= _leased(cache)
    deleted: defaultdict[str, list[int]] = defaultdict(list)
    for name in packs:
        if found := _PACK.fullmatch(name):
            numbers = deleted[found[1]]
            pack = join(cache, "packs", name)
            if name in old and not (found[2] and _holds_scores(pack)):
                files.delete_file(pack)
                numbers += [int(found[2], 16)] if found[2] else []
    for folder, numbers in deleted.items():
        merge_indexes(join(cache, "indexes", folder), numbers)


def _holds_scores(pack: str) -> bool:
    """By content, since a folder's name is a digest: vectors are not all float32 from 0 to 1."""
    with suppress(FileNotFoundError):
        (start,) = files.read_ranges(pack, [(0, 4096)])
        numbers = np.frombuffer(start, "<f4", len(start) // 4)
        return bool(len(numbers) and ((numbers >= 0) & (numbers <= 1)).all())
    return False


def _leased(cache: str) -> set[str]:
    leased: set[str] = set()
    for name, entry in files.list_files(join(cache, "leases")).items():
        if entry.modified > time.time() - _LEASE_SECONDS:
            lease = files.read_file(join(cache, "leases", name))
            leased.update(lease.decode(errors="replace").split())
    return leased
