"""No text is lost, whatever it is."""

from contextlib import suppress
from html import escape

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from aligner.core.errors import InputError
from aligner.text.fold import fold, unfold_offsets
from aligner.text.splitting.word_lists import words
from tests.text.helpers import read, read_tei

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)

PIECES = [
    *sorted(words("Das ist Haus Mr. z. B. 19. usw. I ſo uͤ 下雨 了。 هل ؟ ฝน 𝔞 & < 's [1] -- ...")),
    *".!?…,;:()[]\"'„“”»«—–*_\xa0\t",
    *[" ", " ", " ", ". ", "\n", "\n\n", "\r\n"],
]
prose = st.lists(st.sampled_from(PIECES), min_size=1, max_size=60).map("".join)
languages = st.sampled_from([None, "de", "en", "fr", "zh", "ar", "th", "el", "xx"])
readings = st.fixed_dictionaries(
    {"split": st.sampled_from(["auto", "lines"]), "unit": st.sampled_from(["sentence", "clause"])}
)


def visible(text):
    return "".join(text.split())


def check_spans(document):
    position = 0
    for sentence, text in zip(document.sentences, document.texts, strict=True):
        assert position <= sentence.start < sentence.end
        assert text == text.strip() and "\n" not in text
        assert not document.text[position : sentence.start].strip()
        position = sentence.end
    assert position == len(document.text)


@seeded
@given(prose, languages, readings)
def test_plain_text_loses_nothing(text, language, reading):
    assume(visible(text))
    document = read(text, language=language, **reading)
    check_spans(document)
    assert visible(document.text) == visible(text)


@seeded
@given(st.text(), languages, readings)
def test_any_characters_keep_their_letters(text, language, reading):
    assume(any(map(str.isalnum, text)) and "\0" not in text)
    document = read(text, language=language, **reading)
    check_spans(document)
    assert list(filter(str.isalnum, document.text)) == list(filter(str.isalnum, text))


def _markup(tags):
    def wrap(inner):
        parts = st.tuples(st.sampled_from(tags.split()), st.lists(inner, max_size=4))
        return parts.map(
            lambda part: (
                f"<{part[0]}>{''.join(markup for markup, _ in part[1])}</{part[0]}>",
                "".join(text for _, text in part[1]),
            )
        )

    leaves = st.sampled_from(PIECES).map(lambda text: (escape(text), text))
    return st.recursive(leaves, wrap, max_leaves=30)


@seeded
@given(_markup("p head l lg s w pc hi seg item cell add unclear unknown"), readings)
def test_tei_loses_nothing(tree, reading):
    markup, text = tree
    assume(visible(text))
    document = read_tei(markup, **reading)
    check_spans(document)
    assert visible(document.text) == visible(text)


@seeded
@given(_markup("div h2 li blockquote b span unknown"))
def test_html_loses_nothing(tree):
    markup, text = tree
    assume(visible(text))
    assert visible(read(markup, "a.html").text) == visible(text)


@seeded
@given(
    st.binary(max_size=60),
    st.sampled_from(["txt", "xml", "html", "md", "docx", "epub", "pdf", "srt", "vtt"]),
)
def test_any_bytes_give_a_document_or_a_message(data, suffix):
    with suppress(InputError):
        check_spans(read(data, f"a.{suffix}"))


def test_old_spelling_is_folded_for_the_model_alone():
    text = "Fuͤr die Wiſſenſchaft, ꝛc. ﬁnden"
    assert read(text).texts == [text]
    assert fold(text) == "Für die Wissenschaft, rc. finden"
    start = fold(text).index("die")
    assert text[unfold_offsets(text)[start] : unfold_offsets(text)[start + 3]] == "die"


@seeded
@given(
    st.text() | st.text("auſꝛﬃ\u0364\u0308\u0323\u00ad\u200b \n\xa0\u2000\u1100\u1161\u11a8\u0958")
)
def test_folded_offsets_lead_back(text):
    folded, offsets = fold(text), list(unfold_offsets(text))
    assert len(offsets) == len(folded) + 1
    assert offsets == sorted(offsets) and offsets[-1] <= len(text)
    assert fold(text[offsets[0] : offsets[-1]]) == folded
