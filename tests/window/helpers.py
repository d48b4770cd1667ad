import numpy as np

from aligner.core.encodings import Encodings
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.settings.recipe import Recipe
from aligner.text.documents import from_sentences


class Words:
    """Scorers for which texts are as alike as the words that they share."""

    def __init__(self):
        self.asked = []

    def encode(self, model, texts):
        return Encodings.of_sentences(np.array([_vector(text) for text in texts], np.float32))

    def score(self, model, queries):
        self.asked += queries
        return [
            np.array([_vector(query.source) @ _vector(text) for text in query.candidates], "f4")
            for query in queries
        ]


def _vector(text):
    total = sum(
        np.random.default_rng(list(word.encode())).normal(size=256) for word in text.split()
    )
    return total / np.linalg.norm(total)


def sentences(numbers):
    """Six words of its own for each number."""
    return [" ".join(f"{letter}{number:04}" for letter in "abcdef") for number in numbers]


def recipe(strict=True, **settings):
    usual = {} if "preset" in settings else {"decoder": "follow"}
    return resolve(Recipe.from_settings(usual | settings), strict=strict)


def align(source, target, scorers=None, **settings):
    documents = (from_sentences(side, language="en") for side in (source, target))
    return align_documents(*documents, recipe(**settings), scorers or Words()).links


def matched(links):
    return sorted((link.source, link.target) for link in links if link.source and link.target)
