"""Notes, speakers and paratext tell the default aligner what may be linked."""

from pathlib import Path

import pytest

import aligner

pytestmark = pytest.mark.model

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="module")
def essay():
    found = aligner.align(DATA / "clocks.de.txt", DATA / "clocks.en.txt", split="lines")
    return [found.texts(link) for link in found.links if link.kind == "1:1" and link.score > 0.9]


@pytest.fixture
def align(tmp_path):
    def of_bodies(*bodies):
        paths = tmp_path / "a.xml", tmp_path / "b.xml"
        for path, body in zip(paths, bodies, strict=True):
            text = (
                f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'
            )
            path.write_text(text, "utf-8")
        return aligner.align(*paths)

    return of_bodies


def annotated(sentences, notes, order=None):
    """A paragraph a sentence. A note has its sentence's number."""
    calls = {n: f'<note place="foot" n="{n}">{note}</note>' for n, note in notes.items()}
    return "".join(
        f"<p>{sentences[n]}{calls.get(n, '')}</p>" for n in order or range(len(sentences))
    )


def paired_notes(found):
    numbers = (
        [{side.sentences[i].note_number for i in indices} for side, indices in sides]
        for link in found.links
        if link.matched
        for sides in [((found.source, link.source), (found.target, link.target))]
    )
    return {(*ours, *theirs) for ours, theirs in numbers if ours | theirs != {None}}


def test_notes_that_read_alike_are_paired_by_their_place(align, essay):
    german, english = zip(*essay[:40], strict=True)
    ours, theirs = [1, 3, 4, 9, 12, 15, 18, 21, 24, 30, 37], [4, 7, 24, 27, 33, 37]
    found = align(
        annotated(german, dict.fromkeys(ours, "Ebenda.")),
        annotated(english, dict.fromkeys(theirs, "Ibid.")),
    )
    assert paired_notes(found) == {("4", "4"), ("24", "24"), ("37", "37")}


def test_a_note_goes_with_its_moved_passage(align, essay):
    german, english = zip(*essay[:40], strict=True)
    notes = [2, 7, 12, 20, 27, 35]
    order = [*range(5), *range(10, 30), *range(5, 10), *range(30, 40)]
    found = align(
        annotated(german, dict.fromkeys(notes, "Siehe oben.")),
        annotated(english, dict.fromkeys(notes, "See above."), order),
    )
    assert paired_notes(found) == {(str(n), str(n)) for n in notes}


def test_one_note_never_runs_into_the_next(align, essay):
    german, english = zip(*essay[:12], strict=True)
    found = align(
        annotated(german, {3: "Der Bäcker schloss seinen Laden.", 4: "Seine Tochter ging heim."}),
        annotated(english, {3: "The baker closed his shop, and his daughter went home."}),
    )
    assert paired_notes(found) == {("3", "3")}


def test_a_note_that_went_into_the_text_is_found(align, essay):
    german, english = zip(*essay[:20], strict=True)
    found = align(
        annotated(german, {9: german[10]}, [*range(10), *range(11, 20)]), annotated(english, {})
    )
    assert paired_notes(found) == {("9", None)}


def test_a_notes_other_words_are_not_linked_for_their_place(align, essay):
    german, english = zip(*essay[:12], strict=True)
    found = align(
        annotated(german, {3: "Der Bäcker schloss seinen Laden am Abend.", 8: "Ebenda."}),
        annotated(english, {3: "Tariffs on steel rose again in May of that year.", 8: "Ibid."}),
    )
    assert paired_notes(found) == {("8", "8")}


def test_the_contents_are_no_counterpart_of_a_chapter(align, essay):
    german, english = zip(*essay[:12], strict=True)
    contents = '<div type="contents"><p>The clocks of the town.</p><p>The river.</p></div>'
    found = align(
        f"<div><p>Die Uhren der Stadt.</p>{annotated(german, {})}</div>",
        f"{contents}<div>{annotated(english, {})}</div>",
    )
    assert [link.target for link in found.links if not link.source] == [(0,), (1,)]


def test_a_speaker_is_linked_with_a_speaker(align):
    def play(*speeches):
        return "".join(f"<sp><speaker>{who}</speaker><p>{what}</p></sp>" for who, what in speeches)

    found = align(
        play(("WIRT.", "Wer klopft so spät?"), ("MAGD.", "Der Wirt!"), ("GAST.", "Mach auf!")),
        play(("HOST.", "Who knocks so late?"), ("MAID.", "The host!"), ("GUEST.", "Open up!")),
    )
    assert [link[:2] for link in found.links] == [((n,), (n,)) for n in range(6)]
