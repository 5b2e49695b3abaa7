"""The compiled core: a greedy arc-hybrid parser with a swap transition, and its training.

The root is a last word, so a parse always ends as one tree. The oracle is that of de Lhoneux,
Stymne and Nivre (2017): dynamic for the arcs, static for the swaps.
"""

import numpy as np
from numba import njit

SHIFT, LEFT, RIGHT, SWAP = range(4)
ILLEGAL = 1 << 30
WORD_ATOMS = ("form", "lemma", "pos", "xpos", "tag", "case", "suffix2", "suffix3")
COLUMNS = (*WORD_ATOMS, "agreement", "is_marker", "is_verb", "is_punct")
POS, AGREEMENT, IS_MARKER, IS_VERB, IS_PUNCT = 2, 8, 9, 10, 11
PLACES = "s0 s1 s2 b0 b1 b2 b3 s0l s0l2 s0r s0r2 s1l s1r b0l b0l2 s0m s1m b0m s0- s0+ b0- s1+ verb b0r".split()
FACTS = "none d0 d1 s0lc s0rc s1lc s1rc b0lc agree0 agree1 between0 between1 s0v s1v b0v depth ahead swapped".split()
ATOMS = len(WORD_ATOMS)
FIRST_FACT = len(PLACES) * ATOMS
LEFT1, LEFT2, RIGHT1, RIGHT2, MARKER, LEFT_SET, RIGHT_SET, VALENCY, VERBS, PUNCTS, NEXT_VERB, PENDING, REACHABLE = range(13)


@njit(cache=True, nogil=True, inline="always")
def _distance(a, b):
    gap = b - a
    return max(gap, -1) + 2 if gap < 5 else 7 if gap < 8 else 8 if gap < 14 else 9


@njit(cache=True, nogil=True, inline="always")
def _agree(a, b):
    code = 0
    for byte in range(0, 32, 8):
        x, y = (a >> byte) & 255, (b >> byte) & 255
        code = 3 * code + (x > 0 and y > 0) * (1 + (x == y))
    return code


