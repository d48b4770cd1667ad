"""Leaves one layer of a revised text in the tree: the first, or the final one."""

from collections.abc import Iterator, Mapping

from aligner.settings.sections import Reading
from aligner.text.markup import Element, children, descendants, lies_in, local_name
from aligner.text.tei.moves import transpose
from aligner.text.tei.numbering import SILENT_PAGE
from aligner.text.tei.spans import UNREAD, Span, erase, is_marker, pointed_at, pointers, whole

# With the names that the Shelley-Godwin Archive's collations use.
_DELETIONS = ("del", "delSpan", "mdel")
_ADDITIONS = ("add", "addSpan", "sga-add")
_LAYOUT = ("lb", "pb", "cb", "milestone", "space", "l", "line", "p")


def choose_layer(
    root: Element, reading: Reading, ids: Mapping[str, Element], ends: Mapping[Element, Element]
) -> list[str]:
    """Returns the warnings."""
    absent, spared = set(descendants(root, *_ADDITIONS)), list[Span]()
    if reading.layer == "final":
        cancelled, spared = _cancellations(root, ids, ends)
        absent = (absent & cancelled) | (set(descendants(root, *_DELETIONS)) - cancelled)
        orders = (order for order in descendants(root, "transpose") if order not in cancelled)
        transpose(root, [[e for ptr in o for e in pointed_at(ptr, ids, "target")] for o in orders])
    dropped = descendants(root, "metamark", "fw", *reading.drop)
    absent |= {element for element in dropped if element in ends and is_marker(element)}
    spans, unclosed = [], []
    for element in absent:
        if lies_in(element, UNREAD):
            continue
        if element in ends:
            spans.append(whole(element, ends[element]))
        elif local_name(element).endswith("Span") and (end := pointers(element, "spanTo", "to")):
            unclosed.append((element.sourceline or 0, end[0]))
        else:
            spans.append(whole(element))
            for inner in descendants(element, *_LAYOUT) if not spared else ():
                inner.tag = SILENT_PAGE if local_name(inner) == "pb" else "seg"
    erase(root, spans, spared)
    return [
        f"has a span in line {line} that ends at #{end}, but no such xml:id follows it. "
        "Its text was kept. Add the anchor."
        for line, end in sorted(unclosed)
    ]


def _cancellations(
    root: Element, ids: Mapping[str, Element], ends: Mapping[Element, Element]
) -> tuple[set[Element], list[Span]]:
    """The changes that `restore` and `undo` take back, and the parts of deletions that stay."""
    undone: dict[Element, None] = {}
    for act in descendants(root, "restore", "undo", "redo"):
        targets = pointed_at(act, ids, "target")
        if local_name(act) == "redo":
            for target in targets:
                for again in (target, *pointed_at(target, ids, "target")):
                    undone.pop(again, None)
        else:
            undone |= dict.fromkeys(targets or [act])
    cancelled: set[Element] = set()
    spared = []
    for target in undone:
        changes = list(_changes(target))
        cancelled.update(changes)
        if not changes:
            spared.append(whole(target, ends.get(target)))
    return cancelled, spared


def _changes(element: Element) -> Iterator[Element]:
    """The outermost. An addition is taken back only by name, or with the rest of a `subst`."""
    name = local_name(element)
    if name in (*_DELETIONS, *_ADDITIONS, "transpose"):
        yield element
        return
    replaces = name in ("subst", "mod") and next(children(element, "del"), None) is not None
    for child in element:
        if replaces or local_name(child) not in _ADDITIONS:
            yield from _changes(child)
