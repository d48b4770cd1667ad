"""Which documents of a corpus are versions of one work, and which passages others share."""
