"""Hiding the answers: the test set as a parser may see it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treeleak.corpus.columns import Corpus
from treeleak.parsers.modes import MORPHOLOGY, Mode

# Other comments and empty nodes can hold glosses, tags or whole trees.
REVEALING_LINE = re.compile(
    rb"\n(?:#(?![ \t]*(?:(?:sent_id|text)[ \t]*=|new(?:doc|par)\b))|\d+\.\d+\t).*"
)
RANGE_LINE = re.compile(rb"(\n\d+-\d+\t[^\t]*)\t.*")
NEW_PARAGRAPH = re.compile(r"^#[ \t]*new(?:doc|par)\b", re.MULTILINE)
NO_SPACE = "SpaceAfter=No"


def blank(test: Corpus, mode: Mode) -> Corpus | str:
    """Plain text in raw mode. Else the words and spacing, with gold_morph also the morphology."""
    if mode == "raw":
        return plain_text(test)
    hidden = ("head", "deprel", "deps", *(() if mode == "gold_morph" else MORPHOLOGY))
    spacing = pc.if_else(pc.match_substring(test.column("misc"), NO_SPACE), NO_SPACE, "_")
    columns: dict[str, str | np.ndarray | pa.Array] = dict.fromkeys(hidden, "_")
    content = b"\n" + test.with_columns(misc=spacing, **columns).to_bytes()
    content = RANGE_LINE.sub(_bare_range, REVEALING_LINE.sub(b"", content))
    return Corpus.scan(content[1:], test.name)


def is_filled(corpus: Corpus, column: str) -> bool:
    """Does any word have more than `_` in this column?"""
    return corpus.column(column).unique().to_pylist() != ["_"]


def _bare_range(line: re.Match[bytes]) -> bytes:
    no_space = NO_SPACE.encode()
    return line[1] + b"\t_" * 7 + b"\t" + (no_space if no_space in line[0] else b"_")


def plain_text(corpus: Corpus) -> str:
    """The running text. As in CoNLL 2018, it shows marked paragraphs, but not sentences."""
    paragraphs: list[list[str]] = []
    for index in range(len(corpus)):
        lines = corpus.sentence_lines(index)
        if not paragraphs or NEW_PARAGRAPH.search(lines):
            paragraphs.append([])
        covered = 0
        for line in lines.split("\n"):
            word_id, *cells = line.split("\t")
            last = word_id.rpartition("-")[2]
            if not line.startswith("#") and last.isdecimal() and int(last) > covered:
                covered = int(last)
                paragraphs[-1].append(cells[0] + ("" if NO_SPACE in cells[-1] else " "))
    return "\n\n".join("".join(tokens).rstrip(" ") for tokens in paragraphs) + "\n"
