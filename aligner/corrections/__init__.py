"""An editor's corrections: their file, finding their quotes, and placing them on sentences."""
