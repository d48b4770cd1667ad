"""A document as the index has it, which is all that searching and comparing need of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from aligner.core.document import PARATEXT, Document, Role, Sentence
from aligner.core.encodings import Array
from aligner.discovery.strangeness import strangeness_of_document
from aligner.discovery.vectors import sentence_vectors, vector_column, vectors_in
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.tables.schema import EVIDENCE, VECTOR_BYTES
from aligner.text.fold import fold
from aligner.text.language import primary_language

# These are alike in texts that have nothing else in common.
_SILENT = pa.array(sorted({*PARATEXT, "speaker"}))


def encoded_columns(texts: Sequence[str], model: Model, scorers: Scorers) -> dict[str, Any]:
    """For the sentences of one document. A blank one has zeros."""
    folded = [fold(text) for text in texts]
    filled = [index for index, text in enumerate(folded) if text]
    own = [folded[index] for index in filled]
    encodings = scorers.encode(model, own)
    vectors, tokens = np.zeros((len(texts), VECTOR_BYTES), np.int8), np.zeros(len(texts), np.int32)
    vectors[filled], tokens[filled] = sentence_vectors(own, encodings), np.diff(encodings.offsets)
    strange = np.zeros(len(texts), np.float32)
    strange[filled] = strangeness_of_document(own, encodings)
    return {"tokens": tokens, "strangeness": strange, "vector": vector_column(vectors)}


def index_rows(name: str, document: Document, model: Model, scorers: Scorers) -> pa.Table:
    columns = {
        field: [getattr(sentence, field) for sentence in document.sentences]
        for field in ("ref", "role", "section", "paragraph")
    }
    columns |= {"document": [name] * len(document), "sentence": list(range(len(document)))}
    encoded = encoded_columns(document.texts, model, scorers)
    return pa.table(columns | encoded | {"text": document.texts}, EVIDENCE["index"])


def telling_tokens(rows: pa.Table) -> Array:
    """Each sentence's tokens; none for those that say nothing of where a text comes from."""
    import pyarrow.compute as pc

    return rows["tokens"].to_numpy() * ~pc.is_in(rows["role"], _SILENT).to_numpy()


class Indexed(NamedTuple):
    """Its telling sentences alone."""

    name: str
    language: str | None
    # Their numbers in the whole document.
    numbers: Array
    texts: list[str]
    roles: list[Role]
    paragraphs: list[int]
    tokens: Array
    strangeness: Array
    vectors: Array

    @classmethod
    def of(cls, name: str, language: str | None, rows: pa.Table) -> Self:
        numbers = np.flatnonzero(telling_tokens(rows))
        own = rows.take(numbers)
        texts, roles, paragraphs = (own[key].to_pylist() for key in ("text", "role", "paragraph"))
        tokens, strange = own["tokens"].to_numpy(), own["strangeness"].to_numpy()
        vectors = vectors_in(own["vector"])
        return cls(name, language, numbers, texts, roles, paragraphs, tokens, strange, vectors)

    def may_share_language(self, other: "Indexed") -> bool:
        return len({primary_language(one.language) for one in (self, other)} - {None}) < 2

    def excerpt(self, places: Sequence[int]) -> Document:
        sentences, start = [], 0
        for place in places:
            end, heading = start + len(self.texts[place]), self.roles[place] == "heading"
            role: Role = "heading" if heading else "body"
            sentences.append(Sentence(start, end, self.paragraphs[place], heading, role=role))
            start = end + 1
        text = " ".join(self.texts[place] for place in places)
        return Document(self.name, text, tuple(sentences), self.language)
