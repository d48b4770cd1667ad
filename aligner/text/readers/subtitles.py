"""SubRip and WebVTT. A cue is a unit of the screen, so sentences run on across cues."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise
from typing import NamedTuple

import pysubs2

from aligner.core.errors import InputError
from aligner.settings.sections import Reading
from aligner.text.blocks import LINE_BREAK, Block, Content, Passage, squeeze, tidy
from aligner.text.marks import Marks
from aligner.text.seams import COMMAS, STOP, dangles, is_closed, starts_small

# Other angle brackets, as in <inaudible>, are text.
_MARKUP = re.compile(
    r"<rt\b[^<>]*>[^<]*|</?(?:[ibuscv]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?>"
    r"|<[\d:.]{5,}>|\{\\[^{}]*\}|\{/?[ibu]\}|[\u200e\u200f\u202a-\u202e\ufeff]",
    re.IGNORECASE,
)
_ITALICS = re.compile(r"(</?(?:i|em)>|\{/?i\}|\{\\i[01]\})", re.IGNORECASE)
_LINE_END = re.compile(r"\n|\\N|<br ?/?>")
_TIMING = re.compile(r"(?m)^-?\d+:[\d:.,\t ]{3,20}-+>.*$")
_TIME = re.compile(r"\b(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d{1,3}))?")
# WebVTT's comments, styles and regions, and the names of its cues.
_NOT_SPOKEN = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n(?!.*-->).+)*|.+\n(?=.*-->))")
_NEW_SPEAKER = re.compile(r"[-–—](?!-)|>>")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫].*")
# Milliseconds of silence that end a paragraph.
_PAUSE = 2_000


class _Cue(NamedTuple):
    start: int
    end: int
    lines: list[str]
    # With its markup.
    source: str


def read_subtitles(text: str, name: str, reading: Reading) -> Content:
    text = "\n".join(map(str.strip, text.replace("\ufeff", "").strip().split("\n")))
    timings = [_TIME.findall(line)[:2] for line in _TIMING.findall(text)]
    if not timings and not text.startswith("WEBVTT"):
        raise InputError(
            f"{name} has no subtitles with times. If it is text, end its name in .txt."
        )
    cues = [cue for cue in _parse(text) if cue.lines]
    warnings: tuple[str, ...] = ()
    if all(len(times) == 2 for times in timings):
        cues.sort(key=lambda cue: cue.start)
    else:
        warnings = ("has cues whose times cannot be read. Their text was kept. Correct the times.",)
    cues = _without_rolling(cues)
    groups = [cue.lines for cue in cues] if reading.split == "lines" else _paragraphs(cues)
    texts = (tidy(LINE_BREAK.join(lines), lambda word: True) for lines in groups)
    blocks = [Block((Passage(text),)) for text in texts if text]
    return Content(_marks(cues).place(blocks), None, warnings)


def _marks(cues: list[_Cue]) -> Marks:
    """A sentence is cited by the time at which its cue appears."""
    marks = Marks()
    for cue in cues:
        minutes, seconds = divmod(max(cue.start, 0) // 1000, 60)
        marks.add("citation", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
        pieces = _ITALICS.split(cue.source)
        # A scrolling caption has lost its first line.
        if len(pieces) < 2 or "".join(cue.lines).replace(" ", "") != _solid(pieces[::2]):
            marks.passed("".join(cue.lines))
            continue
        for tag, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            marks.add("emphasis", tag.lower() in ("<i>", "<em>", "{i}", "{\\i1}"))
            marks.passed(_solid([piece]))
        marks.add("emphasis", False)
    return marks


def _solid(pieces: list[str]) -> str:
    return "".join(line for piece in pieces for line in _lines(piece)).replace(" ", "")


def _parse(text: str) -> list[_Cue]:
    """As SubRip, since pysubs2 would take WebVTT's comments for text."""
    if text.startswith("WEBVTT"):
        text = _TIMING.sub(r"0\n\g<0>", _NOT_SPOKEN.sub("", text))
    text = _TIMING.sub(_as_subrip, re.sub("\n{3,}", "\n\n", text))
    # It takes a cue's last line for the next one's number, even at the end of the file.
    events = pysubs2.SSAFile.from_string(f"{text}\n\n0\n", "srt", keep_html_tags=True)
    return [_Cue(event.start, event.end, _lines(event.text), event.text) for event in events]


def _as_subrip(timing: re.Match[str]) -> str:
    times = [f"{h or 0}:{m:0>2}:{s:0>2},{rest:0<3}" for h, m, s, rest in _TIME.findall(timing[0])]
    return " --> ".join((times * 2 or ["0:00:00,000"] * 2)[:2])


def _lines(text: str) -> list[str]:
    lines = (squeeze(unescape(_MARKUP.sub("", line))) for line in _LINE_END.split(text))
    return list(filter(None, lines))


def _without_rolling(cues: list[_Cue]) -> list[_Cue]:
    """Live captions scroll: each cue begins with the line that the one before it ended in."""
    repeats = [cue.lines[0] == before.lines[-1] for before, cue in pairwise(cues)]
    if 2 * sum(repeats) <= len(repeats) or all(len(cue.lines) == 1 for cue in cues):
        return cues
    rest = (
        cue._replace(lines=cue.lines[repeat:])
        for cue, repeat in zip(cues[1:], repeats, strict=True)
    )
    return [cues[0], *(cue for cue in rest if cue.lines)]


def _paragraphs(cues: list[_Cue]) -> Iterator[list[str]]:
    """Captions that have no punctuation give no sentences, so each cue stands alone."""
    punctuated = 5 * sum(any(map(STOP.search, cue.lines)) for cue in cues) >= len(cues)
    lines: list[str] = []
    silent_since = 0
    for cue in cues:
        for number, line in enumerate(cue.lines):
            paused = not number and cue.start - silent_since > _PAUSE
            if lines and (not (number or punctuated) or _starts_afresh(line, lines[-1], paused)):
                yield lines
                lines = []
            lines.append(line)
        silent_since = cue.end
    yield lines


def _starts_afresh(line: str, before: str, paused: bool) -> bool:
    if _NEW_SPEAKER.match(line) or before.endswith(("♪", "♫")):
        return True
    trails_off = before.endswith(("..", "…")) or not is_closed(before)
    if (
        before.endswith(COMMAS)
        or dangles(before)
        or (trails_off and starts_small(line.lstrip(".… ")))
    ):
        return False
    return paused or bool(
        _SOUND.fullmatch(before) or (_SOUND.fullmatch(line) and is_closed(before))
    )
