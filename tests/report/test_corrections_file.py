from pathlib import Path

import pytest

from aligner.core.errors import InputError
from aligner.corrections.file import parse_file
from tests.report.helpers import walk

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
