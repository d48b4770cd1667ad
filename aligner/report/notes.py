"""Where notes are called, and the order that puts each below the sentence that calls it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from aligner.core.document import Document

# The sentences that a row holds, in each column.
Passage = Sequence[Sequence[int]]


class Call(NamedTuple):
    sentence: int
    offset: int
    # The note's first sentence.
    note: int


def calls_of(document: Document) -> dict[int, Call]:
    """For each sentence of a note that has an anchor, that note's call."""
    sentences, starts = document.sentences, [sentence.start for sentence in document.sentences]
    calls: dict[int, Call] = {}
    firsts: dict[int | None, int] = {}
    for index, sentence in enumerate(sentences):
        if (offset := sentence.note_anchor) is None:
            continue
        host = bisect_left(starts, offset)
        # A call between two sentences belongs to the first, unless only the second touches it.
        opens = host < len(starts) and starts[host] == offset
        if host and not (opens and sentences[host - 1].end < offset):
            host -= 1
        offset = min(max(offset, sentences[host].start), sentences[host].end)
        calls[index] = Call(host, offset, firsts.setdefault(sentence.note, index))
    return calls


def called_by(passages: Sequence[Passage], calls: Sequence[Mapping[int, Call]]) -> dict[int, int]:
    """For each passage that is all notes, the number of the passage that calls it."""
    homes = {
        (column, index): number
        for number, passage in enumerate(passages if any(calls) else ())
        for column, indices in enumerate(passage)
        for index in indices
    }
    notes: dict[int, list[tuple[int, Call]]] = {}
    for number, passage in enumerate(passages if homes else ()):
        places = [(column, index) for column, indices in enumerate(passage) for index in indices]
        if places and all(index in calls[column] for column, index in places):
            notes[number] = [(column, calls[column][index]) for column, index in places]
    # A note stays in one piece, so what a later column adds to it follows the earlier column.
    hosts: dict[tuple[int, Call], int] = {}
    for own in sorted(notes.values(), key=lambda own: own[0][0]):
        column, call = own[0]
        host = hosts.get(own[0], homes[column, call.sentence])
        for note in own:
            hosts.setdefault(note, host)
    return {number: hosts[own[0]] for number, own in notes.items()}


def below_hosts(count: int, hosts: Mapping[int, int]) -> Iterator[int]:
    """The numbers up to `count`, each that has a host directly after it."""
    guests = defaultdict(list)
    for guest in sorted(hosts, reverse=True):
        guests[hosts[guest]].append(guest)
    done = set()
    # Notes that call each other in a ring are reached from no other row, and come last.
    for first in sorted(range(count), key=hosts.__contains__):
        waiting = [first]
        while waiting:
            if (number := waiting.pop()) not in done:
                done.add(number)
                yield number
                waiting += guests.get(number, ())
