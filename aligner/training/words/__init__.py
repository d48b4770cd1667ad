"""Fit the word model: on pages that people labelled, and on translations edited at random."""
