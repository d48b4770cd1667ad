"""A module a format, each from a file to blocks of text. TEI has a folder of its own."""
