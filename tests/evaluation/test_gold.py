import gzip
from dataclasses import replace

import pytest

from aligner.core.errors import InputError
from aligner.evaluation import gold
from aligner.evaluation.gold import read_gold
from tests.tables.helpers import document

SOURCE = document(["Eins.", "Zwei.", "¶Drei."], "kafka.de.txt", "de")
TARGET = document(["One, two.", "¶New.", "Also new.", "Last."], "kafka.en.txt", "en")
EXPECTED = {((0, 1), (0,)), ((), (1,)), ((), (2,)), ((2,), (3,))}

BEADS = "[0, 1]:[0]\n[]:[1, 2]\n[2]:[3]\n"
XCES = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE cesAlign PUBLIC "-//CES//DTD XML cesAlign//EN" "">
<cesAlign version="1.0">
<linkGrp targType="s" fromDoc="de/Kafka.xml.gz" toDoc="en/Kafka.xml.gz">
<link certainty="0.3" xtargets="s1 s2;s1" id="SL1"/><!-- größer -->
<link xtargets=";s2 s3"/><link xtargets="s3 ; s4"/>
</linkGrp></cesAlign>"""
INTERTEXT = """<?xml version='1.0' encoding='utf-8'?>
<linkGrp toDoc='b.xml' fromDoc='a.xml'>
<link type='1-2' xtargets='1:1;1:1 1:2' status='man'/>
<link type='2-0' xtargets='2:1 2:2;' status='man' mark='1'/>
<link type='0-0' xtargets=';' status='plain'/>
<link type='1-1' xtargets='2:3;2:1' status='auto'/>
</linkGrp>"""
OTHER_GROUP = (
    '<linkGrp fromDoc="de/Mann.xml.gz" toDoc="en/Mann.xml.gz"><link xtargets="s9;s9"/></linkGrp>'
)


def read(data, source=SOURCE, target=TARGET):
    data = data.encode() if isinstance(data, str) else data
    return {link[:2] for link in read_gold(data, "gold.file", source, target)}


@pytest.mark.parametrize("text", [BEADS, XCES, INTERTEXT], ids=["beads", "xces", "intertext"])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: f"\n{text}\n \n".encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["plain", "windows", "utf-16", "blank-lines", "gzip"],
)
def test_every_way_of_saving_gives_the_same_links(text, save):
    assert read(save(text)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "# by a model\n [1,0] : [0]:0.156\n[ ]:[1]:1e-05\n[]:[2,]\n[]:[]\n[2]:[3]\n[2]:[3]",
        XCES.replace("s1 s2;s1", "s1.1 s1.2;s1.1").replace("s3 ; s4", "3;4"),
        XCES.replace("<cesAlign ", '<cesAlign xmlns="http://www.xces.org/schema/2003" '),
        XCES.replace("<linkGrp", OTHER_GROUP + "<linkGrp"),
    ],
    ids=["typed", "numbering", "namespace", "whole-corpus"],
)
def test_other_spellings(text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize(
    "text", [XCES, INTERTEXT.replace("a.xml", "x.de.xml").replace("b.xml", "x.en.xml")]
)
def test_document_names_say_which_side_is_which(text):
    assert read(text, TARGET, SOURCE) == {(target, source) for source, target in EXPECTED}


def test_the_editions_own_ids_come_before_positions():
    source = document(SOURCE.texts, "a", ids=["s3", "s2", "s1"])
    assert ((1, 2), (0,)) in read(XCES, source)
    with pytest.raises(InputError, match="no sentence '1:1'"):
        read(INTERTEXT, source)


def test_ids_of_paragraphs_serve_only_where_the_gold_names_them():
    source = document(SOURCE.texts, "a", ids=["s1", "s1", "s2"])
    assert read(XCES, source) == EXPECTED
    assert read(XCES.replace("s1 s2;", "s1;").replace("s3 ;", "s2;"), source) == EXPECTED


def test_beads_count_blank_lines():
    lines = [s._replace(line=line) for s, line in zip(SOURCE.sentences, (0, 1, 3), strict=True)]
    source = replace(SOURCE, sentences=tuple(lines))
    assert read("[0, 1]:[0]\n[2]:[]\n[]:[1, 2]\n[3]:[3]", source) == EXPECTED
    with pytest.raises(InputError, match="line 3 matches text with a blank line"):
        read(BEADS, source)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n", "holds no links"),
        ("[0]:[0]\n1-1", "line 2: '1-1' is no bead"),
        ("[-1]:[0]", "is no bead"),
        ("[0]:[0]:[1]:[1]", "is no bead"),
        ("[3]:[1]", "line 3 of kafka.de.txt, whose last is 2"),
        (f"[{'0' * 5000}]:[1]", "is no bead"),
        (XCES[:-20], "not well-formed"),
        ("<tmx/>", "has no linkGrp"),
        (XCES.replace(";s2 s3", "s2 s3"), "line 6: a link needs two sides"),
        (XCES.replace("s4", "s5"), r"kafka.en.txt \(4 sentences\) has no sentence 's5'"),
        (f"<cesAlign>{OTHER_GROUP * 2}</cesAlign>", "2 groups of links"),
        (INTERTEXT.replace("2:1 2:2;", "2:1;"), "links 3 of the sentences of kafka.en.txt"),
        (gzip.compress(BEADS.encode())[:-9], "damaged gzip"),
    ],
    ids=range(13),
)
def test_a_wrong_file_is_named_with_its_cause(data, message):
    with pytest.raises(InputError, match=f"gold.file.*{message}"):
        read(data)


def test_size_is_limited_after_unpacking(monkeypatch):
    monkeypatch.setattr(gold, "MOST_BYTES", 2**20)
    with pytest.raises(InputError, match="over 1 MiB"):
        read(gzip.compress(BEADS.encode() * 100_000))
