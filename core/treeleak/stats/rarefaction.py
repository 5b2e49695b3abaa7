"""What a smaller random sample would have held."""

import numpy as np
from scipy.special import gammaln


def expected_coverage(
    occurrences: np.ndarray, weights: np.ndarray, total: int, sizes: np.ndarray
) -> np.ndarray:
    """For each sample size, the expected weighted share of types that the sample holds.

    A type that c of `total` items have is missed by n items drawn without replacement with
    probability C(total - c, n) / C(total, n) (Hurlbert's rarefaction). So nothing is simulated.
    """
    others = total - np.asarray(occurrences, float)[:, None]
    left_over = np.maximum(others - sizes, 0)
    log_missed = (
        gammaln(others + 1)
        - gammaln(left_over + 1)
        - gammaln(total + 1)
        + gammaln(total - sizes + 1)
    )
    missed = np.where(others >= sizes, np.exp(np.minimum(log_missed, 0)), 0)
    return np.average(1 - missed, axis=0, weights=weights)
