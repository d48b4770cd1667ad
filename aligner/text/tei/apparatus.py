"""Chooses one reading from each entry of a TEI critical apparatus."""

from collections.abc import Iterator

from aligner.core.errors import InputError
from aligner.text.markup import XML_ID, Element, children, descendants, local_name


class Apparatus:
    def __init__(self, root: Element, witness: str | None, name: str) -> None:
        self._sigla = {witness.lstrip("#")} if witness else set()
        self._named = witness is not None
        declared = {element.get(XML_ID): element for element in descendants(root, "witness")}
        cited = [
            siglum
            for reading in descendants(root, "lem", "rdg", "rdgGrp")
            for siglum in _sigla_of(reading)
        ]
        known = list(dict.fromkeys(filter(None, [*cited, *declared])))
        if known and not self._sigla <= set(known):
            raise InputError(f"{name} has no witness {witness}. Choose from {', '.join(known)}.")
        # Where an entry has no lemma, following one witness throughout gives a text that existed.
        self._sigla = self._sigla or set(cited[:1])
        for siglum in self._sigla & declared.keys():
            groups = declared[siglum].iterancestors("{*}listWit", "{*}witness")
            self._sigla |= {group.get(XML_ID) for group in groups}

    def choose(self, entry: Element) -> Element | None:
        readings = list(_readings(entry, []))
        attested = [reading for reading, sigla in readings if not self._sigla.isdisjoint(sigla)]
        lemmas = [reading for reading, _ in readings if local_name(reading) == "lem"]
        anonymous = [reading for reading, sigla in readings if not sigla]
        ranked = attested + lemmas if self._named else lemmas + attested
        return next(iter(ranked + anonymous), None)


def _readings(group: Element, inherited: list[str]) -> Iterator[tuple[Element, list[str]]]:
    for child in children(group, "lem", "rdg", "rdgGrp"):
        sigla = _sigla_of(child) or inherited
        if local_name(child) == "rdgGrp":
            yield from _readings(child, sigla)
        else:
            yield child, sigla


def _sigla_of(reading: Element) -> list[str]:
    return [pointer.rpartition("#")[2] for pointer in reading.get("wit", "").split()]
