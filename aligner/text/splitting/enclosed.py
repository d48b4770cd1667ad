"""Titles and asides inside a sentence, whose own marks do not end it."""

import re

from aligner.text.splitting.word_lists import SPEECH_VERBS

_PAIRS = ('""', "“”", "„“", "„”", "«»", "»«", "‘’", "‚‘", "''", "__")
_QUOTATION = re.compile(
    "|".join(rf"{a}(?<![^\s(]{a})[^{a}{b}]{{3,100}}{b}(?!\w)" for a, b in map(tuple, _PAIRS))
)
_ASIDE = re.compile(r"\((?<=[\w,] \()[^()]{1,100}\)|\[(?<=[\w,] \[)[^\[\]]{1,100}\]")
_WIDE_TITLE = re.compile(
    r"《[^《》]{1,40}》|[「『][^「」『』]{1,30}[」』](?=[をはがのにでも]|という)"
)
_MARK = re.compile("[.!?。！？]")
_WORD_BEFORE = re.compile(r"(\w+) $")
_AFTER = re.compile(r"[,.;:)]| (\w)")


def enclosed_marks(text: str) -> set[int]:
    """The offsets just after such marks."""
    titles = [match for match in _QUOTATION.finditer(text) if _is_title(match)]
    asides = [match for match in _ASIDE.finditer(text) if _goes_on(match)]
    return {
        mark.end()
        for match in (*titles, *asides, *_WIDE_TITLE.finditer(text))
        for mark in _MARK.finditer(text, match.start(), match.end())
        if match.re is _WIDE_TITLE or mark.end() < match.end() - 1
    }


def _goes_on(match: re.Match[str]) -> bool:
    after = _AFTER.match(match.string, match.end())
    return bool(after and (not after[1] or after[1].islower())) or match[0][-2] not in ".!?"


def _is_title(match: re.Match[str]) -> bool:
    """Speech is set off by a comma, a colon or a verb. A title is part of the sentence."""
    inner = match[0][1:-1]
    if not _MARK.search(inner.rstrip(".!? ")):
        return False
    before = _WORD_BEFORE.search(match.string[max(0, match.start() - 20) : match.start()])
    if before and before[1] in SPEECH_VERBS:
        return False
    inside = re.findall(r"(?<=[\w,] )[^\W\d]+", inner)
    title_case = len(inside) > 1 and all(word[0].isupper() or len(word) < 4 for word in inside)
    title_case &= sum(word[0].isupper() and word != "I" for word in inside) > 1
    if before:
        return title_case or _goes_on(match)
    return title_case and _goes_on(match) and not inner.endswith(",")
