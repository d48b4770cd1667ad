import pytest

from aligner.core.errors import InputError
from tests.export.test_formats import ALIGNMENT, write
from tests.tables.helpers import align, document, random_alignment, with_wording

ODD = align(
    document(["„Nein“,\tsagt\x00e er…", "¶Weg.", "日本語、です。"]),
    document(["'No,' he said.", "New.", "Japanese ."]),
    ([0], [0, 2]),
    ([2], [1]),
)


def lines_of(path):
    files = [path, *(path.with_suffix(f".{side}.txt") for side in ("source", "target"))]
    return list(zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True))


def test_the_tokens_are_the_words_of_a_links_sentences(tmp_path):
    assert [line[1:] for line in lines_of(write(tmp_path, "pharaoh", with_wording(ODD)))] == [
        ("„ Nein “ , sagt \ufffd e er …", "' No , ' he said . Japanese ."),
        ("日本語 、 です 。", "New ."),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_numbers_name_each_words_partners(tmp_path, seed):
    alignment = with_wording(random_alignment(seed) if seed else ODD, seed)
    found = [
        (source.split()[int(i)], target.split()[int(j)])
        for links, source, target in lines_of(write(tmp_path, "pharaoh", alignment))
        for i, j in (link.split("-") for link in links.split())
    ]
    ours, theirs = alignment.wording
    expected = [
        (
            alignment.source.text[ours.start[i] : ours.end[i]].replace("\x00", "\ufffd"),
            alignment.target.text[theirs.start[j] : theirs.end[j]],
        )
        for i in range(len(ours))
        for j in ours.partners[ours.offsets[i] : ours.offsets[i + 1]]
    ]
    assert found == expected != []


def test_a_pair_without_words_is_refused(tmp_path):
    with pytest.raises(InputError, match="not compared"):
        write(tmp_path, "pharaoh", ALIGNMENT)
