import shutil

import pytest

from tests.cluster.helpers import ROOT
from tests.discovery.helpers import EXHIBITS, FRAME, RIVER, discover, passages_of, works_of

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("crew")]


def test_a_passage_has_all_its_occurrences_and_their_citations(heap, tmp_path):
    found = discover(heap, tmp_path / "out")
    river, sentence = sorted(passages_of(found).values(), key=len, reverse=True)
    assert river == RIVER
    assert {"letter.en.txt", "maps.en.txt"} <= sentence
    links = found.reuse.filter(source_document="clocks.de.txt", target_document="lecture.fr.txt")
    rows = links.collect().to_dicts()
    assert [(row["source"], row["target"]) for row in rows] == [
        ([18], [5]),
        ([19], [6]),
        ([20], [7]),
    ]
    assert rows[0]["source_text"].startswith("Ein Fluss") and "Glocke" in rows[0]["source_ref"]
    assert rows[0]["target_text"].startswith("Un fleuve")
    # The versions of one work are no reuse of each other.
    own = found.reuse.filter(source_document="clocks.de.txt", target_document="clocks.en.txt")
    assert own.collect().is_empty()


def test_reuse_heeds_the_works_that_a_corpus_gives(heap, tmp_path):
    corpus = tmp_path / "corpus"
    for name in RIVER:
        (corpus / name.split(".")[0]).mkdir(parents=True, exist_ok=True)
        shutil.copy(heap / name, corpus / name.split(".")[0])
    found = discover(corpus, tmp_path / "out", pairing="base")
    assert list(passages_of(found).values()) == [{f"{n.split('.')[0]}/{n}" for n in RIVER}]
    documents = found.documents.filter(work="clocks").collect()
    assert documents["source_of"].to_list() == [["clocks--clocks.de--clocks.en"], []]
    assert not (tmp_path / "out/manifest.csv").exists()


def test_a_footer_is_no_passage(heap, tmp_path):
    footer = "\n\nThis text may be copied freely, provided that its source is named in every copy."
    for path in (path for path in heap.iterdir() if path.suffix != ".xml"):
        path.write_text(path.read_text() + footer)
    for number, text in enumerate(EXHIBITS):
        (heap / f"exhibit{number}.txt").write_text(text + footer)
    found = discover(heap, tmp_path / "out")
    assert len(passages_of(found)) == 2 and len(works_of(found)) == 3
    assert found.run.found.formulas


def test_a_part_lies_inside_its_whole(heap, tmp_path):
    lines = (ROOT / "data/clocks.en.txt").read_text().splitlines()
    (heap / "extract.txt").write_text("\n".join(lines[14:21]))
    found = discover(heap, tmp_path / "out")
    assert found.run.found.inside == {"extract.txt": ["clocks.de.txt", "clocks.en.txt"]}
    assert {"extract.txt", "clocks.de.txt", "clocks.en.txt"} in passages_of(found).values()


def test_reuse_tells_apart_files_of_one_name_outside_the_manifests_folder(heap, tmp_path):
    rows = ["id,source,target"]
    for work, names in {"a": ("clocks.de", "clocks.en"), "b": ("lecture.fr", "letter.en")}.items():
        (tmp_path / work).mkdir()
        files = [
            shutil.copy(heap / f"{x}.txt", tmp_path / work / f"{n}.txt")
            for n, x in enumerate(names)
        ]
        rows.append(",".join(map(str, [work, *files])))
    (heap / "corpus.csv").write_text("\n".join(rows))
    found = discover(heap / "corpus.csv", tmp_path / "out", pairing="base")
    assert list(passages_of(found).values()) == [{"a/0.txt", "a/1.txt", "b/0.txt", "b/1.txt"}]


@pytest.mark.parametrize("pages", [3, 4])
def test_a_few_pages_from_one_template_share_their_frame_and_nothing_else(pages, tmp_path):
    (tmp_path / "site").mkdir()
    for number, exhibit in enumerate(EXHIBITS[:pages]):
        (tmp_path / f"site/{number}.txt").write_text(FRAME.format(exhibit))
    found = discover(tmp_path / "site", tmp_path / "out")
    texts = found.reuse.collect().select("source_text", "target_text").rows()
    assert texts and all(ours == theirs and ours in FRAME for ours, theirs in texts)
    assert not works_of(found) and not found.run.usage.get("reread")
