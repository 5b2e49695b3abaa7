"""Background removal, after Anderson, Søgaard and Gómez-Rodríguez (2021), section 3.4."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeleak.stats.correlation import unit_columns


@dataclass(frozen=True)
class Background:
    stages: list[np.ndarray]  # the outcome, then what is left of it after each covariate
    divided: bool  # False where the fits had to be subtracted


def remove_background(table: pd.DataFrame, y: str, covariates: Sequence[str]) -> Background:
    """Fit a line on each covariate in turn and divide the outcome by it. Rows must be complete.

    A ratio has no meaning where a line is zero or below. Then every line is subtracted instead.
    """
    outcome = table[y].to_numpy(float)
    columns = unit_columns(table[list(covariates)].to_numpy(float)).T
    stages = [outcome]
    for column in columns:
        line = _line(column, stages[-1])
        if line.min() <= 0:
            break
        stages.append((stages[-1] / line).round(12))  # so that rounding error is not ranked
    else:
        return Background(stages, divided=True)

    stages, spread = [outcome], np.ptp(outcome) or 1
    for column in columns:
        stages.append(((stages[-1] - _line(column, stages[-1])) / spread).round(12) * spread)
    return Background(stages, divided=False)


def _line(unit_column: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y.mean() + unit_column * (unit_column @ (y - y.mean()))
