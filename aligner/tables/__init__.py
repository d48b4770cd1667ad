"""Alignments as Arrow rows and polars frames, and back."""
