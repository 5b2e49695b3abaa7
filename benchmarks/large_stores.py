"""Simulated stores for timing only: the demo's rows, copied under other treebank names."""

from pathlib import Path

from treeleak.store.database import Store
from treeleak.store.schema import TREEBANK_TABLES

NAMED = (*TREEBANK_TABLES, "published_scores", "published_measures")


def ten_times_the_demo(path: Path) -> Store:
    return _multiplied(path, copies=10, runs="true")


def full_release(path: Path) -> Store:
    """At least 300 treebanks in one release, 2 million sentences and 2,000 runs."""
    store = _multiplied(path, copies=7, runs="role = 'seed' AND seed <= 3 OR role = 'reference'")
    with store.transaction() as db:
        for table in TREEBANK_TABLES:
            db.execute(f"DELETE FROM {table} WHERE release <> '2.5' AND treebank LIKE '%+%'")
        db.execute("INSERT INTO sentences FROM sentences")
    return store


def size(store: Store) -> str:
    tables = ("treebanks", "sentences", "runs", "sentence_scores")
    counts = [store.rows(f"SELECT count(*) FROM {table}")[0][0] for table in tables]
    return "{:,} treebanks, {:,} sentences, {:,} runs, {:,} sentence scores".format(*counts)


def _multiplied(path: Path, copies: int, runs: str) -> Store:
    store = Store(path)
    renamed = "treebank || '+' || copy AS treebank"
    new_id = "run_id + (copy << 48) AS run_id"
    with store.transaction() as db:
        db.execute(f"CREATE TEMP TABLE copies AS SELECT range AS copy FROM range(1, {copies})")
        db.execute(f"CREATE TEMP TABLE chosen AS SELECT run_id FROM runs WHERE {runs}")
        changes = dict.fromkeys(NAMED, renamed) | {"runs": f"{renamed}, {new_id}"}
        for table, change in (changes | {"run_scores": new_id, "sentence_scores": new_id}).items():
            rows = table if table in NAMED else f"(FROM {table} SEMI JOIN chosen USING (run_id))"
            for copy in range(1, copies):
                db.execute(f"""
                    INSERT INTO {table} SELECT original.* REPLACE ({change})
                    FROM {rows} AS original, copies WHERE copy = {copy}
                    {"AND treebank NOT LIKE '%+%'" * (table in NAMED)}""")
    return store
