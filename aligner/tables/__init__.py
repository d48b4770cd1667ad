"""Alignments as Arrow rows and polars frames, and back."""

# A link with a lower score is worth a look.
DOUBTFUL = 0.8
