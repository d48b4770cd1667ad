"""Settings of the decoders `window` and `follow`."""

from typing import Annotated, Literal

from msgspec import Meta

from aligner.core.section import Positive, Section, doc

Score = Annotated[float, Meta(ge=-1, le=1)]


class Window(Section, frozen=True):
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
