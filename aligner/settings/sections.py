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
        Literal["auto", "lines"],
        doc("auto finds the sentences in running text; lines takes each line as one"),
    ] = "auto"
    unit: Annotated[
        Literal["sentence", "clause"],
        doc("align whole sentences, or first cut the long ones into clauses"),
    ] = "sentence"
    abbreviations: Annotated[
        tuple[str, ...], doc("your own abbreviations, so that their full stop ends no sentence")
    ] = ()
    notes: Annotated[
        Literal["after", "omit", "only"],
        doc("align the notes after the text, omit them, or align only them"),
    ] = "after"
    drop_notes: Annotated[
        tuple[str, ...], doc("leave out the notes of these types or authors, such as editorial")
    ] = ()
    witness: Annotated[
        str | None, doc("TEI: read this witness of the apparatus, in place of the lemma")
    ] = None
    layer: Annotated[
        Literal["final", "first"],
        doc("final reads the text after its marked additions and deletions, first before them"),
    ] = "final"
    spelling: Annotated[
        Literal["edited", "diplomatic"],
        doc("TEI: edited reads corr, reg and expan; diplomatic reads sic, orig and abbr"),
    ] = "edited"
    verse: Annotated[
        Literal["lines", "running"],
        doc("align verse line by line, or as running text within each stanza"),
    ] = "lines"
    matter: Annotated[
        Literal["body", "all"], doc("TEI: read only the body, or all of front, body and back")
    ] = "body"
    drop: Annotated[tuple[str, ...], doc("TEI: further elements to leave out, such as mdel")] = ()


class Model(Section, frozen=True):
    """Hashable: one value is one loaded model, one pool of actors and one part of the cache."""

    scorer: Annotated[str, doc("the kind of model that rates how alike two sentences are")] = (
        "labse"
    )
    model: Annotated[
        str | None, doc("a Hugging Face name or a local folder, in place of the scorer's own model")
    ] = None
    revision: Annotated[
        str | None,
        doc("the model's revision on Hugging Face; in Python also that of your own encoder"),
    ] = None
    layers: Annotated[Positive | None, doc("run only the first N layers of the model")] = None
    llm_base_url: Annotated[
        str | None,
        doc("address of an OpenAI-compatible API (default: OPENAI_BASE_URL, or OpenAI's)"),
    ] = None
    llm_mode: Annotated[
        Literal["strict", "free"] | None,
        doc(
            "strict must pick one sentence; free may pick several or none "
            "(default: strict with the decoder window, else free)"
        ),
    ] = None
    llm_max_span: Annotated[
        Positive | None,
        doc("the most sentences that a free answer may pick (default: --max-span, or 3)"),
    ] = None
    llm_effort: Annotated[
        Literal["omit", "none", "low", "medium", "high"],
        doc("reasoning effort; omit is for models that do not reason"),
    ] = "low"


class Decoding(Section, frozen=True):
    decoder: Annotated[
        Literal["auto", "fitted", "window", "follow"],
        doc(
            "the method that turns scores into links; auto means fitted if there are weights "
            "for the model, else follow"
        ),
    ] = "auto"
    weights: Annotated[str | None, doc("weights for the decoder, as `aligner fit` writes them")] = (
        None
    )


class Window(Section, frozen=True):
    """For the decoders `window` and `follow`."""

    back: Annotated[int, doc("look this many target sentences back", least=0)] = 10
    ahead: Annotated[int, doc("look this many target sentences ahead", least=0)] = 20
    centre: Annotated[
        Literal["index", "text", "paragraphs"] | None,
        doc(
            "look around the sentence's own number (index), around the matches nearby (text), "
            "or in the matching paragraph (default: index for window, text for follow)"
        ),
    ] = None
    one_to_one: Annotated[bool, doc("let no two source sentences share a target")] = False
    max_span: Annotated[
        Positive | None,
        doc("the most sentences on one side of a link (default: 1 for window, 4 for follow)"),
    ] = None
    span_penalty: Annotated[
        float, doc("lower a link's score by this for each sentence after the first", least=0)
    ] = 0.0
    threshold: Annotated[
        Score | None, doc("leave a sentence unmatched unless a score exceeds this")
    ] = None
    shortlist: Annotated[
        Positive | None,
        doc(
            "show nli, reranker and llm only each sentence's N likeliest counterparts "
            "(default: all for window, 5 for follow)"
        ),
    ] = None
    guide: Annotated[
        str, doc("a quick SCORER[=MODEL] that tells bertscore, nli, reranker and llm where to look")
    ] = "labse"
    idf: Annotated[bool, doc("let rare tokens weigh more in bertscore")] = False


