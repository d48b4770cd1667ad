"""Spaces for TEI that is tokenised with `w` and `pc`."""

import re

from aligner.text.blocks import NO_BREAK
from aligner.text.markup import Element, descendants, local_name
from aligner.text.scripts import UNSPACED

_CLOSING_QUOTES = {"»": "«", "«": "»", "›": "‹", "‹": "›", "„": "“", "‚": "‘", "“": "”", "‘": "’"}
_JOINS_LEFT = re.compile(
    f"[.,;:!?…)\\]}}%،؛؟।”’]+$|(?:n['’]t|['’](?:s|d|m|ll|re|ve))$|[{UNSPACED}]"
)
_JOINS_RIGHT = re.compile(f"[(\\[{{¿¡]$|(?i:[cdjlmnst]|\\w*qu|\\w+ll)['’]$|.*[{UNSPACED}]$")


def has_spaces(text: Element) -> bool:
    """Whether white space between this text's tokens is its own, and not indentation."""
    votes = 0
    for word in descendants(text, "w"):
        following = word.getnext()
        if following is not None and local_name(following) in ("w", "c"):
            gap = word.tail or (following.text if local_name(following) == "c" else None)
            votes += 1 if gap and "\n" not in gap else -1
    return votes > 0


class Spacer:
    """Says what stands between a token and the one before it."""

    def __init__(self, *, has_spaces: bool) -> None:
        self._has_spaces = has_spaces
        self._after_token = False
        self._joins_next = False
        self._closing: set[str] = set()
        self._open_straight: set[str] = set()

    def before(self, token: Element) -> str:
        join = token.get("join")
        left, right = join in ("left", "both"), join in ("right", "both")
        if join is None and not self._has_spaces:
            left, right = self._habit("".join(token.itertext()).strip())
        follows, joined = self._after_token, left or self._joins_next
        self._after_token, self._joins_next = True, right
        if not follows:
            return ""
        return NO_BREAK if joined else "" if self._has_spaces else " "

    def interrupt(self, text: str) -> None:
        """Untagged text brings its own spaces, unless it is bare punctuation."""
        self._after_token, self._joins_next = text[-1] in ",;:.!?]", False

    def end_block(self) -> None:
        self._after_token = False
        self._open_straight.clear()

    def _habit(self, token: str) -> tuple[bool, bool]:
        """Whether such a token clings to the left, and to the right."""
        if token in ('"', "'"):
            self._open_straight ^= {token}
            return token not in self._open_straight, token in self._open_straight
        # Guillemets point either way: the first of a kind in the file is an opening one.
        if token in _CLOSING_QUOTES and token not in self._closing:
            self._closing.add(_CLOSING_QUOTES[token])
            return False, True
        left = token in self._closing or bool(_JOINS_LEFT.match(token))
        return left, bool(_JOINS_RIGHT.match(token))
