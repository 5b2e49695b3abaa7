"""Explained variance of least squares under 3-fold cross-validation, for many splits at once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from treeleak.stats.correlation import complete_values, unit_columns

FOLDS = 3


def fewest_rows(predictors: int) -> int:
    """Rows enough for two in every test fold, and more in training than there are coefficients."""
    return max(2 * FOLDS, -(-(predictors + 2) * FOLDS // (FOLDS - 1)))


def explained_variance(
    table: pd.DataFrame, y: str, predictors: Sequence[str], seeds: int | None = None
) -> np.ndarray:
    """The mean over folds of 1 - Var(residual) / Var(y), once for each seed from 0 to `seeds` - 1.

    The folds are those of scikit-learn's `KFold(3, shuffle=True, random_state=seed)`. Without
    `seeds` there is one value, from folds in row order. A value is NaN where y is constant in a
    fold, or the complete rows are fewer than `fewest_rows`.
    """
    values = complete_values(table, [*predictors, y])
    n = len(values)
    if n < fewest_rows(len(predictors)):
        return np.full(seeds or 1, np.nan)
    columns = np.column_stack([np.ones(n), unit_columns(values) * np.sqrt(n)])

    # A fit and its errors depend on the rows only through the sums of their products, so each
    # fold is reduced to that one small matrix and all folds are solved together.
    test = np.stack(
        [columns[rows].mT @ columns[rows] for rows in np.array_split(_orders(n, seeds), FOLDS, 1)]
    )
    train = _about_means(columns.T @ columns - test)
    test = _about_means(test)
    slopes = np.linalg.pinv(train[..., :-1, :-1], 1e-11, hermitian=True) @ train[..., :-1, -1:]
    residual = np.concatenate([-slopes, np.ones_like(slopes[..., :1, :])], axis=-2)
    unexplained = (residual.mT @ test @ residual)[..., 0, 0]
    total = np.where(test[..., -1, -1] > 1e-12 * n, test[..., -1, -1], np.nan)
    return (1 - unexplained / total).mean(axis=0)


def _about_means(sums: np.ndarray) -> np.ndarray:
    """From sums of products whose first column is the constant 1, those of the centred others."""
    return sums[..., 1:, 1:] - sums[..., 1:, :1] * sums[..., :1, 1:] / sums[..., :1, :1]


@lru_cache(maxsize=2)
def _orders(n: int, seeds: int | None) -> np.ndarray:
    orders = np.tile(np.arange(n, dtype=np.int32), (seeds or 1, 1))
    random = np.random.RandomState()  # the generator that scikit-learn shuffles with
    for seed in range(seeds or 0):
        random.seed(seed)
        random.shuffle(orders[seed])
    return orders
