from aligner.cli.main import main
from tests.text.helpers import tei, write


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


def test_faults_go_to_standard_error(tmp_path, capsys):
    write(tmp_path, {"empty.txt": ""})
    assert main(["sentences", f"{tmp_path}/empty.txt"]) == 1
    assert main(["sentences", f"{tmp_path}/gone.txt"]) == 2
    captured = capsys.readouterr()
    assert not captured.out
    assert "empty.txt has no text" in captured.err and "gone.txt" in captured.err
