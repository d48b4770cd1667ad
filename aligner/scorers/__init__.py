"""Text to vectors or scores, and their cache. Importing this package loads no model library."""
