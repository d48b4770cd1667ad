"""Settings that turn files into sentences."""

from typing import Annotated, Literal

from aligner.core.section import Section, doc


class Reading(Section, frozen=True):
    split: Annotated[
        Literal["auto", "lines"], doc("find sentences in running text, or take one a line")
    ] = "auto"
