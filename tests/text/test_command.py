from pathlib import Path

import pytest

from aligner.cli.main import main
from tests.text.helpers import tei, write

CASES = Path(__file__).parent / "cases"


def test_a_sentence_a_line(tmp_path, capsys):
    write(tmp_path, {"a.txt": "Titel\n\nAm 4. Mai brannte\nes. Ende."})
    assert main(["sentences", f"{tmp_path}/a.txt", "--lang", "de"]) == 0
    assert capsys.readouterr().out == "Titel\nAm 4. Mai brannte es.\nEnde.\n"
    assert main(["sentences", f"{tmp_path}/a.txt", "--split", "lines", "--paragraphs"]) == 0
    assert capsys.readouterr().out == "Titel\n\nAm 4. Mai brannte\nes. Ende.\n"


def test_every_member_is_shown(tmp_path, capsys):
    write(tmp_path, {"a.xml": f"<teiCorpus>{tei('<p>Eins</p>')}{tei('<p>Zwei</p>')}</teiCorpus>"})
    assert main(["sentences", f"{tmp_path}/a.xml", "--paragraphs"]) == 0
    assert capsys.readouterr().out == "Eins\n\nZwei\n"


def test_a_damaged_file_is_read_with_a_warning(tmp_path, capsys):
    write(tmp_path, {"a.xml": tei("<p>Brot & Salz.</p>")})
    assert main(["sentences", f"{tmp_path}/a.xml"]) == 0
    captured = capsys.readouterr()
    assert captured.out == "Brot & Salz.\n"
    assert captured.err.startswith("aligner: a.xml is not well-formed XML")


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_reported_kinds_of_fault(case, capsys):
    options = (case / "options").read_text().split() if (case / "options").exists() else []
    assert main(["sentences", str(next(case.glob("input.*"))), *options]) == 0
    expected = (case / "expected.txt").read_text("utf-8")
    assert capsys.readouterr().out.splitlines() == expected.splitlines()


def test_faults_go_to_standard_error(tmp_path, capsys):
    write(tmp_path, {"empty.txt": ""})
    assert main(["sentences", f"{tmp_path}/empty.txt"]) == 1
    assert main(["sentences", f"{tmp_path}/gone.txt"]) == 2
    captured = capsys.readouterr()
    assert not captured.out
    assert "empty.txt has no text" in captured.err and "gone.txt" in captured.err
