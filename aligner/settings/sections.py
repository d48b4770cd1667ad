"""Every setting, in sections. A field is a flag, a TOML key and a keyword at once."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import FieldInfo

from aligner.core.errors import UsageError

# The scorer's name where the user passes an encoder from Python.
OWN_ENCODER = "own"

# For optional settings: msgspec takes no bound on a union.
Positive = Annotated[int, Meta(ge=1)]
Score = Annotated[float, Meta(ge=-1, le=1)]
Share = Annotated[float, Meta(ge=0.01, le=1)]
Price = Annotated[float, Meta(ge=0)]
Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Field names are unique across sections: each is also a flag, a TOML key and a keyword."""


def doc(description: str, *, least: float | None = None) -> Meta:
    """A setting's help text and lower bound."""
    return Meta(description=description, ge=least)


def checked(field: FieldInfo, value: Any) -> Any:
    """What a user gave for a setting, in the setting's type."""
    try:
        return msgspec.convert(value, field.type, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"The setting {field.name} cannot be {value!r}: {error}.") from None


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
    drop_notes: Annotated[
        tuple[str, ...], doc("types or authors of notes to leave out, such as editorial")
    ] = ()
    witness: Annotated[str | None, doc("TEI: the witness to read, in place of the lemma")] = None
    layer: Annotated[
        Literal["final", "first"], doc("the text after its additions and deletions, or before")
    ] = "final"
    spelling: Annotated[
        Literal["edited", "diplomatic"], doc("TEI: take corr, reg and expan, or sic, orig and abbr")
    ] = "edited"
    verse: Annotated[
        Literal["lines", "running"], doc("verse lines stand alone, or run on in their stanza")
    ] = "lines"
    matter: Annotated[
        Literal["body", "all"], doc("TEI: read the body, or front and back matter too")
    ] = "body"
    drop: Annotated[tuple[str, ...], doc("TEI: further elements to leave out, such as mdel")] = ()


class Model(Section, frozen=True):
    """Hashable: one value is one loaded model, one pool of actors and one part of the cache."""

    scorer: Annotated[str, doc("how sentences are compared")] = "labse"
    model: Annotated[
        str | None, doc("a Hugging Face name or a local folder, in place of the scorer's own model")
    ] = None
    revision: Annotated[
        str | None, doc("the model's revision on Hugging Face, or that of your own encoder")
    ] = None
    layers: Annotated[Positive | None, doc("take token vectors from this layer of the encoder")] = (
        None
    )
    llm_base_url: Annotated[
        str | None,
        doc("address of an OpenAI-compatible API (default: OPENAI_BASE_URL, or OpenAI's)"),
    ] = None
    llm_mode: Annotated[
        Literal["strict", "free"] | None,
        doc("strict picks one sentence, free also several or none (default: strict for window)"),
    ] = None
    llm_max_span: Annotated[
        Positive | None, doc("most sentences in a free answer (default: max_span, or 3)")
    ] = None
    llm_effort: Annotated[
        Literal["omit", "none", "low", "medium", "high"],
        doc("reasoning effort; omit is for models that do not reason"),
    ] = "low"


class Decoding(Section, frozen=True):
    decoder: Annotated[
        Literal["auto", "fitted", "window", "follow"],
        doc("how scores become links; auto is fitted where the encoder has weights, else follow"),
    ] = "auto"
    weights: Annotated[str | None, doc("a weights file that you fitted yourself")] = None


class Window(Section, frozen=True):
    """For the decoders `window` and `follow`."""

    back: Annotated[int, doc("target sentences that the window reaches back", least=0)] = 10
    ahead: Annotated[int, doc("target sentences that the window reaches ahead", least=0)] = 20
    centre: Annotated[
        Literal["index", "text", "paragraphs"] | None,
        doc("what the window follows (default: index for the window decoder, text for follow)"),
    ] = None
    one_to_one: Annotated[bool, doc("let no two source sentences share a target")] = False
    max_span: Annotated[
        Positive | None, doc("most sentences on a side of a link (default: window 1, follow 4)")
    ] = None
    span_penalty: Annotated[
        float, doc("taken off the score for each further sentence of a span", least=0)
    ] = 0.0
    threshold: Annotated[
        Score | None, doc("leave a sentence unmatched unless a score exceeds this")
    ] = None
    shortlist: Annotated[
        Positive | None,
        doc("candidates a sentence for nli, reranker and llm (default: window all, follow 5)"),
    ] = None
    guide: Annotated[
        str, doc("SCORER[=MODEL] whose cosine leads window and shortlist for the other scorers")
    ] = "labse"
    idf: Annotated[bool, doc("let rare tokens weigh more in bertscore")] = False


class Combination(Section, frozen=True):
    ensemble: Annotated[
        tuple[str, ...], doc("further scorers, each SCORER[=MODEL], to average with the first")
    ] = ()
    cascade: Annotated[
        str | None, doc("nli, reranker or llm, as SCORER[=MODEL], to review doubtful links")
    ] = None
    cascade_below: Annotated[float, doc("links below this score are doubtful", least=0)] = 0.8
    cascade_budget: Annotated[
        int, doc("most links of a pair that the cascade asks about", least=0)
    ] = 100


class Runtime(Section, frozen=True):
    """Where and how models run. None of it makes a stored result stale."""

    cache: Annotated[
        str | None, doc("folder or URI of the cache (default: ALIGNER_CACHE, or ~/.cache/aligner)")
    ] = None
    device: Annotated[str, doc("auto, cpu, cuda, cuda:1 and so on")] = "auto"
    precision: Annotated[
        Precision, doc("number type of the model; auto is the fastest that the hardware has")
    ] = "auto"
    llm_concurrency: Annotated[int, doc("LLM requests in flight", least=1)] = 8
    llm_max_usd: Annotated[float, doc("stop before LLM calls cost more than this", least=0)] = 5.0
    llm_input_usd: Annotated[
        Price | None, doc("price of a million input tokens, where aligner does not know it")
    ] = None
    llm_output_usd: Annotated[Price | None, doc("price of a million output tokens")] = None


class Pairing(Section, frozen=True):
    """For a folder or a table. It only chooses the pairs, so it is not in the recipe."""

    pairing: Annotated[
        Literal["base", "sequence", "all", "discover"],
        doc(
            "pair a work's versions with its base, in sequence or all; or find the works by content"
        ),
    ] = "base"
    base: Annotated[
        str | None, doc("the name of the base version, or a part of it (default: the first)")
    ] = None
    columns: Annotated[
        tuple[str, ...], doc("ROLE=COLUMN, such as text=body, where a table's names leave doubt")
    ] = ()


class Discovery(Section, frozen=True):
    reuse: Annotated[bool, doc("find the passages that documents of different works share")] = False


class Workers(Section, frozen=True):
    """The model actors of a corpus run."""

    workers: Annotated[
        Positive | None, doc("actors for each model (default: one a GPU, or else one a core)")
    ] = None
    gpus_per_worker: Annotated[
        Share | None, doc("an actor's share of a GPU (default: the models share each one equally)")
    ] = None
    wait_minutes: Annotated[
        float, doc("give up when a model has had no worker for this long", least=0.05)
    ] = 20.0


class Retention(Section, frozen=True):
    """What a corpus run may drop."""

    keep_days: Annotated[
        float, doc("delete replaced runs and unused cache files after this long", least=1)
    ] = 30.0
    allow_loss: Annotated[
        bool, doc("go on though a folder is emptied, or most pairs, corrections or gold are gone")
    ] = False
    accept_f1: Annotated[bool, doc("compare later runs' F1 with this run's, though it fell")] = (
        False
    )
