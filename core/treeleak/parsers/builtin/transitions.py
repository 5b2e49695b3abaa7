"""The compiled core: a greedy arc-hybrid parser with a swap move, and its training.

The root comes as a last word, so a parse always ends as one tree. Swapping reorders the words, so
arcs may cross. The oracle is that of de Lhoneux, Stymne and Nivre (2017): dynamic for the arcs,
static for the swaps. Word 0 stands for "no word", and word n + 1 is the root.
"""

import numpy as np
from numba import njit

from treeleak.parsers.builtin.perceptron import NEXT_CHANCE, TOP_BYTE

MOVES = 4
SHIFT, LEFT, RIGHT, SWAP = range(MOVES)
ILLEGAL, NEEDLESS_SWAP = 1 << 30, 1 << 20  # costs
EXPLORATION = 230  # of 256: how often training follows its own mistake
BOTTOM = 3  # empty places under the stack and the buffer, so that features can look past the end

# The columns of `atoms`. A stop is a verb or punctuation; a marker is a function word such as "of".
WORD_ATOMS = ("form", "lemma", "pos", "xpos", "tag", "case", "suffix2", "suffix3")
ATOMS = len(WORD_ATOMS)
AGREEMENT, IS_MARKER, VERBS, PUNCTS, NEXT_STOP, ATOM_COLUMNS = range(ATOMS, ATOMS + 6)
# The columns of `tree`: each word's outermost children so far, its marker and how many it has.
LEFT1, LEFT2, RIGHT1, RIGHT2, MARKER, COUNT, TREE_COLUMNS = range(7)
# The columns of `gold`. An arc is open while it can still be built.
HEAD, ORDER, LEAST_LATER_ORDER, IS_OPEN, OPEN_CHILDREN, GOLD_COLUMNS = range(6)

# What a template can name, in the order of `_describe`. s0 is the top of the stack and b0 the
# front of the buffer; l, r and m are their left, right and marker children, - and + the words
# beside them. Facts that end in 0 are about s0 and b0, those in 1 about s1 and s0.
PLACES = "s0 s1 s2 b0 b1 b2 s0l s0l2 s0r s0r2 s1l s1r b0l b0l2 s0m s1m b0m s0- s0+ b0- s1+ stop"
FACTS = "none distance0 distance1 agree0 agree1 between0 between1 s0count b0count ahead swapped"
SLOTS = [f"{place}.{atom}" for place in PLACES.split() for atom in WORD_ATOMS] + FACTS.split()

Array = np.ndarray
compiled = njit(cache=True, nogil=True)
inlined = njit(cache=True, nogil=True, inline="always")


@compiled
def _distance(a: int, b: int) -> int:
    gap = b - a
    return 0 if not a else max(gap, 0) + 1 if gap < 5 else 6 if gap < 8 else 7 if gap < 14 else 8


@compiled
def _agreement(a: int, b: int) -> int:
    """For each of four attributes: does a word lack it, do they differ, or do they agree?"""
    code = 0
    for byte in range(0, 32, 8):
        x, y = (a >> byte) & 255, (b >> byte) & 255
        code = 3 * code + (x * y > 0) * (1 + (x == y))
    return code


@inlined
def _between(atoms: Array, a: int, b: int) -> int:
    verbs, puncts = atoms[b - 1, VERBS] - atoms[a, VERBS], atoms[b - 1, PUNCTS] - atoms[a, PUNCTS]
    return 3 * min(verbs, 2) + min(puncts, 2)


