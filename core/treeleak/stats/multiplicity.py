"""Correcting correlations for how many were looked at."""

import math
from dataclasses import replace

from scipy.special import ndtri

from treeleak.stats.correlation import Correlation


def bonferroni(family: list[Correlation]) -> list[Correlation]:
    """Multiply each p by the number m of defined correlations, and widen each interval to
    1 - 0.05 / m, so that all of them hold together 95% of the time."""
    tests = sum(member.defined for member in family)
    return [_corrected(member, tests) if member.defined else member for member in family]


def _corrected(one: Correlation, tests: int) -> Correlation:
    p = min(1.0, tests * one.p)
    if one.low == one.high:  # a perfect correlation
        return replace(one, p=p)
    centre = math.atanh(one.r)
    margin = (centre - math.atanh(one.low)) * ndtri(1 - 0.025 / tests) / ndtri(0.975)
    return replace(one, low=math.tanh(centre - margin), high=math.tanh(centre + margin), p=p)
