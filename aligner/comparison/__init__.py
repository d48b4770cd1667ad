"""The paper's experiment: scorers and decoders side by side on gold."""
