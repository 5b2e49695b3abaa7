"""How y goes with x when points come in clusters: over all points, between and within clusters.

Intervals leave out one cluster at a time (the cluster jackknife, CRV3) and use Student's t on the
number of clusters. The usual sandwich is too narrow when clusters are few and unequal.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from treeleak.stats.effects import INTERVAL, t_interval

FEWEST_CLUSTERS = 3
ROUNDING = 1e-9  # what is left of equal values after their mean is subtracted


def centre(points: pd.DataFrame, columns: list[str], within: Sequence[str]) -> pd.DataFrame:
    """Subtract from `columns` their mean in each group, and drop the groups of one point."""
    points = points[points.duplicated(list(within), keep=False)]
    deviations = points[columns] - points.groupby(list(within))[columns].transform("mean")
    return points.assign(**deviations.mask(deviations.abs() < ROUNDING, 0.0))


def clustered_slopes(
    points: pd.DataFrame, x: str, y: str, cluster: str, stratum: str, block: str
) -> pd.DataFrame:
    """Return the pooled, between and within least-squares slopes of y on x, one a row.

    Points of different strata are never compared: each stratum has its own intercept.
    - pooled: all points.
    - between: one point for each cluster and stratum, its mean.
    - within: x and y centred in each block of each cluster and stratum.
    """
    means = points.groupby([cluster, stratum], as_index=False)[[x, y]].mean()
    within = centre(points, [x, y], [cluster, stratum, block])
    # A cluster in which x never varies adds nothing to the slope, so it must not add to n either.
    within = within[within[x].ne(0).groupby(within[cluster]).transform("any")]
    return pd.DataFrame(
        [
            {"slope": "pooled", **_slope(points, x, y, cluster, stratum)},
            {"slope": "between", **_slope(means, x, y, cluster, stratum)},
            {"slope": "within", **_slope(within, x, y, cluster, stratum)},
        ]
    )


def clustered_rho(points: pd.DataFrame, x: str, y: str, cluster: str) -> dict:
    """Return Spearman's rho over all points, with a jackknife interval on Fisher's z scale."""
    counts = _counts(points, cluster)

    def rho(table: pd.DataFrame) -> float:
        if min(table[x].nunique(), table[y].nunique()) < 2:
            return np.nan
        return np.corrcoef(table[x].rank(), table[y].rank())[0, 1]

    if len(points) < 3 or np.isnan(estimate := rho(points)):
        return counts | _undefined("it needs three points, and both values must vary")
    if counts["clusters"] < FEWEST_CLUSTERS:
        return counts | _undefined(_too_few(cluster), estimate)
    left_out = np.array([rho(points[points[cluster] != one]) for one in points[cluster].unique()])
    if not (np.abs([estimate, *left_out]) < 1 - ROUNDING).all():
        return counts | _undefined("too few points for an interval", estimate)
    n = len(left_out)
    error = np.sqrt((n - 1) / n * np.sum((np.arctanh(left_out) - np.arctanh(estimate)) ** 2))
    z = t_interval(np.arctanh(estimate), error, n)
    bounds = {"low": np.tanh(z["low"]), "high": np.tanh(z["high"])}
    return counts | {"estimate": estimate, **bounds, "p": z["p"], "note": ""}


def _slope(points: pd.DataFrame, x: str, y: str, cluster: str, stratum: str) -> dict:
    from statsmodels.regression.linear_model import OLS  # takes two seconds; rho needs none of it

    points = centre(points, [x, y], [stratum])
    counts = _counts(points, cluster)
    if not points[x].any():
        return counts | _undefined("nothing varies at this level")
    # The intercepts let each left-out fit find its own means. A stratum that one cluster has to
    # itself leaves with that cluster, so centring is all that it needs.
    shared = points.groupby(stratum)[cluster].transform("nunique") > 1
    intercepts = pd.get_dummies(points[stratum].where(shared), dtype=float)
    model = OLS(points[y].to_numpy(), np.column_stack([points[x], intercepts]))
    estimate = model.fit().params[0]
    if counts["clusters"] < FEWEST_CLUSTERS:
        return counts | _undefined(_too_few(cluster), estimate)
    try:
        groups = pd.factorize(points[cluster])[0]
        error = model.fit(cov_type="cluster-crv3", cov_kwds={"groups": groups}).bse[0]
    except ValueError:
        return counts | _undefined(f"the slope rests on one {cluster}", estimate)
    return counts | t_interval(estimate, error, counts["clusters"]) | {"note": ""}


def _counts(points: pd.DataFrame, cluster: str) -> dict:
    return {"n": len(points), "clusters": points[cluster].nunique()}


def _too_few(cluster: str) -> str:
    return f"an interval needs {FEWEST_CLUSTERS} {cluster}s"


def _undefined(why: str, estimate: float = np.nan) -> dict:
    return dict.fromkeys(INTERVAL, np.nan) | {"estimate": estimate, "note": why}