@inlined
def _describe(
    atoms: Array,
    tree: Array,
    stack: Array,
    top: int,
    buffer: Array,
    front: int,
    factors: Array,
    values: Array,
) -> None:
    """Each atom at each place, then the facts, each times its own hash factor."""
    s0, s1, b0, b1 = stack[top], stack[top - 1], buffer[front], buffer[front - 1]
    # fmt: off
    places = (
        s0, s1, stack[top - 2], b0, b1, buffer[front - 2],
        tree[s0, LEFT1], tree[s0, LEFT2], tree[s0, RIGHT1], tree[s0, RIGHT2],
        tree[s1, LEFT1], tree[s1, RIGHT1], tree[b0, LEFT1], tree[b0, LEFT2],
        tree[s0, MARKER], tree[s1, MARKER], tree[b0, MARKER],
        s0 - 1, s0 + 1, b0 - 1, s1 + (s1 > 0), np.int64(atoms[b0, NEXT_STOP]),
    )
    facts = (
        -1, _distance(s0, b0), _distance(s1, s0),
        _agreement(atoms[s0, AGREEMENT], atoms[b0, AGREEMENT]),
        _agreement(atoms[s1, AGREEMENT], atoms[s0, AGREEMENT]),
        _between(atoms, s0, b0), _between(atoms, s1, s0), tree[s0, COUNT], tree[b0, COUNT],
        min(atoms[-1, VERBS] - atoms[b0, VERBS], 2), (s0 > b0) + 2 * (s1 > s0) + 4 * (b0 > b1),
    )
    # fmt: on
    slot = np.uint64(0)  # an unsigned index needs no check for wrapping round
    for place in places:
        for atom in range(ATOMS):
            values[slot] = np.uint64(atoms[np.uint64(place), atom] + 1) * factors[slot]
            slot += np.uint64(1)
    for fact in facts:
        values[slot] = np.uint64(fact + 1) * factors[slot]
        slot += np.uint64(1)


@inlined
def _score(
    weights: Array,
    templates: Array,
    values: Array,
    shift: np.uint64,
    dropout: int,
    chance: np.uint64,
    rows: Array,
) -> tuple[tuple[int, ...], np.uint64]:
    """The four moves' scores, and how many features, noted in `rows`, went into them."""
    count = np.uint64(0)
    for t in range(len(templates)):
        a, b, c, d = templates[t, 0], templates[t, 1], templates[t, 2], templates[t, 3]
        key = values[a] + values[b] + values[c] + values[d]
        rows[count] = key >> shift
        count += np.uint64(np.int64(key * chance >> TOP_BYTE) >= dropout)
    w = x = y = z = 0
    for f in range(count):
        row = rows[f]
        w += weights[row]
        x += weights[row + np.uint64(1)]
        y += weights[row + np.uint64(2)]
        z += weights[row + np.uint64(3)]
    return (w, x, y, z), count


@inlined
def _best_moves(scores: tuple[int, ...], costs: Array) -> tuple[int, int]:
    """The best of the cheapest moves, and the best other legal move or -1."""
    least, best, rival = min(costs[0], costs[1], costs[2], costs[3]), -1, -1
    for move in range(MOVES):
        if costs[move] == least:
            best = move if best < 0 or scores[move] > scores[best] else best
        elif costs[move] < ILLEGAL:
            rival = move if rival < 0 or scores[move] > scores[rival] else rival
    return best, rival


@inlined
def _add_costs(gold: Array, stack: Array, top: int, b0: int, delayed: bool, costs: Array) -> None:
    """How many gold arcs each move would make impossible."""
    s0 = stack[top]
    if costs[SWAP] == 0 and gold[s0, ORDER] > gold[b0, ORDER]:
        for move in range(SWAP):
            costs[move] += 1
        return
    costs[SWAP] += NEEDLESS_SWAP
    for move, head in ((LEFT, b0), (RIGHT, stack[top - 1])):
        costs[move] += gold[s0, OPEN_CHILDREN] + gold[s0, IS_OPEN] * (gold[s0, HEAD] != head)
    if not delayed:
        costs[SHIFT] += _lost_by_shift(gold, stack, top, b0, False)


@inlined
def _lost_by_shift(gold: Array, stack: Array, top: int, b0: int, close: bool) -> int:
    """Once on the stack, b0 can take no word below it, and no head there but the top one."""
    lost = 0
    for place in range(BOTTOM + 1, top + 1):
        word = stack[place]
        child = word if gold[word, HEAD] == b0 else b0 * (gold[b0, HEAD] == word and place < top)
        lost += gold[child, IS_OPEN]
        if close and child:
            _close(gold, child)
    if top > BOTTOM and gold[b0, HEAD] == len(gold) - 1:  # only the bottom word reaches the root
        lost += gold[b0, IS_OPEN]
        if close:
            _close(gold, b0)
    return lost


