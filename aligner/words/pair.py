"""The words of both texts in one list, the source's first, with what their letters say."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import regex

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.text.language import primary_language
from aligner.text.language_model import identifier
from aligner.words.cutting import Text, cut_words
from aligner.words.kinds.orthography import has_rules, spelling_key
from aligner.words.scanning import numbered_words

# From so many on, work is worth sharing among threads.
MANY_WORDS = 20_000

_LEXICAL = regex.compile(r"[\p{L}\p{N}\p{Sc}\p{So}%‰&§+−=±×÷≤≥]")
_IDEOGRAPH = regex.compile(r"\p{Han}")
# Texts are in one language if their links share this much of their words: where the codes agree,
# where they say nothing, and where they differ.
_SHARED_IN_ONE, _SHARED, _SHARED_IN_TWO = 0.15, 0.4, 0.7
# In words. The language of a shorter text is a guess, and further guesses this likely count too.
_SHORT_TEXT, _LIKELY = 40, 0.03
_LETTERS_A_WORD = 6
_WIDESPREAD = {"ar", "de", "en", "es", "fr", "it", "ja", "pt", "ru", "zh"}


class WordPair:
    """An array has a row a word, unless it says otherwise."""

    def __init__(self, texts: Sequence[Text], links: Sequence[Link], unknown: int = -1) -> None:
        """`unknown` is the id of the token that the encoder gives for what it cannot read."""
        self.texts, self.links, self.unknown = texts, links, unknown
        self.cuts = ours, theirs = [cut_words(t.folded, t.encodings, unknown) for t in texts]
        # The distinct words as they are written, and each word's place among them.
        self.forms, self.form = numbered_words(
            ours.text + theirs.text,
            np.concatenate([ours.start, theirs.start + len(ours.text)]),
            np.concatenate([ours.end, theirs.end + len(ours.text)]),
        )
        self.words = np.array(self.forms, object)[self.form]
        self.middle = len(ours.start)
        self.sides = slice(0, self.middle), slice(self.middle, len(self.words))
        self.side = (np.arange(len(self.words)) >= self.middle).astype(np.int64)
        # The target's sentences are numbered on from the source's.
        first = len(texts[0].folded)
        self.sentence = np.concatenate([ours.sentence, theirs.sentence + first])
        self._spans = [(link.source, tuple(j + first for j in link.target)) for link in links]
        owners = np.full(first + len(texts[1].folded), -1)
        sentences = [source + target for source, target in self._spans]
        owners[list(chain(*sentences))] = np.arange(len(links)).repeat(list(map(len, sentences)))
        self.link = owners[self.sentence]
        # One side of one link: twice the link's number, plus one for the target.
        self.passage = 2 * self.link + self.side
        self._order = np.argsort(self.passage, kind="stable")
        self.sizes = np.bincount(self.passage, minlength=2 * len(links))
        self._offsets = [0, *self.sizes.cumsum().tolist()]

    def __len__(self) -> int:
        return len(self.words)

    def words_of(self, passage: int) -> Array:
        return self._order[self._offsets[passage] : self._offsets[passage + 1]]

    def words_in(self, passages: Array) -> Array:
        """Those of the passages that this mask gives, passage by passage."""
        return self._order[passages.repeat(self.sizes)]

    def forms_of(self, words: Array) -> list[int]:
        """The places of the forms that these words have."""
        return np.flatnonzero(np.bincount(self.form[words])).tolist()

    def each(self, of_form: Callable[[str], Any]) -> Array:
        """A function of every word, called once for each distinct one."""
        return np.array(list(map(of_form, self.forms)))[self.form]

    def by_initial(self, of_character: Callable[[str], Any]) -> Array:
        """A function of every word's first character, called once for each distinct one."""
        characters, initial = self._initials
        return np.array(list(map(of_character, characters)))[initial]

    def among(self, characters: str) -> Array:
        """Whether it is one of these punctuation marks."""
        return self.by_initial(characters.__contains__)

    def sum_by_passage(self, values: Array) -> Array:
        return np.bincount(self.passage, values, len(self.sizes))

    def any_by_passage(self, words: Array) -> Array:
        """Whether each has one of these words, which a mask or their numbers give."""
        return np.bincount(self.passage[words], minlength=len(self.sizes)) > 0

    def any_by_link(self, words: Array) -> Array:
        return np.bincount(self.link[words], minlength=len(self.links)) > 0

    @cached_property
    def _initials(self) -> tuple[list[str], Array]:
        characters, initial = numbered([form[0] for form in self.forms])
        return characters, initial[self.form]

    @cached_property
    def languages(self) -> list[tuple[str, ...]]:
        """For each side, the languages that it may be in."""
        return [
            likely_languages(text.document.language, cut.text)
            for text, cut in zip(self.texts, self.cuts, strict=True)
        ]

    @cached_property
    def matched(self) -> Array:
        return np.array([link.matched for link in self.links])[self.link]

    @cached_property
    def same_reading(self) -> Array:
        """A row a link."""
        folded = [*self.texts[0].folded, *self.texts[1].folded]
        space_after = self.texts[0].document.space_after

        def joined(indices: tuple[int, ...]) -> str:
            if len(indices) == 1:
                return folded[indices[0]]
            parts = ((folded[i], space_after(folded[i])) for i in indices[:-1])
            return "".join([*chain(*parts), folded[indices[-1]]])

        return np.array([bool(a and b) and joined(a) == joined(b) for a, b in self._spans])

    @cached_property
    def compared(self) -> Array:
        """Whether its link has two sides that differ. The others may be nearly all of a book."""
        return self.matched & ~self.same_reading[self.link]

    @cached_property
    def lexical(self) -> Array:
        """Whether it is a word proper or a symbol such as €, and no punctuation mark."""
        return self.by_initial(lambda first: bool(_LEXICAL.match(first)))

    @cached_property
    def digits(self) -> Array:
        return self.by_initial(str.isdecimal)

    @cached_property
    def capitalised(self) -> Array:
        return self.by_initial(str.isupper)

    @cached_property
    def upper(self) -> Array:
        return self.each(str.isupper)

    @cached_property
    def in_capitals(self) -> Array:
        """Whether a side of its link is all in capitals, which encoders cut into mere letters."""
        upper = self.any_by_passage(self.upper & (self.letters > 1))
        other = self.any_by_passage(self.by_initial(str.isalpha) & ~self.upper)
        return self.any_by_link((upper & ~other)[self.passage])[self.link] & self.matched

    @cached_property
    def letters(self) -> Array:
        """Its length. An ideograph says as much as four letters."""
        return self.each(len) * self.by_initial(lambda first: 4 if _IDEOGRAPH.match(first) else 1)

    @cached_property
    def weights(self) -> Array:
        """How much a word counts: its letters, up to six, so that particles count little."""
        return self.letters.clip(max=6) * self.lexical

    @cached_property
    def caseless(self) -> Array:
        """A number a word, the same whatever its case."""
        return numbered(list(map(str.casefold, self.forms)))[1][self.form]

    @cached_property
    def type(self) -> Array:
        """As `caseless`, but no two sides share a number."""
        return 2 * self.caseless + self.side

    @cached_property
    def occurrences(self) -> Array:
        """How often its text has the word."""
        return np.bincount(self.type)[self.type]

    @cached_property
    def opens(self) -> Array:
        """Whether it begins its sentence."""
        return np.diff(self.sentence, prepend=-1) != 0

    @cached_property
    def spelling(self) -> str | None:
        """The language whose rules of spelling apply, if both texts are in one."""
        ours, theirs = self.languages
        return next(
            filter(has_rules, [*(one for one in ours if one in theirs), *ours, *theirs]), None
        )

    @cached_property
    def _spelt(self) -> Array:
        keys = self.forms.copy()
        for form in self.forms_of(self.compared):
            keys[form] = spelling_key(keys[form], self.spelling)
        return numbered(keys)[1][self.form]

    @property
    def keys(self) -> Array:
        """A number a word, the same for spellings of one word."""
        return self._spelt if self.one_language else self.caseless

    @cached_property
    def one_language(self) -> bool:
        """By their words as much as by their codes, which for short texts are often wrong."""
        first, second = (primary_language(text.document.language) for text in self.texts)
        long = min(self.middle, len(self) - self.middle) > _SHORT_TEXT
        if first and first == second:
            least, keys = _SHARED_IN_ONE, self._spelt
        elif first and second and long:
            least, keys = _SHARED_IN_TWO, self.caseless
        else:
            least, keys = _SHARED, self._spelt
        telling = self.matched & self.lexical & ~self.digits & ~(self.capitalised & ~self.opens)
        copied = np.count_nonzero(telling & ~self.compared) / 2
        words = np.flatnonzero(telling & self.compared)
        codes = distinct(2 * (self.link[words] * len(self.forms) + keys[words]) + self.side[words])
        shared = np.count_nonzero(codes[1:] == codes[:-1] ^ 1)
        fewer = np.bincount(codes & 1, minlength=2).min()
        return bool(shared + copied >= least * max(fewer + copied, 1))


def distinct(codes: Array) -> Array:
    """In order. Many times quicker than `np.unique`, which hashes. None may be negative."""
    codes = np.sort(codes)
    return codes[np.diff(codes, prepend=-1) > 0]


def numbered(items: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct items, and each item's place among them."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.int64, len(items))


def likely_languages(code: str | None, text: str) -> tuple[str, ...]:
    given = primary_language(code)
    short = len(text) <= _SHORT_TEXT * _LETTERS_A_WORD
    if given and not short:
        return (given,)
    ranked = identifier().rank(text[:4000])
    guesses = [language for language, probability in ranked[:3] if probability > _LIKELY]
    if short and not given:
        # A few words look like any language, so those that have most texts get their chance.
        guesses += [language for language, _ in ranked if language in _WIDESPREAD][:2]
    return tuple(dict.fromkeys(filter(None, [given, *guesses])))
