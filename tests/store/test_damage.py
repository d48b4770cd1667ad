"""Stored files that are lost or changed."""

import random
import shutil

import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.core.errors import AlignerError
from aligner.store.output import Store
from tests.cluster.helpers import assert_same_tables
from tests.store.helpers import assert_globs_read


def test_a_lost_or_cut_file_is_made_again(tmp_path, corpus, out, redone):
    whole = shutil.copytree(out, tmp_path / "whole")
    first, second, _ = sorted(out.glob("parts/links/*"))
    first.unlink()
    second.write_bytes(b"PAR1")
    run(corpus, out)
    assert len(redone[-1]) == 6
    assert_same_tables(out, whole)


def flip(path, rng):
    data = bytearray(path.read_bytes())
    data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    path.write_bytes(data)


@pytest.mark.parametrize("table", ["pairs", "sentences", "links"])
def test_a_flipped_bit_is_named_and_mended(tmp_path, corpus, out, redone, capsys, table):
    whole = shutil.copytree(out, tmp_path / "whole")
    victim = min(out.glob(f"parts/{table}/*"))
    flip(victim, random.Random(table))
    assert main(["report", str(out), "--to", str(tmp_path / "site")]) == 1
    assert f"{victim} is damaged" in capsys.readouterr().err
    assert run(corpus, out).changed == redone[-1] == ["p0", "p1", "p2"]
    assert_same_tables(out, whole)
    assert_globs_read(out)


def test_no_flipped_bit_reads_as_other_data(out):
    rng, victims = random.Random(0), [min(out.glob("parts/links/*")), min(out.glob("parts/*.json"))]
    for victim in victims * 150:
        sound = victim.read_bytes()
        flip(victim, rng)
        with pytest.raises(AlignerError, match=victim.name):
            Store(out).read_part("links", victim.stem)
        victim.write_bytes(sound)


def test_a_damaged_part_of_an_earlier_run_is_not_taken_back(corpus, out, redone):
    victim = min(out.glob("parts/links/*"))
    run(corpus, out, preset="paper")
    flip(victim, random.Random(0))
    run(corpus, out)
    assert redone[-1] == ["p0", "p1", "p2"] and len(read_results(out).links.collect()) == 35


@pytest.mark.parametrize("links", [True, False])
def test_a_damaged_record_is_named_and_costs_no_pair(tmp_path, corpus, out, redone, links):
    out = shutil.copytree(out, tmp_path / "copy", symlinks=links)
    record = out / "current/run.json"
    record.write_bytes(record.read_bytes().replace(b"digest", b"dig\xe9st"))
    with pytest.raises(AlignerError, match=r"run\.json is damaged"):
        run(corpus, out)
    record.unlink()
    assert run(corpus, out).pairs == 7 and len(redone) == 1
    assert_globs_read(out)
