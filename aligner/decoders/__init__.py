"""Scores to links. Arrays only: no files, no models."""
