"""Align many pairs on Ray. No other part imports it."""
