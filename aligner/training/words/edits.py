"""Training pairs made by editing translations, so that the model knows more than web pages."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.pipeline.texts import texts_of
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.text.documents import from_sentences
from aligner.training.data import Gold, passages
from aligner.training.words.labels import NEGATED, UNKNOWN, Labelled, unknown_token
from aligner.words.kinds.negation import find_negations
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners, find_partners
from aligner.words.matching.vectors import word_vectors
from aligner.words.pair import WordPair

# None of these sets forbids commercial use.
TRANSLATIONS = ("far", "mac", "textberg", "transread")
_BEADS_A_SET = 1300
# Beads in a pair, so that the model meets a lone sentence as well as a chapter.
_SIZES = (1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5, 12, 30, 100)
# The shares of beads that are edited, cut down to a heading, and left without a counterpart.
_EDITED, _HEADINGS, _UNMATCHED = 0.6, 0.25, 0.02
# Sides whose lengths differ more than this, for their texts, have differences that nobody labelled.
_FAITHFUL = 1.3
# So may a word whose best match has less than this share of the usual similarity.
_STRAY = 0.4
# A longer one has a verb in it.
_LONGEST_NEGATOR = 6
# How often a set is gone through for negations. These two are small.
_NEGATED_ROUNDS = {"transread": 4, "textberg": 2}


class Passage(NamedTuple):
    text: str
    # As in `Labelled`.
    labels: Array

    def cut(self, start: int, end: int | None) -> "Passage":
        return Passage(self.text[start:end], self.labels[start:end])

    def spliced(self, start: int, end: int, new: str, label: int = 1) -> "Passage":
        """With `new`, which differs, in place of a stretch."""
        spaced = " " in self.text.strip() and self.text.count(" ") > len(self.text) / 20
        head = self.cut(0, len(self.text[:start].rstrip()))
        tail = self.cut(len(self.text) - len(self.text[end:].lstrip()), None)
        before = " " * (spaced and bool(head.text and new))
        middle = (
            before + new + " " * (spaced and bool(head.text or new) and tail.text[:1].isalnum())
        )
        labels = np.concatenate([head.labels, np.full(len(middle), label, np.int8), tail.labels])
        return Passage(head.text + middle + tail.text, labels)


Bead = tuple[Passage, Passage]


def edited_pairs(gold: Sequence[Gold], recipe: Recipe, scorers: Scorers) -> list[Labelled]:
    rng, pairs = random.Random(0), []
    for item in passages(gold, _BEADS_A_SET):
        ours, theirs = (from_sentences([text for text, _ in lines]) for lines in item.example)
        matched = [link for link in item.example.links() if link.matched]
        source = from_sentences([ours.passage(link.source) for link in matched])
        target = from_sentences([theirs.passage(link.target) for link in matched])
        links = [Link((n,), (n,)) for n in range(len(matched))]
        pair = WordPair(texts_of(source, target, recipe, scorers), links, unknown_token(recipe))
        editor = _Editor(pair, find_partners(pair, word_vectors(pair)), rng)
        beads = [bead for link in range(len(links)) for bead in editor.beads(link)]
        while beads:
            size = rng.choice(_SIZES)
            pairs.append(_labelled(beads[:size], (source.language, target.language), rng))
            del beads[:size]
        for _ in range(_NEGATED_ROUNDS.get(item.set, 1)):
            negated = [editor.negated(link) for link in range(len(links))]
            pairs.append(_labelled(negated, (source.language, target.language), rng))
    return pairs


class _Editor:
    """Word links say which words of one side an edit of the other leaves without a counterpart."""

    def __init__(self, pair: WordPair, partners: Partners, rng: random.Random) -> None:
        self.pair, self.partners, self.rng = pair, partners, rng
        self.linked = partners.linked
        self.texts = [text.folded for text in pair.texts]
        self.start, self.end = np.hstack(
            [np.stack([cut.start, cut.end]) - cut.origins[cut.sentence] for cut in pair.cuts]
        )
        lengths = np.log([[len(text) + 10 for text in side] for side in self.texts])
        ratios = lengths[0] - lengths[1]
        self.faithful = abs(ratios - np.median(ratios)) < np.log(_FAITHFUL)
        best = partners.notes[:, grid.BEST]
        self.stray = ~self.linked & (pair.letters > 3) & (best < _STRAY * np.median(best))
        self.negations = find_negations(pair, np.zeros(len(pair)))

    def negated(self, link: int) -> Bead:
        """Often with a negation taken out, or put in where the text has one elsewhere."""
        pair, negations, rng, side = self.pair, self.negations, self.rng, self.rng.randrange(2)
        bead = [
            Passage(texts[link], np.full(len(texts[link]), UNKNOWN, np.int8))
            for texts in self.texts
        ]
        groups = negations.group[pair.passage[negations.words] == 2 * link + side].tolist()
        if groups and rng.random() < 0.8:
            words = negations.words[negations.group == rng.choice(groups)]
            answers = self.partners.others[np.isin(self.partners.words, words)]
            answers = answers[negations.plain[answers]]
            if len(answers) and pair.letters[words].max() <= _LONGEST_NEGATOR:
                for word in words[::-1]:
                    bead[side] = bead[side].spliced(self.start[word], self.end[word], "")
                for word in answers:
                    bead[1 - side].labels[self.start[word] : self.end[word]] = NEGATED
        elif rng.random() < 0.6:
            alone = np.bincount(negations.group)[negations.group] == 1
            models = negations.words[alone & (pair.letters[negations.words] <= _LONGEST_NEGATOR)]
            places = [
                (word, model)
                for word in pair.words_of(2 * link + side)
                if pair.lexical[word] and not negations.possible[word : word + 3].any()
                for model in models[pair.type[models - 1] == pair.type[word]]
            ]
            if places:
                word, model = rng.choice(places)
                end = self.end[word]
                bead[side] = bead[side].spliced(end, end, pair.words[model], NEGATED)
        return (bead[0], bead[1]) if bead[side].text else self.negated(link)

    def beads(self, link: int) -> Iterator[Bead]:
        rng, label = self.rng, 0 if self.faithful[link] else UNKNOWN
        bead = [
            Passage(side[link], np.full(len(side[link]), label, np.int8)) for side in self.texts
        ]
        for side in (0, 1):
            words = self.pair.words_of(2 * link + side)
            for word in words[self.stray[words]]:
                bead[side].labels[self.start[word] : self.end[word]] = UNKNOWN
        side = rng.randrange(2)
        if rng.random() < _HEADINGS:
            yield from self._heading(link, side)
        if rng.random() < _EDITED:
            bead[side], bead[1 - side] = self._edited(link, side, bead[side], bead[1 - side])
        if bead[0].text and bead[1].text:
            yield bead[0], bead[1]

    def _edited(self, link: int, side: int, ours: Passage, theirs: Passage) -> Bead:
        rng = self.rng
        kind = rng.choice(["drop", "drop", "add", "replace"])
        size = rng.choice([1, 1, 1, 2, 3] if kind == "replace" else [1, 2, 3, 4, 5, 7, 10])
        words = self._stretch(2 * link + side, size)
        if not len(words):
            return ours, theirs
        new = ""
        if kind != "drop":
            # From nearby, so that it is on the same subject.
            other = (link + rng.randint(2, 9)) % len(self.pair.links)
            new = self._text(self._stretch(2 * other + side, size))
        start, end = self.start[words[0]], self.end[words[-1]]
        if kind == "add":
            return ours.spliced(start, start, new), theirs
        orphans = self._orphans(words)
        if not len(orphans) or new.casefold() == self._text(words).casefold():
            return ours, theirs
        labels = theirs.labels.copy()
        for word in self.pair.words_of(2 * link + 1 - side):
            near = abs(orphans - word).min()
            if near == 0 or (near <= 2 and not self.linked[word]):
                inside = near == 0 or orphans[0] < word < orphans[-1]
                labels[self.start[word] : self.end[word]] = 1 if inside else UNKNOWN
        return ours.spliced(start, end, new), Passage(theirs.text, labels)

    def _heading(self, link: int, side: int) -> Iterator[Bead]:
        """A few words and their translation, mostly in capitals, which encoders read badly."""
        words = self._stretch(2 * link + side, self.rng.choice([1, 2, 2, 3, 4]))
        others = self._orphans(words)
        if len(others) and others[-1] - others[0] == len(others) - 1 and self.linked[words].all():
            differs = self.rng.random() < 0.12
            if differs:
                other = (link + self.rng.randint(2, 9)) % len(self.pair.links)
                others = self._stretch(2 * other + 1 - side, len(others))
            cases = self.rng.choice(
                [[str.upper] * 2] * 3 + [[str.upper, str.title], [str.capitalize] * 2]
            )
            texts = [
                case(self._text(part)) + self.rng.choice(["", "", "."])
                for case, part in zip(cases, (words, others), strict=True)
            ]
            if len(others):
                ours, theirs = (
                    Passage(text, np.full(len(text), differs, np.int8)) for text in texts
                )
                yield (theirs, ours) if side else (ours, theirs)

    def _stretch(self, passage: int, size: int) -> Array:
        """Up to so many words of one clause, the last a full one; often the clause's end."""
        words = self.pair.words_of(passage)
        lexical = self.pair.lexical[words]
        full = lexical & (self.pair.letters[words] > 3)
        if size > 2 and self.rng.random() < 0.5:
            full &= ~np.append(lexical[1:], False)
        if not full.any():
            return words[:0]
        last = first = self.rng.choice(np.flatnonzero(full).tolist())
        while first > max(last - size + 1, 0) and lexical[first - 1]:
            first -= 1
        return words[first : last + 1]

    def _orphans(self, words: Array) -> Array:
        """The words whose partners are all among these."""
        partners = self.partners
        among = np.isin(partners.others, words)
        return np.flatnonzero(partners.any(among) & ~partners.any(~among))

    def _text(self, words: Array) -> str:
        if not len(words):
            return ""
        text = self.texts[self.pair.side[words[0]]][self.pair.link[words[0]]]
        return text[self.start[words[0]] : self.end[words[-1]]]


def _labelled(beads: list[Bead], languages: Sequence[str | None], rng: random.Random) -> Labelled:
    sides: tuple[list[Passage], list[Passage]] = [], []
    links = []
    for number, bead in enumerate(beads):
        link, side = Link((len(sides[0]),), (len(sides[1]),)), rng.randrange(2)
        if number and rng.random() < _UNMATCHED:
            links.append(link.undone()[side])
            sides[side].append(Passage(bead[side].text, np.ones_like(bead[side].labels)))
        else:
            links.append(link)
            sides[0].append(bead[0])
            sides[1].append(bead[1])
    (source, ours), (target, theirs) = map(_document, sides, languages)
    return Labelled((source, target), links, (ours, theirs))


def _document(side: Sequence[Passage], language: str | None) -> tuple[Document, Array]:
    document = from_sentences([passage.text for passage in side], language=language)
    labels = np.full(len(document.text), UNKNOWN, np.int8)
    for sentence, text, passage in zip(document.sentences, document.texts, side, strict=True):
        if text == passage.text:
            labels[sentence.start : sentence.end] = passage.labels
    return document, labels
