"""The decoders that need no fitted weights: the paper's window, and `follow`."""
