"""Operations on whole trees: what the oracle needs to know of one, and a vote among several."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def projective_order(heads: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each word's ID when its tree is read in order. In that order no arcs cross."""
    order = np.empty(len(heads), np.int64)
    for sentence in range(len(starts) - 1):
        before, end = starts[sentence] - 1, starts[sentence + 1] - starts[sentence] + 1
        size, used = np.zeros(end, np.int64), np.zeros(end, np.int64)
        offset = np.zeros(end, np.int64)  # where a word's subtree starts within its head's
        for word in range(1, end):
            above = word
            while above:
                size[above] += 1
                above = heads[before + above]
        for word in range(1, end):
            order[before + word] = 1 + used[word]
            used[word] += 1
            offset[word] = used[heads[before + word]]
            used[heads[before + word]] += size[word]
        for word in range(1, end):
            above = word
            while above:
                order[before + word] += offset[above]
                above = heads[before + above]
    return order


@njit(cache=True, nogil=True)
def vote(proposals: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """One tree from several (parsers x words), after Attardi and Dell'Orletta (2009).

    The tree grows from the root, always by the arc with most votes; ties go to the earlier parser.
    """
    parsers, words = proposals.shape
    support = np.zeros((parsers, words), np.int64)
    for parser in range(parsers):
        for other in range(parsers):
            for word in range(words):
                if proposals[parser, word] == proposals[other, word]:
                    support[parser, word] += 2 * parsers - other
    heads = np.full(words, -1, np.int32)
    for sentence in range(len(starts) - 1):
        first, end = starts[sentence], starts[sentence + 1]
        for step in range(end - first):
            best = chosen = chosen_head = 0
            for word in range(first, end):
                for parser in range(parsers if heads[word] < 0 else 0):
                    head = proposals[parser, word]
                    in_tree = heads[first + head - 1] >= 0 if head else step == 0
                    if in_tree and support[parser, word] > best:
                        best, chosen, chosen_head = support[parser, word], word, head
            heads[chosen] = chosen_head
    return heads
