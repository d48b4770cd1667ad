"""What to tell a reader about `Alignment.related`."""

from aligner.core.alignment import Alignment

_UNRELATED, _RELATED = 0.1, 0.9


def relation_note(related: float | None) -> str | None:
    if related is None or related > _RELATED:
        return None
    if related < _UNRELATED:
        return "These texts seem unrelated."
    return (
        "The aligner cannot tell whether these texts are related. It may not know their "
        "language, or they are too short."
    )


def notes_on(alignment: Alignment) -> list[str]:
    """All that its reader must be told."""
    return [*alignment.warnings, *filter(None, [relation_note(alignment.related)])]
