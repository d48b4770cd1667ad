"""Where each sentence stands in its edition, and what part it plays there."""
