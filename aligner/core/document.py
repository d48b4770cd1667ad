"""A text and its sentences, and the pairs of versions that a corpus lists."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from aligner.core.correction import Correction
from aligner.core.locations import folder_of, inside, real, split_selector, without_folders

Role = Literal["body", "heading", "note", "speaker", "stage", "contents", "index", "boilerplate"]
# These stay in the text, but are no cut or insertion where the other version lacks them.
PARATEXT: frozenset[Role] = frozenset({"contents", "index", "boilerplate"})


class Sentence(NamedTuple):
    """A span of a document's text, in code points. Only white space lies between two sentences."""

    start: int
    end: int
    paragraph: int = 0
    heading: bool = False
    xml_id: str | None = None
    # The zero-based line of a file that is read a sentence a line; beads count these.
    line: int | None = None
    # The file's name, without its folders.
    file: str | None = None
    # The headings or division labels around it, outermost first. A heading is in its own section.
    section: tuple[str, ...] = ()
    # Where it starts, as the edition numbers its pages and its lines or verses.
    page: str | None = None
    edition_line: str | None = None
    # A citation for people.
    ref: str | None = None
    role: Role = "body"
    # For a sentence of a note: which of the document's notes it is in, that note's number as the
    # edition prints it, its type, and the offset in the text at which it is called.
    note: int | None = None
    note_number: str | None = None
    note_type: str | None = None
    note_anchor: int | None = None
    # Italics and the like, as offsets into the document's text.
    emphasis: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    sentences: tuple[Sentence, ...]
    language: str | None = None
    # What the user must be told, such as that a damaged file was read all the same.
    warnings: tuple[str, ...] = ()
    # As its file gives it: 1859, 1859-11 or 1859-11-24.
    date: str | None = field(default=None, compare=False)
    # The rest of a sentence, from each place within it where a page or a line begins.
    turns: tuple[Sentence, ...] = field(default=(), compare=False)

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def texts(self) -> list[str]:
        """Each sentence as the edition has it."""
        return [self.text[sentence.start : sentence.end] for sentence in self.sentences]

    def passage(self, indices: Iterable[int]) -> str:
        """These sentences, joined as their script joins sentences."""
        texts = [text for index in indices if (text := self.texts[index])]
        return "".join([*(text + self.space_after(text) for text in texts[:-1]), *texts[-1:]])

    def only(self, kept: Sequence[int]) -> "Document":
        """The same text, with these of its sentences."""
        if len(kept) == len(self):
            return self
        return replace(self, sentences=tuple(self.sentences[index] for index in kept))

    def part_of(self, sentence: Sentence, start: int, end: int) -> Sentence:
        """Cited by the page and line on which the part starts."""
        passed = bisect_right(self.turns, start, key=lambda turn: turn.start)
        if passed and (turn := self.turns[passed - 1]).start > sentence.start:
            sentence = turn._replace(role=sentence.role, emphasis=sentence.emphasis)
        clipped = ((max(left, start), min(right, end)) for left, right in sentence.emphasis)
        emphasis = tuple((left, right) for left, right in clipped if left < right)
        return sentence._replace(start=start, end=end, emphasis=emphasis)

    @staticmethod
    def space_after(sentence: str) -> str:
        """None after Chinese or Japanese punctuation, which brings its own."""
        bare = sentence.rstrip("”’\"')…—.!?")
        last = bare[-1:] or " "
        wide = unicodedata.east_asian_width(last) in ("W", "F", "H")
        punctuated = unicodedata.category(last).startswith("P")
        ideograph = bare != sentence and unicodedata.name(last, "").startswith(
            ("CJK", "HIRA", "KATA")
        )
        return "" if wide and (punctuated or ideograph) else " "


class Cell(NamedTuple):
    """A text in a table. Once it is fetched, `folder` has a copy that is named by the digest."""

    folder: str = ""
    digest: str = ""
    size: int = 0
    is_list: bool = False
    # Why there is no text.
    fault: str | None = None


@dataclass(frozen=True)
class Version:
    name: str
    files: tuple[str, ...]
    language: str | None = None
    # In place of files.
    cell: Cell | None = None
    # The cuts and joins from the logs of all its pairs, as if it were their source.
    mends: tuple[Correction, ...] = ()

    @cached_property
    def folders(self) -> list[str]:
        """Those that hold its files."""
        return [folder_of(split_selector(file)[0]) for file in self.files]


@dataclass(frozen=True)
class Pair:
    id: str
    work: str
    source: Version
    target: Version
    gold: str | None = None
    corrections: tuple[str, ...] = ()
    # The corpus's folder.
    root: str | None = field(default=None, compare=False)
    # What the numbers mean, if the gold is in beads.
    gold_counts: Literal["lines", "sentences"] = "lines"

    @property
    def inputs(self) -> list[str]:
        texts = (split_selector(file)[0] for file in (*self.source.files, *self.target.files))
        return [*texts, *filter(None, [self.gold]), *self.corrections]

    def without_folders(self, message: str) -> str:
        """With paths relative to the corpus, and other files by their name alone."""
        outside = (file for file in self.inputs if not (self.root and inside(self.root, file)))
        folders = [*map(folder_of, outside), *filter(None, [self.root])]
        return without_folders(message, [*folders, *map(real, folders)])
