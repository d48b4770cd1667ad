"""The plain kinds of change: spelling, numbers, names and negation."""