class Combination(Section, frozen=True):
    ensemble: Annotated[
        tuple[str, ...], doc("further scorers, each SCORER[=MODEL], to average with the first")
    ] = ()
    cascade: Annotated[
        str | None,
        doc("ask nli, reranker or llm, as SCORER[=MODEL], for a second opinion on doubtful links"),
    ] = None
    cascade_below: Annotated[float, doc("ask about links that score below this", least=0)] = 0.8
    cascade_budget: Annotated[int, doc("ask about at most this many links of a pair", least=0)] = (
        100
    )


class Runtime(Section, frozen=True):
    """Where and how models run. None of it makes a stored result stale."""

    cache: Annotated[
        str | None,
        doc(
            "a folder or S3 URI that keeps the model's work for later runs "
            "(default: ALIGNER_CACHE, or ~/.cache/aligner)"
        ),
    ] = None
    device: Annotated[
        str,
        doc("where the model runs: cpu, cuda, cuda:1, mps; auto takes a GPU if there is one"),
    ] = "auto"
    precision: Annotated[
        Precision, doc("number type of the model; auto is the fastest that the hardware has")
    ] = "auto"
    llm_concurrency: Annotated[int, doc("how many requests to send at a time", least=1)] = 8
    llm_max_usd: Annotated[
        float, doc("stop before the requests cost more than this many US dollars", least=0)
    ] = 5.0
    llm_input_usd: Annotated[
        Price | None, doc("price of a million input tokens, where aligner does not know it")
    ] = None
    llm_output_usd: Annotated[Price | None, doc("price of a million output tokens")] = None


class Pairing(Section, frozen=True):
    """For a folder or a table. It only chooses the pairs, so it is not in the recipe."""

    pairing: Annotated[
        Literal["base", "sequence", "all", "discover"],
        doc(
            "which versions of a work to align: each with the base, each with the next (sequence), "
            "or all with all; discover ignores the folders and finds the versions by their content"
        ),
    ] = "base"
    base: Annotated[
        str | None,
        doc(
            "the version that the others are aligned with: its name, or a part of it "
            "(default: the first by name)"
        ),
    ] = None
    columns: Annotated[
        tuple[str, ...],
        doc("for a table as the corpus: say which column holds what, as in text=body"),
    ] = ()


class Discovery(Section, frozen=True):
    reuse: Annotated[bool, doc("also find the passages that different works share")] = False


class Workers(Section, frozen=True):
    """The model actors of a corpus run."""

    workers: Annotated[
        Positive | None,
        doc(
            "run this many copies of the model, on Ray (default: one for each GPU, or else for "
            "each core; little work is done without Ray)"
        ),
    ] = None
    gpus_per_worker: Annotated[
        Share | None,
        doc("the share of a GPU that each copy reserves (default: equal shares for the models)"),
    ] = None
    wait_minutes: Annotated[
        float, doc("give up when no machine has had room for the model for this long", least=0.05)
    ] = 20.0


class Retention(Section, frozen=True):
    """What a corpus run may drop."""

    keep_days: Annotated[
        float, doc("delete earlier results and unused cache files after this many days", least=1)
    ] = 30.0
    allow_loss: Annotated[
        bool,
        doc("confirm that the texts, corrections or gold that have gone were removed on purpose"),
    ] = False
    accept_f1: Annotated[
        bool, doc("accept this run's lower F1, and compare later runs with it")
    ] = False
