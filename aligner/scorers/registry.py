"""The scorers there are. A new one is an entry in SCORERS, and the module that the entry names."""

import os
import re
from enum import Enum, auto
from importlib import import_module
from typing import Any, NamedTuple

from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.scorers import hub
from aligner.settings.sections import OWN_ENCODER, Model, Runtime

OPENAI = "https://api.openai.com/v1"


class Kind(Enum):
    """What a loaded scorer gives: the first two by `encode(texts)`, the others by `score`."""

    SENTENCE_VECTORS = auto()
    TOKEN_VECTORS = auto()
    # A score for a source sentence and one candidate.
    PAIR_SCORES = auto()
    # Scores that depend on the other candidates.
    LIST_SCORES = auto()
    # It is prompted, and picks candidates itself.
    CHOICE = auto()


class Scorer(NamedTuple):
    model: str
    revision: str | None
    kind: Kind
    # `MODULE:NAME` in this package. It is called with the Model and the Runtime.
    loader: str
    # It sends text to a server.
    remote: bool = False
    on_hub: bool = True
    # With `layers`, it gives the token vectors that the fitted decoder reads.
    fittable: bool = False
    # Models that go under this scorer's name, but are run in another way.
    variants: "tuple[Scorer, ...]" = ()


JINA = Scorer(
    "jinaai/jina-reranker-v3",
    "050e171c4f75dfec5b648ed8470a2475e5a30f30",
    Kind.LIST_SCORES,
    "jina:Jina",
)

SCORERS = {
    "labse": Scorer(
        "sentence-transformers/LaBSE",
        "836121a0533e5664b21c7aacc5d22951f2b8b25b",
        Kind.SENTENCE_VECTORS,
        "sentence_encoder:load_encoder",
        fittable=True,
    ),
    "minilm": Scorer(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        Kind.SENTENCE_VECTORS,
        "sentence_encoder:load_encoder",
        fittable=True,
    ),
    "laser": Scorer("laser2", None, Kind.SENTENCE_VECTORS, "laser:Laser", on_hub=False),
    "bertscore": Scorer(
        "google-bert/bert-base-multilingual-cased",
        "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
        Kind.TOKEN_VECTORS,
        "bertscore:TokenEncoder",
    ),
    "nli": Scorer(
        "joeddav/xlm-roberta-large-xnli",
        "b227ee8435ceadfa86dc1368a34254e2838bf242",
        Kind.PAIR_SCORES,
        "cross_encoder:Entailment",
    ),
    "reranker": Scorer(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        "1427fd652930e4ba29e8149678df786c240d8825",
        Kind.PAIR_SCORES,
        "cross_encoder:Reranker",
        variants=(JINA,),
    ),
    "llm": Scorer("gpt-6.1-terra", None, Kind.CHOICE, "llm.client:Llm", remote=True, on_hub=False),
}

# The caller brings it loaded, so it is no choice on the command line.
_OWN = Scorer(OWN_ENCODER, None, Kind.SENTENCE_VECTORS, "", on_hub=False)


def scorer_of(model: Model) -> Scorer:
    if model.scorer == OWN_ENCODER:
        return _OWN
    if model.scorer not in SCORERS:
        raise UsageError(f"There is no scorer {model.scorer!r}. Choose from {', '.join(SCORERS)}.")
    scorer, name = SCORERS[model.scorer], model.model or ""
    for variant in scorer.variants:
        # Loading one may run its publisher's code, so nothing but its name leads there.
        copy = os.path.isabs(name) and os.path.basename(name) == os.path.basename(variant.model)
        if name == variant.model or copy:
            return variant
    return scorer


def pinned(model: Model) -> Model:
    """The same model, with the name and the exact revision or address filled in."""
    scorer = scorer_of(model)
    name = model.model or scorer.model
    if scorer.remote:
        return replace(model, model=name, llm_base_url=_address(model))
    if not scorer.on_hub and name == scorer.model:
        return replace(model, model=name)
    if os.path.isdir(os.path.expanduser(name)):
        name = os.path.abspath(os.path.expanduser(name))
    known = {one.model: one.revision for one in (scorer, *SCORERS.values())}
    return replace(model, model=name, revision=hub.pin(name, model.revision or known.get(name)))


def load(model: Model, runtime: Runtime) -> Any:
    """An object with `precision`, and the method that its Kind names."""
    module, _, name = scorer_of(model).loader.partition(":")
    return getattr(import_module(f"{__package__}.{module}"), name)(model, runtime)


def is_folder(model: Model) -> bool:
    """Whether a pinned model lies in a local folder."""
    return not is_remote(model) and os.path.isabs(model.model or "")


def is_cosine(model: Model) -> bool:
    return scorer_of(model).kind is Kind.SENTENCE_VECTORS


def is_encoder(model: Model) -> bool:
    """An encoder reads each text alone; the others must see source and candidate together."""
    return scorer_of(model).kind in (Kind.SENTENCE_VECTORS, Kind.TOKEN_VECTORS)


def is_listwise(model: Model) -> bool:
    return scorer_of(model).kind in (Kind.LIST_SCORES, Kind.CHOICE)


def is_prompted(model: Model) -> bool:
    return scorer_of(model).kind is Kind.CHOICE


def is_remote(model: Model) -> bool:
    return scorer_of(model).remote


def names_of(*kinds: Kind) -> str:
    """For a message that says which scorers would do."""
    *others, last = (name for name, scorer in SCORERS.items() if scorer.kind in kinds)
    return f"{', '.join(others)} or {last}" if others else last


def _address(model: Model) -> str:
    address = model.llm_base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI
    if not re.fullmatch(r"https?://[^\s@?#]+", address):
        # It is stored with the results, so it may hold no password.
        raise UsageError(
            "The LLM's address must be plain, like http://localhost:8000/v1. "
            "A key belongs in ALIGNER_LLM_KEY."
        )
    return address.rstrip("/")
