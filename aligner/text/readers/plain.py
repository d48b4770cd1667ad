"""Plain text: hard-wrapped, a paragraph a line, or a sentence a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from aligner.text.blocks import LINE_BREAK, Block, Passage, squeeze, tidy
from aligner.text.hyphens import compound_test
from aligner.text.readers.conventions import NOTE_OPENING, read_conventions
from aligner.text.scripts import IDEOGRAPHIC
from aligner.text.seams import Seam, dangles, is_closed, mend
from aligner.text.splitting.word_lists import CONNECTIVES, LEADING

_INNER_STOP = re.compile(r"(?:[^\W\d]{4}|\b[a-z]{2,3})\. |[!?] |[。！？]")
_DIVISION = re.compile(r"(?:(?i:chapter|kapitel|chapitre|book|buch|part|teil) )?[IVXLC\d]+\.")
_NEXT_WORD = re.compile(f"[{IDEOGRAPHIC}]|\\S{{0,15}}")
_UNFINISHED = ",;-¬⸗\u00ad，、،་"
_LONGEST_HEADING = 80
_NARROWEST_WRAP = 20


def read_lines(text: str, first_line: int = 0) -> list[Block]:
    """A sentence a line. A blank line ends a paragraph."""
    lines = enumerate(map(squeeze, text.split("\n")), first_line)
    paragraphs = [
        tuple(Passage(line, given=True, line=number) for number, line in run)
        for filled, run in groupby(lines, lambda numbered: bool(numbered[1]))
        if filled
    ]
    return [
        Block(lines, len(paragraphs) > 1 and len(lines) == 1 and is_title(lines[0].text))
        for lines in paragraphs
    ]


def read_list(sentences: Sequence[str | None]) -> Block:
    """A blank or None is an empty sentence, so that the others keep their numbers."""
    texts = (squeeze(sentence or "") for sentence in sentences)
    return Block(tuple(Passage(text, given=True) for text in texts))


def read_running(text: str) -> list[Block]:
    lines = [line.rstrip() for line in text.split("\n")]
    runs = [list(run) for filled, run in groupby(lines, bool) if filled]
    width = _wrap_width(runs)
    is_compound = compound_test([line for line in lines if line])
    blocks = []
    # Where each line is a paragraph or a verse, only a blank line can have cut a sentence.
    for run in runs:
        texts = [tidy(LINE_BREAK.join(part), is_compound) for part in _paragraphs(run, width)]
        titles = [False, *map(is_title, texts), False]
        # Short lines in a row are verse or a list.
        blocks += [
            (
                Seam.WALL if index else Seam.PAGE if "\f" in run[0] else Seam.PARAGRAPH,
                Block(
                    (Passage(text),), titles[index + 1] and not (titles[index] or titles[index + 2])
                ),
            )
            for index, text in enumerate(texts)
            if text
        ]
    return read_conventions(mend(blocks, is_compound))


def _wrap_width(runs: list[list[str]]) -> int | None:
    """None unless many lines break off in mid-sentence near a common margin."""
    breaks = [pair for run in runs for pair in pairwise(run)]
    if not breaks:
        return None
    inner, every = [len(line) for line, _ in breaks], [len(line) for run in runs for line in run]
    width = max(sorted(lengths)[len(lengths) * 9 // 10] for lengths in (inner, every))
    wrapped = sum(_is_full(*pair, width) and not is_closed(pair[0]) for pair in breaks)
    return width if width >= _NARROWEST_WRAP and wrapped >= 0.3 * len(breaks) else None


def _paragraphs(run: list[str], width: int | None) -> Iterator[list[str]]:
    lines = run[:1]
    for line, following in pairwise(run):
        starts_afresh = len(lines) == 1 or is_closed(lines[-2])
        next_note = NOTE_OPENING.match(following.lstrip()) and NOTE_OPENING.match(lines[0].lstrip())
        if next_note or not _runs_on(line, following, width, starts_afresh=starts_afresh):
            yield lines
            lines = []
        lines.append(following)
    yield lines


def _runs_on(line: str, following: str, width: int | None, *, starts_afresh: bool) -> bool:
    full = width is not None and _is_full(line, following, width)
    if following.lstrip()[0].islower() and not (is_closed(line) and line.islower()):
        return True
    last_word = line.rpartition(" ")[2]
    if last_word in CONNECTIVES or (last_word[-1] == "." and last_word[:-1] in LEADING):
        return True
    if is_closed(line):
        return full and _indent(following) <= _indent(line)
    # A short line that goes on from an unfinished one is no heading.
    ragged = width is not None and not starts_afresh
    return full or ragged or line[-1] in _UNFINISHED


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + len(_NEXT_WORD.findall(following.lstrip(), 0, 15)[0]) >= 0.8 * width


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_title(text: str) -> bool:
    if not 0 < len(text) <= 2 * _LONGEST_HEADING or not text[0].isalnum() or text[0].islower():
        return False
    if dangles(text):
        return False
    in_capitals = text.isupper() and 2 * sum(map(str.isupper, text)) > len(text)
    unpunctuated = text[-1].isalnum() and not _INNER_STOP.search(text)
    short = len(text) <= _LONGEST_HEADING
    return in_capitals or (unpunctuated and short) or bool(_DIVISION.fullmatch(text))
