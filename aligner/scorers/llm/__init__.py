"""An LLM as a scorer."""
