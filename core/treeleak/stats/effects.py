"""The effect of a randomised treatment, from replicates within groups."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

INTERVAL = ["estimate", "low", "high", "p"]


def t_interval(estimate: float, error: float, n: int) -> dict[str, float]:
    """Return the 95% interval and two-sided p of an estimate that rests on `n` independent units.

    Both come from Student's t with n - 1 degrees of freedom. They are NaN for fewer than two units;
    p is also NaN where estimate and standard error are both zero.
    """
    if n < 2:
        return {"estimate": estimate, "low": np.nan, "high": np.nan, "p": np.nan}
    margin = stdtrit(n - 1, 0.975) * error
    with np.errstate(divide="ignore", invalid="ignore"):
        p = 2 * stdtr(n - 1, -np.abs(np.float64(estimate) / error))
    return {"estimate": estimate, "low": estimate - margin, "high": estimate + margin, "p": p}


def mean_interval(values: pd.Series) -> dict[str, float]:
    """Return n, the mean, its t interval and p. Missing values are left out."""
    n = int(values.count())
    return {"n": n, **t_interval(values.mean(), values.sem(), n)}


def paired_differences(arms: pd.DataFrame, pair: list[str]) -> pd.DataFrame:
    """Return the `difference` in points, treated minus control, of each pair of arms.

    `arms` has a row an arm, with the `items` that it scored and how many were correct among those
    that it treated (`treated_correct`) and the others (`control_correct`). Each item is treated in
    exactly one arm of a pair, so

        difference = 100 (Σ treated_correct - Σ control_correct) / items,

    which is unbiased for the mean effect on these items. A pair that lacks an arm is left out.
    """
    sums = arms.groupby(pair, as_index=False).agg(
        arms=("items", "size"),
        items=("items", "first"),
        treated=("treated_correct", "sum"),
        control=("control_correct", "sum"),
    )
    sums = sums[sums["arms"] == 2]
    return sums[pair].assign(difference=100 * (sums["treated"] - sums["control"]) / sums["items"])


def group_effects(replicates: pd.DataFrame, group: str) -> pd.DataFrame:
    """Return each group's mean `difference`, with an interval over its replicates."""
    rows = [
        {group: name, **mean_interval(differences)}
        for name, differences in replicates.groupby(group)["difference"]
    ]
    return pd.DataFrame(rows, columns=[group, "n", *INTERVAL])


def overall_effect(groups: pd.DataFrame) -> dict[str, float]:
    """Return the mean of the groups' estimates, with an interval over the `n` groups.

    Each group counts once, whatever its size. The spread of their estimates holds the noise within
    groups too, so nothing is added for it. A lone group keeps its own interval.
    """
    known = groups.dropna(subset="estimate")
    if len(known) == 1:
        return {"n": 1, **{name: known[name].iloc[0] for name in INTERVAL}}
    return mean_interval(known["estimate"].astype(float))
