"""Settings that say where and how models run. None of them makes a stored result stale."""

from typing import Annotated, Literal

from msgspec import Meta

from aligner.core.section import Section, doc

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]
Price = Annotated[float, Meta(ge=0)]


class Runtime(Section, frozen=True):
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
