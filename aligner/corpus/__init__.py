"""A corpus: its pairs, and what is stored about them."""
