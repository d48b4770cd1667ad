"""Settings of the window decoders."""

from typing import Annotated

from aligner.core.section import Section, doc


class Window(Section, frozen=True):
    back: Annotated[int, doc("target sentences that the window reaches back", least=0)] = 10
    ahead: Annotated[int, doc("target sentences that the window reaches ahead", least=0)] = 20
