"""`fast` spends layers only where there is doubt."""

import pytest

import aligner
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.pipeline.weights import SHIPPED
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime
from aligner.text.documents import from_sentences

pytestmark = pytest.mark.model

ENGLISH = [
    "The ship left the harbour at dawn.",
    "Nobody on board knew where it was going.",
    "After three days the water ran out.",
    "The captain locked himself in his cabin.",
]
FAR = {
    "ar": [
        "غادرت السفينة الميناء عند الفجر.",
        "لم يكن أحد على متنها يعرف إلى أين تتجه.",
        "بعد ثلاثة أيام نفد الماء.",
        "حبس القبطان نفسه في مقصورته.",
    ],
    "zh": [
        "船在黎明时离开了港口。",
        "船上没有人知道它要去哪里。",
        "三天后水喝完了。",
        "船长把自己锁在舱里。",
    ],
    "grc": [
        "ἡ ναῦς ἅμα τῇ ἕῳ ἐκ τοῦ λιμένος ἐξέπλευσεν.",
        "οὐδεὶς τῶν ἐπιβατῶν ᾔδει ὅποι πλεῖ.",
        "μετὰ τρεῖς ἡμέρας τὸ ὕδωρ ἐπέλιπεν.",
        "ὁ δὲ κυβερνήτης ἑαυτὸν κατέκλεισεν.",
    ],
}


def aligned_with(preset, source, target, cache):
    scorers = LocalScorers(Runtime(cache=str(cache)))
    documents = (from_sentences(side, "text", None) for side in (source, target))
    found = align_documents(*documents, resolve(Recipe.from_settings({"preset": preset})), scorers)
    return found, scorers


def lines(path):
    return list(filter(None, path.read_text("utf-8").splitlines()))


def test_only_shipped_shallow_weights_have_a_deeper_model():
    default, fast, own = (
        resolve(Recipe.from_settings(settings))
        for settings in ({}, {"preset": "fast"}, {"weights": str(SHIPPED / "labse-2.npz")})
    )
    assert (fast.deeper.layers, fast.deeper.digest) == (6, default.weights_digest)
    assert default.deeper is None and own.deeper is None


def test_a_plain_translation_gets_two_layers_and_few_second_looks(shared, tmp_path):
    sides = [lines(shared / f"gold/train/books/prozess.{s}.txt")[:600] for s in ("src", "tgt")]
    _, scorers = aligned_with("fast", *sides, tmp_path)
    assert {model.layers for model, _ in scorers.caches} == {2, None}
    assert scorers.usage["reread"] < 0.04 * scorers.usage["encoded"]


def test_a_text_with_replaced_sentences_gets_the_defaults_links(shared, tmp_path):
    german, english = (lines(shared / f"gold/train/books/eyre.{s}.txt") for s in ("src", "tgt"))
    english[10:200:20] = english[1010:1200:20]
    fast, default = (
        aligned_with(preset, german[:200], english[:200], tmp_path)[0].links
        for preset in ("fast", "default")
    )
    assert fast == default


@pytest.mark.parametrize("language", FAR)
def test_a_few_sentences_in_a_far_language_get_the_defaults_links(language, tmp_path):
    sides = FAR[language], [*ENGLISH[:2], "It was a cold spring.", *ENGLISH[2:]]
    fast, default = (aligned_with(preset, *sides, tmp_path)[0] for preset in ("fast", "default"))
    assert [link[:2] for link in fast.links] == [link[:2] for link in default.links]


@pytest.mark.parametrize("workers", [None, pytest.param(1, marks=pytest.mark.ray)])
def test_a_hard_pair_gets_all_that_the_default_gives(shared, tmp_path, workers):
    fable = sorted((shared / "gold/train/aesop").glob("*.src.txt"))[0]
    files = fable, fable.with_name(fable.name.replace("src", "tgt"))
    (tmp_path / "corpus.csv").write_text("id,source,target\nfable,{},{}\n".format(*files))
    settings = {"split": "lines", "cache": tmp_path / "cache"}
    aligner.run(
        tmp_path / "corpus.csv", tmp_path / "out", preset="fast", workers=workers, **settings
    )
    stored = aligner.read_results(tmp_path / "out").alignment("fable")
    default = aligner.align(*files, **settings)
    assert [link[:2] for link in stored.links] == [link[:2] for link in default.links]
    assert [link.score for link in stored.links] == pytest.approx([x.score for x in default.links])
