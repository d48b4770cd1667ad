"""Whether two texts give different numbers, however each writes its own."""

import re
import unicodedata

_DIGIT = re.compile(r"\d")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
# Thousands are set off by threes, and in India by twos before the last three.
_NUMBER = re.compile(r"\d{1,3}(?:(?:[.,'’٬\s]\d{3})+|(?:,\d\d)+,\d{3})(?!\d)|\d+")
_FRACTION = re.compile(r"(?<=\d[.,٫])")
_SHORT_RANGE = re.compile(r"\b(\d\d)\d\d[-–/](?=\d\d\b)")
_CLOCK = re.compile(r"\b(1[3-9]|2[0-4])(?=[:.]\d\d\b|\s?(?:h|Uhr|heures?|uur)(?![^\W\d]))")
_MULTIPLE = re.compile(
    r"(\d+)(?:[.,](\d+))?\s?(?:[万萬億亿千만억]|thousand|tausend|mil|bill|mio|mrd|bn|тыс|млн|млрд|мил)",
    re.IGNORECASE,
)


def numbers_disagree(source: str, target: str) -> bool:
    """Each side has a number that the other lacks. One that only one lacks may be written out."""
    if not (_DIGIT.search(source) and _DIGIT.search(target)):
        return False
    left, right = _numbers(source), _numbers(target)
    return _has_more(left, right) and _has_more(right, left)


def _has_more(own: list[set[str]], other: list[set[str]]) -> bool:
    known = set[str]().union(*other)
    return any(readings.isdisjoint(known) for readings in own)


def _numbers(text: str) -> list[set[str]]:
    """For each number, what it may mean. The parts of a date or a decimal count singly."""
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text)
    text = _SHORT_RANGE.sub(r"\g<0>\1", text)
    numbers = []
    for found in _NUMBER.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        # A space may also part two numbers.
        readings = {digits, *found[0].split()} if " " in found[0] else {digits}
        if _FRACTION.match(text, found.start()):
            readings.add(digits.rstrip("0"))
        if _CLOCK.match(text, found.start()):
            readings.add(str(int(digits[:2]) - 12))
        if multiple := _MULTIPLE.match(text, found.start()):
            whole, fraction = multiple.groups("")
            readings.update(whole + fraction + "0" * zeros for zeros in range(1, 10))
        # Zeros alone, as in 8:00 or 5.00, say nothing.
        if readings := {reading.lstrip("0") for reading in readings} - {""}:
            numbers.append(readings)
    return numbers
