"""What a user's own encoder must offer."""

from typing import Any, Protocol


class Encoder(Protocol):
    def encode(self, sentences: list[str], /) -> Any:
        """A vector a sentence, as an array or a list of lists. They are compared by cosine."""
