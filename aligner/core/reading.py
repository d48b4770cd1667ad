"""Settings that turn files into sentences, and a folder's versions into pairs."""

from typing import Annotated, Literal

from aligner.core.section import Section, doc


class Reading(Section, frozen=True):
    split: Annotated[
        Literal["auto", "lines"], doc("find sentences in running text, or take one a line")
    ] = "auto"
    unit: Annotated[
        Literal["sentence", "clause"], doc("align sentences, or cut long ones into clauses")
    ] = "sentence"
    abbreviations: Annotated[
        tuple[str, ...], doc("further abbreviations, whose full stop ends no sentence")
    ] = ()
    notes: Annotated[
        Literal["after", "omit", "only"], doc("read notes after the text, never, or alone")
    ] = "after"
    witness: Annotated[str | None, doc("TEI: the witness to read, in place of the lemma")] = None
    layer: Annotated[
        Literal["final", "first"], doc("the text after its additions and deletions, or before")
    ] = "final"
    spelling: Annotated[
        Literal["edited", "diplomatic"], doc("TEI: take corr, reg and expan, or sic, orig and abbr")
    ] = "edited"
    verse: Annotated[
        Literal["lines", "running"], doc("TEI: verse lines stand alone, or run on in their stanza")
    ] = "lines"
    matter: Annotated[
        Literal["body", "all"], doc("TEI: read the body, or front and back matter too")
    ] = "body"
    drop: Annotated[tuple[str, ...], doc("TEI: further elements to leave out, such as mdel")] = ()


class Pairing(Section, frozen=True):
    """For a folder corpus. It chooses the pairs and changes none, so it is not in the recipe."""

    pairing: Annotated[
        Literal["base", "sequence", "all"],
        doc("pair a work's versions with its base, each with the next, or all with all"),
    ] = "base"
    base: Annotated[
        str | None, doc("the name of the base version, or a part of it (default: the first)")
    ] = None
