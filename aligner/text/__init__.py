"""Files to documents: formats, sentences and languages."""
