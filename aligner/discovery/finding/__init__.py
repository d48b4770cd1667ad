"""Where a sentence or a passage stands in an edition."""
