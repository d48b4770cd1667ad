"""Fit the default decoder's weights to gold alignments."""
