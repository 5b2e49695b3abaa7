"""The paired bootstrap (Koehn 2004) on counts: all systems are scored on the same resamples.

Counts have the shape systems x units x 3. The last axis holds correct, gold and system counts,
and a unit is whatever gets drawn: a sentence or a document.
"""

import numpy as np

SAMPLES = 10_000
# Few enough to stay in the cache and on one thread: BLAS threads stall on a busy machine.
PRODUCTS_AT_ONCE = 2**18


def f1_scores(counts: np.ndarray) -> np.ndarray:
    """Each system's F1 in percent, 200 correct / (gold + system); 0 where both are 0."""
    correct, gold, system = np.moveaxis(counts.sum(axis=-2), -1, 0)
    return 200 * correct / np.maximum(gold + system, 1)


def resample_f1(counts: np.ndarray, samples: int = SAMPLES, seed: int = 0) -> np.ndarray:
    """Every system's F1 on each resample of the units: an array of samples x systems.

    The resamples depend on the seed and the number of units alone. Any two columns make a paired
    comparison, so many systems cost little more than two.
    """
    systems, units, _ = counts.shape
    parts = np.concatenate([counts[..., 0], counts[..., 1] + counts[..., 2]]).T.astype(float)
    sums = np.empty((samples, 2 * systems))
    random = np.random.default_rng(seed)
    batch = max(1, PRODUCTS_AT_ONCE // parts.size)
    for first in range(0, samples, batch):
        rows = min(batch, samples - first)
        drawn = random.integers(units, size=(rows, units))
        drawn += units * np.arange(rows)[:, None]
        times_drawn = np.bincount(drawn.ravel(), minlength=rows * units).reshape(rows, units)
        sums[first : first + rows] = times_drawn.astype(float) @ parts
    return 200 * sums[:, :systems] / np.maximum(sums[:, systems:], 1)


def sum_by_group(counts: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Merge the units of each group, such as the sentences of a document, into one unit."""
    order = np.argsort(groups, kind="stable")
    _, firsts = np.unique(groups[order], return_index=True)
    return np.add.reduceat(counts[:, order], firsts, axis=1)


def effective_units(sizes: np.ndarray) -> float:
    """How many equal units these unequal ones are worth: (Σ size)² / Σ size² (Kish 1965)."""
    sizes = np.asarray(sizes, float)
    return float(sizes.sum() ** 2 / (sizes**2).sum()) if sizes.any() else 0.0
