"""A simulated table with one confounder, for trying the analysis without a file."""

import numpy as np
import pandas as pd

from treeleak.tables.table import Table


def example_table(days: int = 60) -> Table:
    """Temperature drives both ice creams and sunburn. Wind drives nothing."""
    random = np.random.default_rng(0)
    temperature = random.uniform(14, 34, days)
    columns = {
        "day": [f"day {day + 1}" for day in range(days)],
        "ice creams sold": (12 * temperature + random.normal(0, 40, days)).round().astype(int),
        "temperature": temperature.round(1),
        "wind speed": random.uniform(1, 12, days).round(1),
        "cases of sunburn": random.poisson(temperature),
    }
    return Table("simulated.csv", pd.DataFrame(columns, index=range(2, days + 2)).astype(str))
