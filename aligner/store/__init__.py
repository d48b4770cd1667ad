"""A run's output: parts, the record, what is stale, and pruning."""
