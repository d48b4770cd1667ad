import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from aligner.scorers.cache.packs import Cache
from aligner.scorers.cache.pruning import prune_cache


def entries(seed, count=50):
    rng = random.Random(seed)
    return {rng.randbytes(16): rng.randbytes(rng.randrange(200)) for _ in range(count)}


def holds(location, some):
    return Cache(location, "model").get(list(some)) == list(some.values())


def test_many_writers_and_readers(tmp_path):
    def work(writer):
        for step in range(15):
            Cache(tmp_path, "model").put(entries(hash((writer, step))))
            Cache(tmp_path, "model").get([bytes(16)])

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(work, range(6)))
    assert all(holds(tmp_path, entries(hash((w, s)))) for w in range(6) for s in range(15))
    assert len(list(tmp_path.glob("indexes/*/*"))) <= 33
    assert Cache(tmp_path, "other").get(list(entries(hash((0, 0))))) == [None] * 50


def test_an_open_cache_comes_to_see_other_writers(tmp_path):
    reader, some = Cache(tmp_path, "model"), entries(0)
    assert reader.get(list(some)) == [None] * 50
    Cache(tmp_path, "model").put(some)
    while reader.get(list(some)) != list(some.values()):
        time.sleep(0.01)


def test_overhead(tmp_path):
    some = entries(0, 1000)
    Cache(tmp_path, "model").put(some)
    stored = sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file())
    assert stored - sum(map(len, some.values())) == 32 * 1000


@pytest.mark.parametrize("kind", ["packs", "indexes"])
@pytest.mark.parametrize("seed", range(12))
def test_damage_gives_misses_and_is_mended(tmp_path, kind, seed):
    rng, some = random.Random(seed), entries(seed)
    Cache(tmp_path, "model").put(some)
    (path,) = tmp_path.glob(f"{kind}/*/*")
    data = bytearray(path.read_bytes())
    for _ in range(60):
        data[rng.randrange(len(data))] = rng.randrange(256)
    path.write_bytes([data, data[: len(data) // 3], b""][seed % 3])
    cache = Cache(tmp_path, "model")
    found = dict(zip(some, cache.get(list(some)), strict=True))
    missed = {key: some[key] for key in some if found[key] is None}
    assert missed and all(found[key] == some[key] for key in some.keys() - missed.keys())
    cache.put(missed)
    assert holds(tmp_path, some)


def test_a_cache_that_cannot_be_written_only_warns(tmp_path, caplog):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file", "model")
    cache.put(entries(0))
    cache.put(entries(1))
    assert cache.get(list(entries(0))) == [None] * 50
    assert caplog.text.count("cannot be written") == 1


def test_pruning_spares_what_is_young_or_leased(tmp_path):
    packs = []
    for seed in range(4):
        cache = Cache(tmp_path, "model")
        cache.put(entries(seed))
        packs += cache.used_packs
    prune_cache(str(tmp_path), "/another/output", [packs[0]], cutoff=0)
    for pack in packs[:3]:
        os.utime(tmp_path / "packs" / pack, (1, 1))
    prune_cache(str(tmp_path), "/this/output", [packs[1]], cutoff=2)
    assert [holds(tmp_path, entries(seed)) for seed in range(4)] == [True, True, False, True]
    assert sum(path.stat().st_size for path in tmp_path.glob("indexes/*/*")) == 32 * 150
