"""A user's table. Cells stay text until asked for as numbers, so release 2.10 is never 2.1."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from treeleak.errors import InputError
from treeleak.tables.numbers import convert, fit, written


@dataclass(frozen=True)
class Table:
    name: str
    cells: pd.DataFrame  # text, indexed by each row's line in the file
    notices: tuple[str, ...] = ()  # what was left out in reading
    point_is_usual: bool = True  # False in a file with semicolons, where 1.234 may be 1234

    def find(self, column: str) -> str:
        """The table's own spelling of a column's name, whatever its case and spacing."""
        if column in self.cells:
            return column
        matches = [own for own in self.cells if _loose(own) == _loose(column)]
        if len(matches) != 1:
            names = ", ".join(self.cells.columns)
            raise InputError(self.name, f"no column {column!r}; the columns are {names}")
        return matches[0]

    def text(self, column: str) -> pd.Series:
        return self.cells[self.find(column)]

    def numbers(self, column: str) -> pd.Series:
        """A column as floats, NaN where missing. Anything else, or ambiguous, is an InputError."""
        cells = written(self.text(column))
        fits = fit(cells)
        self._refuse_any(cells[~fits.any(axis=1)], "is not a number")
        percent = cells.str.endswith("%")
        if percent.any():
            self._refuse_any(cells[~percent], "lacks the % sign that other cells have")
        values = convert(cells, self._decimal_mark(cells, fits))
        self._refuse_any(cells[np.abs(values) > 1e100], "is too large")
        return values.reindex(self.cells.index)

    @cached_property
    def number_columns(self) -> list[str]:
        """The columns that hold mostly numbers."""
        return [name for name, fits in self._fits.items() if fits.any(axis=1).mean() > 0.5]

    @cached_property
    def _fits(self) -> dict[str, pd.DataFrame]:
        return {name: fit(written(cells)) for name, cells in self.cells.items()}

    def _decimal_mark(self, cells: pd.Series, fits: pd.DataFrame) -> str:
        marks = _possible_marks(fits)
        if not marks:
            raise self._refusal(
                cells[~fits[fits.sum().idxmax()]], "has another decimal mark than the rest"
            )
        doubtful = cells[cells.str.contains("[.,]")]
        if len(marks) == 1 or doubtful.empty:
            return marks[0]
        # Every cell is like 1,234 or 1.234, so the other columns decide.
        shown = {m[0] for m in map(_possible_marks, self._fits.values()) if len(m) == 1}
        if len(shown) == 1:
            return shown.pop()
        if self.point_is_usual and not doubtful.str.contains(",").any():
            return "."
        raise self._refusal(
            doubtful, "could be thousands or a decimal; remove the mark or add a digit"
        )

    def _refuse_any(self, cells: pd.Series, cause: str) -> None:
        if len(cells):
            raise self._refusal(cells, cause)

    def _refusal(self, cells: pd.Series, cause: str) -> InputError:
        place = f"{cells.iloc[0][:40]!r} in column {cells.name!r}"
        return InputError(self.name, f"{place} {cause}", int(cells.index[0]))


def _possible_marks(fits: pd.DataFrame) -> list[str]:
    return [mark for mark in fits if fits[mark].all()]


def _loose(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
