"""What the tagger, the attacher and the labeller share: the schedule of an averaged perceptron.

Weights are integers and all chance comes from PCG64's raw stream, which NumPy keeps stable, so
one seed gives the same model on every machine.
"""

from collections.abc import Callable

import numpy as np

SNAPSHOTS = 32
SKIPPED_SNAPSHOTS = 4  # the first weights are too poor to be worth averaging
MAX_TABLE_BITS = 24

# Learns from these examples, changing the weights in place. The integer seeds feature dropout.
Learn = Callable[[np.ndarray, np.ndarray, int], None]


def table_bits(wanted_cells: int) -> int:
    """Size a hash table to the data, so that small jobs stay in the processor's cache."""
    return min(max(wanted_cells.bit_length(), 14), MAX_TABLE_BITS)


def train_averaged(
    learn: Learn, cells: int, examples: np.ndarray, epochs: int, random: np.random.PCG64
) -> np.ndarray:
    """Show the examples in a new order each epoch, and return the average of the weights.

    Averaging a few evenly spaced snapshots works as well as averaging after every example, and
    keeps the inner loop to one small table.
    """
    orders = [np.argsort(random.random_raw(len(examples)), kind="stable") for _ in range(epochs)]
    schedule = examples[np.concatenate(orders)]
    weights = np.zeros(cells, np.int16)
    total = np.zeros(cells, np.int32)
    for snapshot, batch in enumerate(np.array_split(schedule, SNAPSHOTS)):
        learn(weights, batch, random.random_raw() >> 1)
        if snapshot >= SKIPPED_SNAPSHOTS:
            total += weights
    largest = max(int(total.max()), -int(total.min()))
    total >>= max(largest.bit_length() - 15, 0)  # only the ratios matter, so fit them in 16 bits
    return total.astype(np.int16)


def multipliers(count: int) -> np.ndarray:
    """Fixed odd numbers for multiply-shift hashing: (a1 x1 + a2 x2 + ...) >> (64 - bits)."""
    return np.random.PCG64(0).random_raw(count) | np.uint64(1)
