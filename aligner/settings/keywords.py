"""The settings as keywords of the API, for editors and type checkers."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from aligner.core.encoder import Encoder
from aligner.core.locations import Location


# The rest is written by `python jobs/write_settings.py`.
class PairKeywords(TypedDict, total=False):
    preset: Literal["default", "fast", "paper"]
    config: Location | None
    split: Literal["auto", "lines"]
    unit: Literal["clause", "sentence"]
    abbreviations: Sequence[str]
    notes: Literal["after", "omit", "only"]
    drop_notes: Sequence[str]
    witness: str | None
    layer: Literal["final", "first"]
    spelling: Literal["diplomatic", "edited"]
    verse: Literal["lines", "running"]
    matter: Literal["all", "body"]
    drop: Sequence[str]
    scorer: str | Encoder
    model: Location | None
    revision: str | None
    layers: int | None
    llm_base_url: str | None
    llm_mode: Literal["free", "strict"] | None
    llm_max_span: int | None
    llm_effort: Literal["high", "low", "medium", "none", "omit"]
    decoder: Literal["auto", "fitted", "follow", "window"]
    weights: Location | None
    back: int
    ahead: int
    centre: Literal["index", "paragraphs", "text"] | None
    one_to_one: bool
    max_span: int | None
    span_penalty: float
    threshold: float | None
    shortlist: int | None
    guide: str
    idf: bool
    ensemble: Sequence[str]
    cascade: str | None
    cascade_below: float
    cascade_budget: int
    cache: Location | None
    device: str
    precision: Literal["auto", "bfloat16", "float16", "float32", "int8"]
    llm_concurrency: int
    llm_max_usd: float
    llm_input_usd: float | None
    llm_output_usd: float | None


class CorpusKeywords(PairKeywords, total=False):
    pairing: Literal["all", "base", "discover", "sequence"]
    base: str | None
    columns: Sequence[str]
    reuse: bool
    workers: int | None
    gpus_per_worker: float | None
    wait_minutes: float
    keep_days: float
    allow_loss: bool
    accept_f1: bool
