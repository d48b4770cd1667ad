import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from aligner.core.correction import Correction, Quote
from aligner.core.document import Pair, Version
from aligner.core.errors import InputError
from aligner.corrections.file import (
    append,
    format_lines,
    log_file,
    pair_named,
    parse_file,
    parse_lines,
    read_log,
)
from aligner.corrections.log import live
from tests.corrections.helpers import decision

FIRST = decision("link", "Wir eſſen Brot.", "Größe\u2028zählt 𠮷.", author="Zoë")
SECOND = decision("cut", 'Er schrieb {"format": 1}.\nNiemand las es.')
THIRD = decision("withdraw", replaces=[FIRST])
LOG = (FIRST, SECOND, THIRD)
A, B, C = (format_lines([one]).decode() for one in LOG)
NAME = "p.corrections.jsonl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        A + B + C,
        (A + B + C).replace("\n", "\r\n"),
        f"{A}\n  {B}{A}{C.strip()}",
        f"{A.strip()}\ufeff{B}{C}\x1a",
        f"{A}<<<<<<< HEAD\n{B}||||||| base\n=======\n{C}{B}>>>>>>> theirs\n",
    ],
    ids=["clean", "crlf", "untidy", "cat", "conflict"],
)
def test_a_log_reads_alike_however_it_was_saved_or_merged(text, encoding):
    assert parse_file(text.encode(encoding), NAME) == (LOG, ())


def test_a_kill_at_any_byte_loses_only_the_line_being_written(tmp_path):
    path, line = tmp_path / NAME, A.encode()
    for size in range(1, len(line) - 1):
        path.write_bytes(B.encode() + line[:size] + b"\0" * (size % 3))
        assert read_log([path.as_posix()]).corrections == (SECOND,)
        append(str(path), [THIRD])
        corrections, (warning,) = read_log([str(path)])
        assert corrections == (SECOND, THIRD) and f"{NAME}, line 2 is cut off" in warning
    with pytest.raises(InputError, match="cut off"):
        parse_lines(line[:50], "The request")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_appending_to_a_file_that_was_saved_again(tmp_path, encoding):
    earlier = decision("link", "Größe zählt, sagt die müde Bäckerin, „und Süße auch“.")
    (path := tmp_path / NAME).write_text(format_lines([earlier]).decode(), encoding)
    append(str(path), [FIRST])
    assert read_log([str(path)]) == ((earlier, FIRST), ())


def test_writers_at_once_keep_their_lines_apart(tmp_path):
    made = [decision("link", "Wort " * 2000) for _ in range(40)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda one: append(str(tmp_path / NAME), [one]), made))
    corrections, warnings = read_log([str(tmp_path / NAME)])
    assert set(corrections) == set(made) and not warnings


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": 3, "new": 0}, "Upgrade aligner"),
        ({"kind": "merge"}, "merge"),
        ({"kind": "withdraw"}, "needs `replaces`"),
        ({"kind": "join"}, "two lines"),
        ({"replaces": [FIRST.id]}, "replace itself"),
        ({"auther": "A"}, "auther"),
        ({"comment": "\ud800"}, "is no correction"),
    ],
)
def test_a_faulty_line_is_named_with_the_cause(fields, cause):
    with pytest.raises(InputError, match=f"{NAME}, line 2.*{cause}"):
        parse_file(f"{B}{json.dumps(json.loads(A) | fields)}\n".encode(), NAME)


def test_what_was_replaced_stays_so_whatever_the_order():
    second = decision("link", "Wir eſſen Brot.", replaces=[FIRST])
    withdrawal = decision("withdraw", replaces=[second])
    assert live([second, FIRST, FIRST]) == [second]
    assert live([withdrawal, FIRST, second, FIRST]) == []


def test_the_id_of_an_entry_of_format_1_never_changes():
    assert Correction((Quote(before="", text="Größe"),)).id == "1-82105f98316b5e36"


@pytest.mark.parametrize("author", ["", "Zoë O'Hara", "../x.corrections.y", "名" * 300])
def test_an_authors_file_lies_beside_the_texts_and_is_found_again(tmp_path, author):
    version = Version("a", (f"{tmp_path}/a.xml#witness=A",))
    append(log_file(Pair("p.1", "w", version, version), author), [FIRST])
    assert [pair_named(path.name) for path in tmp_path.iterdir()] == ["p.1"]
