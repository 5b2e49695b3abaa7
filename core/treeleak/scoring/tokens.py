"""Where each word's token lies in the text that a file spells out."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from treeleak.corpus.columns import Corpus

FORM = 1


@dataclass(frozen=True)
class Tokens:
    """For each word, its token's range in `text`. The words of a multiword token share one."""

    text: np.ndarray  # all tokens joined without spaces, as UTF-8 bytes
    start: np.ndarray
    end: np.ndarray
    in_multiword: np.ndarray

    @property
    def first_words(self) -> np.ndarray:
        """The first word of each token."""
        return np.flatnonzero(np.diff(self.start, prepend=-1))


def tokens_in_text(corpus: Corpus) -> Tokens:
    """Place tokens by their characters, as the shared task does."""
    form_start = corpus.fields[:, FORM].astype(np.int64)
    form_end = corpus.fields[:, FORM + 1].astype(np.int64) - 1
    first, _, multiword_start, multiword_end = corpus.multiwords.T
    form_start[first], form_end[first] = multiword_start, multiword_end
    opens_token, in_multiword = _token_structure(corpus)
    text, bounds = _join_without_spaces(corpus.data, form_start[opens_token], form_end[opens_token])
    token = np.cumsum(opens_token) - 1
    return Tokens(text, bounds[token], bounds[token + 1], in_multiword)


def tokens_by_position(corpus: Corpus) -> Tokens:
    """Place tokens by counting words, for files whose characters can't be compared."""
    opens_token, in_multiword = _token_structure(corpus)
    bounds = np.append(np.flatnonzero(opens_token), len(opens_token))
    token = np.cumsum(opens_token) - 1
    return Tokens(np.empty(0, np.uint8), bounds[token], bounds[token + 1], in_multiword)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The integers of several ranges, one range after the other."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def _token_structure(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    first, size = corpus.multiwords[:, 0], corpus.multiwords[:, 1]
    in_multiword = np.zeros(corpus.words, bool)
    in_multiword[ranges(first, size)] = True
    opens_token = ~in_multiword
    opens_token[first] = True
    return opens_token, in_multiword


@njit(cache=True, nogil=True)
def _join_without_spaces(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    text = np.empty(len(data), np.uint8)
    bounds = np.empty(len(starts) + 1, np.int64)
    size = 0
    for token in range(len(starts)):
        bounds[token] = size
        at = starts[token]
        while at < ends[token]:
            width = _space_width(data, at, ends[token])
            if width == 0:
                text[size] = data[at]
                size += 1
            at += max(width, 1)
        if size == bounds[token]:  # a token of spaces alone must still take up room
            text[size] = ord(" ")
            size += 1
    bounds[len(starts)] = size
    return text[:size], bounds


@njit(cache=True, nogil=True)
def _space_width(data: np.ndarray, at: int, end: int) -> int:
    """The bytes taken by a space of Unicode's category Zs at this place, or 0."""
    lead = data[at]
    if lead == 0x20:
        return 1
    if lead == 0xC2 and at + 1 < end and data[at + 1] == 0xA0:
        return 2
    if 0xE1 <= lead <= 0xE3 and at + 2 < end:
        code = (lead & 0x0F) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
        if 0x2000 <= code <= 0x200A or code in (0x1680, 0x202F, 0x205F, 0x3000):
            return 3
    return 0
