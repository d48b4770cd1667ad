"""Settings that say which model scores the text."""

from typing import Annotated, Literal

from aligner.core.section import Positive, Section, doc

ScorerName = Literal["labse", "minilm", "laser", "bertscore", "nli", "reranker", "llm"]


class Model(Section, frozen=True):
    """Hashable: one value is one loaded model, one pool of actors and one part of the cache."""

    scorer: Annotated[ScorerName, doc("how sentences are compared")] = "labse"
    model: Annotated[
        str | None, doc("a Hugging Face name or a local folder, in place of the scorer's own model")
    ] = None
    revision: Annotated[str | None, doc("the model's revision on Hugging Face")] = None
    layers: Annotated[Positive | None, doc("take token vectors from this layer of the encoder")] = (
        None
    )
    llm_base_url: Annotated[
        str | None, doc("address of a Responses API (default: OPENAI_BASE_URL, or OpenAI's)")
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
