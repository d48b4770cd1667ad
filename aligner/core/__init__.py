"""The types, errors and file access that every other part shares."""

# Here and not in the metadata, which a node lacks when a job brings the code.
VERSION = "0.4.0"
