"""How good alignments are, with gold and without."""
