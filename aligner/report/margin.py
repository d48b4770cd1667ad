"""The citations that stand in a column's margin."""

import re
from html import escape

from aligner.core.document import Document, Sentence
from aligner.tables.witnesses import citations

# Where "Introduction ¶ 3" or "Preface, p. 7" passes from its title to the place.
_TITLE_END = re.compile(r" (?=¶ )|, (?=[pln]\. |note$|\d)|$")
_SHORT_TITLE = 6


class Margin:
    def __init__(self, document: Document) -> None:
        self._sentences = document.sentences
        self.references = list(
            citations(
                [one.ref for one in self._sentences], [one.paragraph for one in self._sentences]
            )
        )
        self._title_lengths = list(map(_title_length, document.sentences))
        # In letters, with their titles and without.
        self.full_width = max(map(len, self.references), default=0)
        cut = zip(self.references, self._title_lengths, strict=True)
        self.width = max((len(reference) - title for reference, title in cut), default=0)

    def link(self, index: int, address: str) -> str:
        """A title is set apart, so that it can give way while the running head shows it."""
        reference, length = self.references[index], self._title_lengths[index]
        title = f"<bdi>{escape(reference[:length])}</bdi>" if length else ""
        classes = "ref" + " again" * self._repeats(index) + " bare" * (length == len(reference))
        return f'<a class="{classes}" href="#{address}">{title}{escape(reference[length:])}</a>'

    def _repeats(self, index: int) -> bool:
        """A speaker is cited as the line that follows, and that line should show the citation."""
        if self._sentences[index].role == "speaker":
            return True
        follows = index > 0 and self._sentences[index - 1].role != "speaker"
        return follows and self.references[index] == self.references[index - 1]


def _title_length(sentence: Sentence) -> int:
    """Of the section's title that opens the citation, unless that is a number or short."""
    reference, (title, *_) = sentence.ref or "", sentence.section or [""]
    end = _TITLE_END.search(reference)
    is_title = end and end.start() > _SHORT_TITLE and reference[:_SHORT_TITLE] in title
    return end.end() if end and is_title else 0