@inlined
def _close(gold: Array, word: int) -> None:
    gold[gold[word, HEAD], OPEN_CHILDREN] -= gold[word, IS_OPEN]
    gold[word, IS_OPEN] = 0


@inlined
def _attach(atoms: Array, tree: Array, head: int, child: int) -> None:
    outermost = LEFT1 if child < head else RIGHT1
    tree[head, outermost + 1], tree[head, outermost] = tree[head, outermost], child
    tree[head, COUNT] += 1 if child < head else 64
    if atoms[child, IS_MARKER]:
        tree[head, MARKER] = child


@compiled
def parse(
    weights: Array,
    templates: Array,
    factors: Array,
    bits: int,
    all_atoms: Array,
    all_gold: Array,
    bounds: Array,
    heads: Array,
    batch: Array,
    margin: int,
    dropout: int,
    chance: np.uint64,
) -> None:
    """Parse sentences into `heads`. With a margin above 0, also learn from `all_gold`."""
    learning = margin > 0
    values, rows = np.empty(len(factors), np.uint64), np.empty(len(templates), np.uint64)
    costs, shift = np.empty(MOVES, np.int64), np.uint64(64 - bits)
    for sentence in batch:
        first, end = bounds[sentence], bounds[sentence + 1]
        atoms, gold, root = all_atoms[first:end], all_gold[first:end].copy(), end - first - 1
        tree = np.zeros((root + 1, TREE_COLUMNS), np.int64)
        stack, buffer = np.zeros(root + BOTTOM + 1, np.int64), np.zeros(root + BOTTOM + 1, np.int64)
        top, front, furthest = BOTTOM, BOTTOM + root, 0
        for word in range(1, root + 1):
            buffer[front + 1 - word] = word
        while top > BOTTOM or buffer[front] != root:
            s0, s1, b0 = stack[top], stack[top - 1], buffer[front]
            furthest = max(furthest, b0)
            # A later word must come before b0, so a swap will return b0 to the buffer.
            delayed = learning and gold[furthest, LEAST_LATER_ORDER] < gold[b0, ORDER]
            if not s0 or b0 == root:
                move = SHIFT if not s0 else RIGHT if s1 else LEFT
            else:
                costs[SHIFT] = costs[LEFT] = 0
                costs[RIGHT], costs[SWAP] = ILLEGAL * (not s1), ILLEGAL * (s0 > b0)
                if learning:
                    _add_costs(gold, stack, top, b0, delayed, costs)
                chance *= NEXT_CHANCE
                _describe(atoms, tree, stack, top, buffer, front, factors, values)
                scores, count = _score(weights, templates, values, shift, dropout, chance, rows)
                move, rival = _best_moves(scores, costs)
                if rival >= 0 and scores[move] - scores[rival] < margin:
                    for f in range(count):
                        weights[rows[f] + np.uint64(move)] += 1
                        weights[rows[f] + np.uint64(rival)] -= 1
                    explore = np.int64(chance >> TOP_BYTE) < EXPLORATION
                    if explore and scores[rival] > scores[move] and SWAP not in (move, rival):
                        move = rival
            if move == SHIFT:
                if learning and not delayed:
                    _lost_by_shift(gold, stack, top, b0, True)
                top, front = top + 1, front - 1
                stack[top] = b0
            elif move == SWAP:
                top, front = top - 1, front + 1
                buffer[front], buffer[front - 1] = b0, s0
            else:
                top -= 1
                heads[first + s0] = b0 if move == LEFT else s1
                _attach(atoms, tree, heads[first + s0], s0)
                if learning:
                    _close(gold, s0)
                    for word in range(root if gold[s0, OPEN_CHILDREN] else 0):
                        if gold[word, HEAD] == s0:
                            _close(gold, word)
