"""Paragraphs to sentences and clauses."""
