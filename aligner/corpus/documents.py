"""Read both versions of a listed pair, in this process."""

from aligner.core.document import Document
from aligner.core.pair import Pair
from aligner.core.reading import Reading
from aligner.corpus.listing import reading_for
from aligner.text.bundle import gather
from aligner.text.reader import read_document


def read_pair(pair: Pair, reading: Reading, root: str | None = None) -> tuple[Document, Document]:
    own = reading_for(pair, reading)
    source, target = (read_document(gather(side, root), own) for side in (pair.source, pair.target))
    return source, target
