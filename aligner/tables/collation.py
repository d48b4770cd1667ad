"""Align many versions progressively: each once, with all that the earlier ones hold."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document

# A version's name and the index of a sentence there.
Place = tuple[str, int]


class Bridge(NamedTuple):
    """The matched links that a collation found between two versions: a row of its table."""

    source_version: str
    target_version: str
    # The links hold only for these very sentences.
    source_digest: str
    target_digest: str
    links: Sequence[Link]


def sentences_digest(document: Document) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(document.texts), digest_size=12).hexdigest()


def collate(
    versions: Mapping[str, Document], align: Callable[[Document, Document], Alignment]
) -> list[Bridge]:
    """One alignment for each version but the first, where all pairs would take their square."""
    found: defaultdict[tuple[str, str], list[Link]] = defaultdict(list)
    # Every passage so far, in the wording of the latest version that has it.
    known: list[Place] = []
    for name, document in versions.items():
        if not known:
            known = [(name, index) for index in range(len(document))]
            continue
        earlier, known = known, []
        for link in align(document, _composite(earlier, versions)).links:
            theirs = [earlier[index] for index in link.target]
            known += [(name, index) for index in link.source] or theirs
            for other in dict(theirs) if link.source else ():
                indices = tuple(sorted(index for own, index in theirs if own == other))
                found[other, name].append(Link(indices, link.source, link.score))
    digests = {name: sentences_digest(document) for name, document in versions.items()}
    return [Bridge(a, b, digests[a], digests[b], links) for (a, b), links in found.items()]


def _composite(places: Sequence[Place], versions: Mapping[str, Document]) -> Document:
    texts: list[str] = []
    sentences, start, paragraph = [], 0, -1
    for name, index in places:
        own, text = versions[name].sentences, versions[name].texts[index]
        paragraph += not texts or not index or own[index].paragraph != own[index - 1].paragraph
        sentences.append(
            own[index]._replace(start=start, end=start + len(text), paragraph=paragraph)
        )
        texts.append(text)
        start += len(text) + 1
    languages = {versions[name].language for name in dict(places)}
    return replace(
        versions[places[0][0]],
        text=" ".join(texts),
        sentences=tuple(sentences),
        language=languages.pop() if len(languages) == 1 else None,
    )