@njit(cache=True, nogil=True)
def run(weights, words, starts, batch, templates, factors, bits, heads, order, learning, margin, dropout, explore, seed):
    longest = 0
    for sentence in batch:
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    stack = np.zeros(longest + 8, np.int64)
    buffer = np.zeros(longest + 8, np.int64)
    node = np.zeros((longest + 3, 16), np.int64)
    atoms = np.zeros((longest + 3, 16), np.uint32)
    values = np.zeros(len(factors), np.uint64)
    rows = np.zeros(len(templates), np.uint64)
    costs = np.zeros(4, np.int64)
    scores = np.zeros(4, np.int64)
    shift = np.uint64(64 - bits)
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)
    for sentence in batch:
        base = starts[sentence] - 1
        n = starts[sentence + 1] - starts[sentence]
        root = n + 1
        node[: n + 3] = 0
        for w in range(1, root):
            for a in range(words.shape[1]):
                atoms[w, a] = words[base + w, a]
            node[w, VERBS] = node[w - 1, VERBS] + atoms[w, IS_VERB]
            node[w, PUNCTS] = node[w - 1, PUNCTS] + atoms[w, IS_PUNCT]
        for a in range(16):
            atoms[root, a] = a < ATOMS
            atoms[root + 1, a] = 0
        node[root, VERBS], node[root, PUNCTS] = node[n, VERBS], node[n, PUNCTS]
        for w in range(n - 1, 0, -1):
            node[w, NEXT_VERB] = w + 1 if atoms[w + 1, IS_VERB] or atoms[w + 1, IS_PUNCT] else node[w + 1, NEXT_VERB]
        if learning:
            for w in range(1, root):
                node[heads[base + w] or root, PENDING] += 1
                node[w, REACHABLE] = 1
        top, front = 2, 3
        for w in range(root, 0, -1):
            front += 1
            buffer[front] = w
        while top > 2 or front > 4:
            s0, s1, s2 = stack[top], stack[top - 1], stack[top - 2]
            b0, b1 = buffer[front], buffer[front - 1]
            costs[SHIFT] = 0 if b0 != root else ILLEGAL
            costs[LEFT] = 0 if s0 and (b0 != root or not s1) else ILLEGAL
            costs[RIGHT] = 0 if s1 else ILLEGAL
            costs[SWAP] = 0 if 0 < s0 < b0 < root else ILLEGAL
            delayed = False
            if not s0 or b0 == root:
                move = SHIFT if not s0 else RIGHT if s1 else LEFT
            else:
                move = -1
            if learning and b0 != root:
                for k in range(front - 1, 4, -1):
                    if buffer[k] > b0 and order[base + buffer[k]] < order[base + b0]:
                        delayed = True
                        break
            if move < 0:
                places = (s0, s1, s2, b0, b1, buffer[front - 2], buffer[front - 3],
                    node[s0, LEFT1], node[s0, LEFT2], node[s0, RIGHT1], node[s0, RIGHT2], node[s1, LEFT1], node[s1, RIGHT1],
                    node[b0, LEFT1], node[b0, LEFT2], node[s0, MARKER], node[s1, MARKER], node[b0, MARKER],
                    s0 - 1, s0 + 1, b0 - 1, s1 + 1 if s1 else 0, node[b0, NEXT_VERB], node[b0, RIGHT1])
                slot = np.uint64(0)
                for place in places:
                    for a in range(ATOMS):
                        values[slot] = (atoms[np.uint64(place), a] + one) * factors[slot]
                        slot += one
                facts = (-1, _distance(s0, b0), _distance(s1, s0) if s1 else 0,
                    node[s0, LEFT_SET], node[s0, RIGHT_SET], node[s1, LEFT_SET], node[s1, RIGHT_SET], node[b0, LEFT_SET],
                    _agree(atoms[s0, AGREEMENT], atoms[b0, AGREEMENT]), _agree(atoms[s0, AGREEMENT], atoms[s1, AGREEMENT]),
                    min(node[b0 - 1, VERBS] - node[s0, VERBS], 2) * 4 + min(node[b0 - 1, PUNCTS] - node[s0, PUNCTS], 2),
                    min(node[s0 - 1, VERBS] - node[s1, VERBS], 2) * 4 + min(node[s0 - 1, PUNCTS] - node[s1, PUNCTS], 2),
                    node[s0, VALENCY], node[s1, VALENCY], node[b0, VALENCY], min(top - 2, 4),
                    min(node[n, VERBS] - node[b0, VERBS], 2), (s0 > b0) + 2 * (s1 > s0) + 4 * (b0 > b1))
                for fact in facts:
                    values[slot] = np.uint64(fact + 1) * factors[slot]
                    slot += one
                count = np.uint64(0)
                for t in range(len(templates)):
                    key = values[templates[t, 0]] + values[templates[t, 1]] + values[templates[t, 2]] + values[templates[t, 3]]
                    rows[count] = key >> shift
                    seed = seed * 6364136223846793005 + 1442695040888963407
                    count += np.uint64((seed >> 56) & 255 >= dropout)
                x0 = x1 = x2 = x3 = 0
                for f in range(count):
                    row = rows[f]
                    x0 += weights[row]
                    x1 += weights[row + one]
                    x2 += weights[row + two]
                    x3 += weights[row + three]
                scores[0], scores[1], scores[2], scores[3] = x0, x1, x2, x3
                if learning:
                    if order[base + s0] > order[base + b0] and costs[SWAP] == 0:
                        costs[SHIFT] += 1
                        costs[LEFT] += 1
                        costs[RIGHT] += 1
                    else:
                        costs[SWAP] += 1 << 20
                        head = heads[base + s0] or root
                        costs[LEFT] += node[s0, PENDING] + (node[s0, REACHABLE] and head != b0)
                        costs[RIGHT] += node[s0, PENDING] + (node[s0, REACHABLE] and head != s1)
                        if not delayed:
                            for k in range(3, top + 1):
                                w = stack[k]
                                costs[SHIFT] += node[w, REACHABLE] and heads[base + w] == b0
                                costs[SHIFT] += node[b0, REACHABLE] and heads[base + b0] == w and k < top
                            costs[SHIFT] += node[b0, REACHABLE] and heads[base + b0] == 0
                least = min(costs[0], costs[1], costs[2], costs[3])
                right = rival = -1
                for m in range(4):
                    if costs[m] == least:
                        if right < 0 or scores[m] > scores[right]:
                            right = m
                    elif costs[m] < ILLEGAL and (rival < 0 or scores[m] > scores[rival]):
                        rival = m
                move = right
                if rival >= 0:
                    if scores[right] - scores[rival] < margin:
                        for f in range(count):
                            weights[rows[f] + np.uint64(right)] += 1
                            weights[rows[f] + np.uint64(rival)] -= 1
                    if scores[rival] > scores[right] and rival != SWAP and right != SWAP and (seed >> 40) & 255 < explore:
                        move = rival
            if move == SHIFT:
                if learning and not delayed:
                    for k in range(3, top + 1):
                        w = stack[k]
                        if node[w, REACHABLE] and heads[base + w] == b0:
                            node[w, REACHABLE] = 0
                            node[b0, PENDING] -= 1
                        if node[b0, REACHABLE] and heads[base + b0] == w and k < top:
                            node[b0, REACHABLE] = 0
                            node[w, PENDING] -= 1
                    if s0 and heads[base + b0] == 0:
                        node[b0, REACHABLE] = 0
                top += 1
                stack[top] = b0
                front -= 1
            elif move == SWAP:
                buffer[front], buffer[front + 1] = s0, b0
                front += 1
                top -= 1
            else:
                head = b0 if move == LEFT else s1
                top -= 1
                if learning:
                    if node[s0, REACHABLE]:
                        node[heads[base + s0] or root, PENDING] -= 1
                    node[s0, REACHABLE] = 0
                    if node[s0, PENDING]:
                        for w in range(1, root):
                            if heads[base + w] == s0:
                                node[w, REACHABLE] = 0
                else:
                    heads[base + s0] = head % root
                if move == LEFT:
                    node[head, LEFT2], node[head, LEFT1] = node[head, LEFT1], s0
                    node[head, LEFT_SET] |= 1 << (atoms[s0, POS] % 61)
                    node[head, VALENCY] += 1
                else:
                    node[head, RIGHT2], node[head, RIGHT1] = node[head, RIGHT1], s0
                    node[head, RIGHT_SET] |= 1 << (atoms[s0, POS] % 61)
                    node[head, VALENCY] += 64
                if atoms[s0, IS_MARKER]:
                    node[head, MARKER] = s0


@njit(cache=True, nogil=True)
def projective_order(heads, starts):
    """Each word's rank when its tree is read in order; in that order no arcs cross."""
    order = np.zeros(len(heads), np.int32)
    size = np.ones(len(heads), np.int32)
    for sentence in range(len(starts) - 1):
        base, n = starts[sentence] - 1, starts[sentence + 1] - starts[sentence]
        for w in range(1, n + 1):
            head = heads[base + w]
            while head:
                size[base + head] += 1
                head = heads[base + head]
        used = np.zeros(n + 1, np.int32)
        offset = np.zeros(n + 1, np.int32)
        for w in range(1, n + 1):
            order[base + w] = used[w]
            used[w] += 1
            offset[w] = used[heads[base + w]]
            used[heads[base + w]] += size[base + w]
        for w in range(1, n + 1):
            above = w
            while above:
                order[base + w] += offset[above]
                above = heads[base + above]
    return order
