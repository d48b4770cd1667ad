"""The HTML synopsis: pages that open from disk, where an editor also makes corrections."""
