"""Writing the published figures that every store starts with."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from treeleak.store.database import Store
from treeleak.store.inserting import insert

if TYPE_CHECKING:
    import pandas as pd


def save_published(store: Store, tables: Mapping[str, "pd.DataFrame"]) -> None:
    """Replace the named tables' rows."""
    with store.transaction() as db:
        for table, frame in tables.items():
            db.execute(f"DELETE FROM {table}")
            cells = frame.astype(object).where(frame.notna(), None)
            insert(db, table, [cells.to_dict("list")])
