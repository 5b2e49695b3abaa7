"""Writing a store as Parquet, the form in which the demo ships."""

from pathlib import Path

from treeleak.store.database import Store
from treeleak.store.schema import TABLES

# With a treebank's releases side by side, zstd finds the sentences that they share.
ORDERS = {
    "sentences": "ORDER BY treebank, part, release, position",
    "runs": "ORDER BY signature",
    "sentence_scores": "ORDER BY run_id, position",
}


def export_parquet(store: Store, folder: Path) -> None:
    with store.reading() as db:
        for table in TABLES:
            rows = f"SELECT * FROM {table} {ORDERS.get(table, 'ORDER BY ALL')}"
            options = (
                "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 15, ROW_GROUP_SIZE 500000"
            )
            db.execute(f"COPY ({rows}) TO ? ({options})", [str(folder / f"{table}.parquet")])
