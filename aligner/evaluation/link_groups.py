"""Read gold from XCES and InterText, whose links name sentences by id."""

import re
from typing import Any

from lxml import etree

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.tables.numbering import own_ids, positions
from aligner.text.language import primary_language

# s12 or 12: the twelfth sentence. s3.2 or 3:2: the second of the third paragraph.
_POSITION = re.compile(r"s?(\d{1,9})(?:[.:](\d{1,9}))?")
_REMEDY = "Align the sentence files that the gold was made from, in its order."


def read_link_group(text: str, name: str, source: Document, target: Document) -> list[Link]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}. Mend it there.") from None
    group, backwards = _choose_group(root, name, source, target)
    # InterText, whose root is the group itself, puts the ids of toDoc first.
    intertext = group is root
    places, sources, targets = [], [], []
    for element in group.iter("{*}link"):
        places.append(f"{name}, line {element.sourceline}")
        sides = element.get("xtargets", "").split(";")
        if len(sides) != 2:
            raise InputError(f'{places[-1]}: a link needs two sides, as in xtargets="s1 s2;s1".')
        left, right = reversed(sides) if intertext != backwards else sides
        sources.append(left.split())
        targets.append(right.split())
    found = (_find(sources, source, places, intertext), _find(targets, target, places, intertext))
    return [Link(left, right) for left, right in zip(*found, strict=True)]


def _choose_group(root: Any, name: str, source: Document, target: Document) -> tuple[Any, bool]:
    """The group about these texts, and whether its fromDoc is the target."""
    groups = list(root.iter("{*}linkGrp"))
    if not groups:
        raise InputError(f"{name} has no linkGrp. Gold must be beads, XCES or InterText.")

    def fit(group: Any, backwards: bool) -> int:
        paths = (group.get(end) or root.get(end, "") for end in ("fromDoc", "toDoc"))
        return sum(map(_likeness, paths, (target, source) if backwards else (source, target)))

    ranked = sorted(groups, key=lambda group: -max(fit(group, False), fit(group, True)))
    fits = [max(fit(group, False), fit(group, True)) for group in ranked[:2]]
    if fits[1:] == fits[:1]:
        raise InputError(
            f"{name} has {len(groups)} groups of links, and their fromDoc and toDoc do not say "
            f"which is about {source.name} and {target.name}. Keep only that linkGrp."
        )
    return ranked[0], fit(ranked[0], True) > fit(ranked[0], False)


def _likeness(path: str, document: Document) -> int:
    """How much of a path such as `de/Kafka.xml.gz` names the document or its language."""
    words = _words(path)
    return 2 * len(words & _words(document.name)) + (primary_language(document.language) in words)


def _words(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.lower())) - {"xml", "gz", "txt"}


def _find(
    sides: list[list[str]], document: Document, places: list[str], intertext: bool
) -> list[tuple[int, ...]]:
    """One side of each link: by the edition's ids if they serve throughout, or else by position."""
    # A paragraph's id stands for all its sentences.
    known: dict[object, list[int]] = {}
    for index, sentence in enumerate(document.sentences):
        known.setdefault(sentence.xml_id, []).append(index)
    by_position = not own_ids(document) and not all(key in known for side in sides for key in side)
    if by_position:
        known = {place: [index] for index, place in enumerate(positions(document))}
        known |= {(index + 1,): [index] for index in range(len(document))}

    found = []
    text = f"{document.name} ({len(document)} sentences)"
    for side, place in zip(sides, places, strict=True):
        indices = []
        for name in side:
            if (key := _position(name) if by_position else name) not in known:
                raise InputError(f"{place}: {text} has no sentence {name[:60]!r}. {_REMEDY}")
            indices += known[key]
        found.append(tuple(indices))
    # InterText links every sentence, so any left over mean that the text was split another way.
    if intertext and by_position and (linked := len(set().union(*found))) < len(document):
        raise InputError(f"{places[-1]}: it links {linked} of the sentences of {text}. {_REMEDY}")
    return found


def _position(name: str) -> tuple[int, ...]:
    found = _POSITION.fullmatch(name)
    return tuple(int(number) for number in found.groups() if number) if found else ()
