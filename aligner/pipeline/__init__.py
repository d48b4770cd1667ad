"""One pair: documents in, alignment out. The same code runs in one process and on Ray."""
