import shutil
from pathlib import Path

import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.core.errors import InputError
from aligner.corrections.file import format_lines, parse_file
from tests.corrections.helpers import decision
from tests.report.helpers import walk
from tests.store.helpers import links_of

FORMAT_1 = (Path(__file__).parent / "format-1.corrections.json").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_format_1_opens_however_an_editor_saved_it(encoding, newline):
    data = FORMAT_1.replace("\n", newline).encode(encoding)
    alignment = walk(corrections=parse_file(data, "walk.corrections.json").corrections)
    assert [link[:2] for link in alignment.links if link.corrected] == [((1,), (6,)), ((), (4,))]
    assert not alignment.warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FORMAT_1.replace('"format": 1', '"format": 3, "new": 0'), "Upgrade aligner"),
        (FORMAT_1.replace('"source": [],', '"source": []'), "line 22"),
        (FORMAT_1.replace('"source": [],', "\n<<<<<<< HEAD\n"), "merge conflict"),
        (FORMAT_1.replace('"source": [],', '"sorce": [],'), "sorce"),
        (FORMAT_1.replace("We eat bread.", " "), r"corrections\[0\].target\[0\].text"),
        ('{"format": 1, "corrections": [{}]}', "needs a source or a target"),
        ('{"corrections": []}', "format"),
        ('{"x": ' + "[" * 100_000, "not a corrections file"),
        ("", "not a corrections file"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_file_is_named_with_the_cause(text, cause):
    with pytest.raises(InputError, match=rf"walk\.corrections\.json.*{cause}"):
        parse_file(text.encode(), "walk.corrections.json")


def test_both_sides_of_a_merge_are_read_or_the_file_is_refused():
    line = next(line for line in FORMAT_1.splitlines(keepends=True) if "We eat bread." in line)
    other = line.replace("We eat bread.", "It rains.")
    merged = FORMAT_1.replace(line, f"<<<<<<< HEAD\n{line}=======\n{other}>>>>>>> theirs\n")
    corrections = parse_file(merged.encode(), "walk.corrections.json").corrections
    assert len(corrections) == 3 and corrections[2].target[0].text == "It rains."
    with pytest.raises(InputError, match="a key twice"):
        parse_file(FORMAT_1.replace(line, line + other).encode(), "walk.corrections.json")


def test_an_entry_can_be_withdrawn_by_the_id_that_the_first_releases_tables_give(tmp_path):
    first = shutil.copytree(Path(__file__).parent.parent / "store/format1", tmp_path / "first")
    (stored,) = read_results(first / "out").alignment("walk--a--c").corrections
    line = format_lines([decision("withdraw", replaces=[stored])])
    (first / "corpus/walk/walk--a--c.corrections.A.jsonl").write_bytes(line)
    run(first / "corpus", first / "out")
    assert len(read_results(first / "out").alignment("walk--a--c").corrections) == 2
    assert not links_of(first / "out", "walk--a--c")["corrected"].any()
