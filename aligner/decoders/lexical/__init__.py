"""Align a pair by what it teaches itself, where the encoder does not know its languages."""
