import numpy as np

from aligner.core.alignment import Link
from aligner.tables.kinds import KINDS_OF_CHANGE
from aligner.text.documents import from_sentences
from aligner.text.fold import fold
from aligner.words.compare import compare_words
from aligner.words.cutting import Text


def text_of(sentences, language=None):
    document = from_sentences(sentences, language=language)
    return Text(document, [fold(sentence) for sentence in document.texts])


def by_letters(source, target, language=None):
    """Sentence for sentence, with no encoder."""
    links = [Link((n,), (n,)) for n in range(len(source))]
    return compare_words(text_of(source, language), text_of(target, language), links, None)


def kinds(link):
    return {kind for kind in KINDS_OF_CHANGE if getattr(link, kind)}


def marked(document, spans):
    return " ".join(document.text[start:end] for start, end in spans)


def word_links(words):
    owners = np.repeat(np.arange(len(words)), np.diff(words.offsets))
    return set(zip(owners.tolist(), words.partners.tolist(), strict=True))


def assert_consistent(documents, links, wording):
    """What the tables and the page rely on."""
    owners = []
    for side, (document, words) in enumerate(zip(documents, wording, strict=True)):
        assert (words.start < words.end).all()
        assert (words.end[:-1] <= words.start[1:]).all()
        assert ((words.difference >= 0) & (words.difference <= 1)).all()
        starts, ends = np.array([sentence[:2] for sentence in document.sentences]).T
        sentences = starts.searchsorted(words.start, "right") - 1
        assert (words.end <= ends[sentences]).all()
        link_of = {i: number for number, link in enumerate(links) for i in link[side]}
        owners.append([link_of[i] for i in sentences.tolist()])
        spans = [span for link in links for span in (link.source_only, link.target_only)[side]]
        for start, is_marked, owner in zip(words.start, words.marked, owners[-1], strict=True):
            inside = any(first <= start < end for first, end in spans)
            assert inside == (is_marked and links[owner].matched)
    pairs = word_links(wording[0])
    assert {(j, i) for i, j in pairs} == word_links(wording[1])
    assert all(owners[0][i] == owners[1][j] for i, j in pairs)
