"""Read gold from XCES and InterText, whose links name sentences by id."""

import re
from typing import Any

from lxml import etree

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.tables.numbering import own_ids, positions

# s12 or 12: the twelfth sentence. s3.2 or 3:2: the second of the third paragraph.
_POSITION = re.compile(r"s?(\d{1,9})(?:[.:](\d{1,9}))?")


def read_link_group(text: str, name: str, source: Document, target: Document) -> list[Link]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}. Mend it there.") from None
    group, backwards = _choose_group(root, name, source, target)
    # InterText, whose root is the group itself, puts the ids of toDoc first.
    intertext = group is root
    sources, targets = _Ids(source), _Ids(target)
    links = []
    for element in group.iter("{*}link"):
        where = f"{name}, line {element.sourceline}"
        sides = element.get("xtargets", "").split(";")
        if len(sides) != 2:
            raise InputError(f'{where}: a link needs two sides, as in xtargets="s1 s2;s1".')
        left, right = reversed(sides) if intertext != backwards else sides
        links.append(Link(sources.find(left, where), targets.find(right, where)))
    if intertext and links:
        sources.check_all_named(name)
        targets.check_all_named(name)
    return links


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
    return 2 * len(words & _words(document.name)) + ((document.language or "").lower() in words)


def _words(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.lower())) - {"xml", "gz", "txt"}


class _Ids:
    """Sentences by the edition's own ids, or else by position."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.named: set[int] = set()
        self.indices: dict[str | tuple[int, ...], int] = {
            sentence.xml_id: index
            for index, sentence in enumerate(document.sentences)
            if sentence.xml_id
        }
        self.by_position = own_ids(document) is None
        if self.by_position:
            self.indices.update({place: index for index, place in enumerate(positions(document))})
            self.indices.update({(index + 1,): index for index in range(len(document))})

    def find(self, ids: str, where: str) -> tuple[int, ...]:
        found = []
        for name in ids.split():
            index = self.indices.get(name)
            if index is None and (position := _POSITION.fullmatch(name)):
                index = self.indices.get(tuple(int(n) for n in position.groups() if n))
            if index is None:
                raise InputError(f"{where}: {self._text} has no sentence {name[:60]!r}. {_REMEDY}")
            found.append(index)
        self.named.update(found)
        return tuple(found)

    def check_all_named(self, name: str) -> None:
        """InterText links every sentence, so any left over mean that the text was split anew."""
        if self.by_position and len(self.named) < len(self.document):
            raise InputError(
                f"{name} links {len(self.named)} of the sentences of {self._text}. {_REMEDY}"
            )

    @property
    def _text(self) -> str:
        return f"{self.document.name} ({len(self.document)} sentences)"


_REMEDY = "Align the sentence files that the gold was made from, in its order."
