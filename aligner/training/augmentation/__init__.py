"""More training examples from the gold, made at random."""
