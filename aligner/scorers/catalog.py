"""The scorers there are: their own models, how they are asked, and what loads them."""

import os
import re
from importlib import import_module
from typing import Any

from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.core.model import Model, ScorerName
from aligner.core.runtime import Runtime
from aligner.scorers import hub

JINA = "jinaai/jina-reranker-v3"
LASER2 = "laser2"
MBERT = "google-bert/bert-base-multilingual-cased"
OPENAI = "https://api.openai.com/v1"

MODELS: dict[ScorerName, str] = {
    "labse": "sentence-transformers/LaBSE",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "laser": LASER2,
    "bertscore": MBERT,
    "nli": "joeddav/xlm-roberta-large-xnli",
    "reranker": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "llm": "gpt-6.1-terra",
}

REVISIONS = {
    MODELS["labse"]: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    MODELS["minilm"]: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MBERT: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    MODELS["nli"]: "b227ee8435ceadfa86dc1368a34254e2838bf242",
    MODELS["reranker"]: "1427fd652930e4ba29e8149678df786c240d8825",
    JINA: "050e171c4f75dfec5b648ed8470a2475e5a30f30",
}

_LOADERS: dict[ScorerName, tuple[str, str]] = {
    "labse": ("encoders", "load_encoder"),
    "minilm": ("encoders", "load_encoder"),
    "laser": ("laser", "Laser"),
    "bertscore": ("bertscore", "TokenEncoder"),
    "nli": ("cross_encoder", "Entailment"),
    "reranker": ("cross_encoder", "Reranker"),
    "llm": ("llm", "Llm"),
}


def pinned(model: Model) -> Model:
    """The same model, with the name and the exact revision or address filled in."""
    name = model.model or MODELS[model.scorer]
    if model.scorer == "llm":
        address = model.llm_base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI
        if not re.fullmatch(r"https?://[^\s@?#]+", address):
            # It is stored with the results, so it may hold no password.
            raise UsageError(
                "The LLM's address must be plain, like http://localhost:8000/v1. "
                "A key belongs in ALIGNER_LLM_KEY."
            )
        return replace(model, model=name, llm_base_url=address.rstrip("/"))
    if model.scorer == "laser" and name == LASER2:
        return replace(model, model=name)
    if os.path.isdir(os.path.expanduser(name)):
        name = os.path.abspath(os.path.expanduser(name))
    return replace(model, model=name, revision=hub.pin(name, model.revision or REVISIONS.get(name)))


def is_cosine(model: Model) -> bool:
    return model.scorer in ("labse", "minilm", "laser")


def is_encoder(model: Model) -> bool:
    """An encoder reads each text alone; the others must see source and candidate together."""
    return is_cosine(model) or model.scorer == "bertscore"


def is_listwise(model: Model) -> bool:
    """A listwise model's score for one candidate depends on the others."""
    return model.scorer == "llm" or _is_jina(model)


def load(model: Model, runtime: Runtime) -> Any:
    """An object with `precision`, and `encode(texts)` if it is an encoder or `score(queries)`."""
    module, loader = ("jina", "Jina") if _is_jina(model) else _LOADERS[model.scorer]
    return getattr(import_module(f"aligner.scorers.{module}"), loader)(model, runtime)


def _is_jina(model: Model) -> bool:
    # Loading it runs the publisher's code, so nothing but its name may lead there.
    name = model.model or ""
    copy = os.path.isabs(name) and os.path.basename(name) == os.path.basename(JINA)
    return model.scorer == "reranker" and (name == JINA or copy)
