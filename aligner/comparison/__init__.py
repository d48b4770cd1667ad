"""The paper's experiment: scorers and decoders side by side on gold."""

# LASER, NLI and the LLM are asked for by name: they are slow, remote or paid for.
SCORERS = ("labse", "minilm", "bertscore", "reranker")
TRIALS = ("forced", "threshold", "spans", "shortlist", "follow", "cascade", "default", "vecalign")
# The settings that the trials set themselves.
VARIED = (
    *("preset", "scorer", "model", "revision", "layers", "decoder", "weights", "llm_mode"),
    *("centre", "threshold", "span_penalty", "ensemble", "cascade"),
)
