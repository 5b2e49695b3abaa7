"""What the tagger, the attacher and the labeller share: the schedule of an averaged perceptron.

Weights are integers and all chance comes from PCG64's raw stream, which NumPy keeps stable, so
one seed gives the same model on every machine.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

SNAPSHOTS = 32
SKIPPED_SNAPSHOTS = 4  # the first weights are too poor to be worth averaging
TABLE_BITS = range(17, 24)
TYPICAL_WORDS = 20_000
TEMPLATE_SIZE = 4  # atoms
# Compiled code draws random bytes as the top of an odd number, multiplied by this for each draw.
NEXT_CHANCE = np.uint64(0xF1357AEA2E62A9C5)
TOP_BYTE = np.uint64(56)

# Learns from a batch of examples, changing the weights in place. The integer seeds its dropout.
Learn = Callable[[np.ndarray, np.ndarray, np.uint64], None]


@dataclass(frozen=True)
class Settings:
    epochs: int  # on a typical treebank
    margin: int  # by how much the right answer must win to need no update
    dropout: int  # how many of 256 features are hidden at each step of training
    cells_per_word: int

    def table_bits(self, words: int) -> int:
        """Size the hash table to the data, so that small jobs stay in the processor's cache."""
        wanted = (self.cells_per_word * words).bit_length()
        return min(max(wanted, TABLE_BITS[0]), TABLE_BITS[-1])

    def steps(self, examples: int, words: int) -> int:
        """Larger treebanks need fewer epochs: down to two thirds, by the fourth root of size."""
        percent = isqrt(isqrt(100**4 * TYPICAL_WORDS // words))
        return examples * self.epochs * min(max(percent, 67), 100) // 100


def train_averaged(
    learn: Learn, cells: int, examples: np.ndarray, steps: int, random: np.random.PCG64
) -> np.ndarray:
    """Show the examples in a new order each epoch, and return the average of the weights.

    Averaging a few evenly spaced snapshots, rather than after every example, keeps the inner loop
    to one small table.
    """
    epochs = steps // max(len(examples), 1) + 1
    orders = np.argsort(random.random_raw((epochs, len(examples))), axis=1)
    weights, total = np.zeros(cells, np.int16), np.zeros(cells, np.int32)
    for snapshot, batch in enumerate(np.array_split(orders.ravel()[:steps], SNAPSHOTS)):
        learn(weights, examples[batch], np.uint64(random.random_raw() | 1))
        if snapshot >= SKIPPED_SNAPSHOTS:
            total += weights
    largest = max(int(total.max()), -int(total.min()))
    total >>= max(largest.bit_length() - 15, 0)  # only the ratios matter, so fit them in 16 bits
    return total.astype(np.int16)


def template_table(templates: str, atoms: Sequence[str]) -> np.ndarray:
    """Turn "a b, c" into rows of indices into `atoms`, filled up with that of the atom "none"."""
    rows = [template.split() for template in templates.split(",")]
    filled = [row + ["none"] * (TEMPLATE_SIZE - len(row)) for row in rows]
    return np.array([[atoms.index(name) for name in row] for row in filled], np.uint8)


def hash_factors(shape: int | tuple[int, ...]) -> np.ndarray:
    """Fixed odd numbers for multiply-shift hashing: (a1 x1 + a2 x2 + ...) >> (64 - bits)."""
    return np.random.PCG64(0).random_raw(shape) | np.uint64(1)
