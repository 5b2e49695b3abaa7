"""Words for what the scanner finds wrong."""

from treeleak.corpus.scanner import COLUMN_COUNT, Fault
from treeleak.limits import MAX_LINE_BYTES, MAX_SENTENCE_WORDS

LONG_LINE = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"


def describe(fault: Fault, line: str) -> str:
    """The cause of a fault, given the text of its line."""
    cells = line.split("\t")
    word_id = cells[0][:30]
    match fault:
        case Fault.COLUMNS:
            found = "1 column" if len(cells) == 1 else f"{len(cells)} columns"
            return f"{found} where {COLUMN_COUNT} are expected (CoNLL-U separates them with tabs)"
        case Fault.ID:
            return f"{word_id!r} is not an ID such as 3, 3-4 or 3.1"
        case Fault.ID_ORDER if word_id.split("-")[0] == "1":
            return "IDs restart at 1 inside a sentence (is a blank line missing?)"
        case Fault.ID_ORDER:
            return f"ID {word_id} is out of order: words count up from 1 in each sentence"
        case Fault.RANGE:
            return f"the range {word_id} does not match the words that follow it"
        case Fault.EMPTY_FORM:
            return "the word form is empty"
        case Fault.HEAD:
            return f"the head {cells[6][:30]!r} is not a word's number"
        case Fault.LONG_SENTENCE:
            return f"the sentence is longer than the limit of {MAX_SENTENCE_WORDS:,} words"
    return LONG_LINE
