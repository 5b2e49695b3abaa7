"""Limits on input, all well above what any Universal Dependencies treebank needs."""

MAX_SENTENCE_WORDS = 10_000
MAX_LINE_BYTES = 2**20
MAX_FILE_BYTES = 2**30  # after decompression
MAX_ARCHIVE_BYTES = 20 * 2**30  # unpacked
