"""Bulk inserts from columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

# A column is an array (masked where NULL), a list, or one value for all the rows.
Columns = Mapping[str, Any]


def insert(db: DuckDBPyConnection, table: str, batches: Sequence[Columns]) -> None:
    """Insert the rows of all batches in one statement. Columns go by name."""
    if not batches:
        return
    tables = [_as_arrow(batch) for batch in batches]
    db.register("new_rows", pa.concat_tables(tables, promote_options="permissive"))
    db.execute(f"INSERT INTO {table} BY NAME SELECT * FROM new_rows")
    db.unregister("new_rows")


def _as_arrow(batch: Columns) -> pa.Table:
    many = {name: v for name, v in batch.items() if isinstance(v, np.ndarray | list | pa.Array)}
    size = len(next(iter(many.values()))) if many else 1
    return pa.table(
        {
            name: many[name] if name in many else pa.repeat(value, size)
            for name, value in batch.items()
        }
    )


def as_columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Rows as one batch of columns. What a row lacks is NULL."""
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
