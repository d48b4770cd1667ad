"""What is refused as too large. Each limit lies far above any edition."""

MAX_FILE_BYTES = 128 << 20
MAX_UNPACKED_BYTES = 64 << 20
MAX_SENTENCE_CHARACTERS = 100_000
MAX_PAGES = 20_000
MAX_DEPTH = 200
