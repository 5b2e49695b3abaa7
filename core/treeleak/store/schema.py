"""The store's tables and format, and its Parquet form, in which the demo ships."""

from collections.abc import Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection

FORMAT = 1
PUBLISHED_TABLES = ("sources", "published_scores", "published_measures")
TREEBANK_TABLES = ("treebanks", "sentences", "test_sentences", "subtree_counts", "shapes")
RUN_TABLES = ("runs", "run_scores", "sentence_scores")
TABLES = (*PUBLISHED_TABLES, *TREEBANK_TABLES, *RUN_TABLES)


def create_tables(db: DuckDBPyConnection) -> None:
    db.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
    db.execute(f"CREATE TABLE treeleak AS SELECT {FORMAT} AS format")


def stored_format(db: DuckDBPyConnection) -> int:
    return int(db.execute("SELECT max(format) FROM treeleak").fetchall()[0][0])


def copy_parquet(db: DuckDBPyConnection, folder: Path, tables: Iterable[str]) -> None:
    for table in tables:
        db.read_parquet(str(folder / f"{table}.parquet")).insert_into(table)


def view_parquet(db: DuckDBPyConnection, folder: Path, tables: Iterable[str]) -> None:
    """Let the Parquet files stand in for these tables."""
    for table in tables:
        db.execute(f"DROP TABLE {table}")
        db.read_parquet(str(folder / f"{table}.parquet")).create_view(table)
