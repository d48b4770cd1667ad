"""Align many pairs, in this process or on Ray. No other part imports Ray."""
