"""Align the sentences of semi-parallel texts."""
