"""Queries that give one row a treebank: its measures, and the LAS of one system."""

import pandas as pd

from treeleak.store.database import Store

STANDARD_RUNS = """
    FROM runs JOIN run_scores USING (run_id)
    WHERE metric = 'LAS' AND split = 'standard' AND role <> 'repeat'
        AND design IN ('variance', 'imported')
"""


def treebank_measures(store: Store, release: str, focus: tuple[int, int]) -> pd.DataFrame:
    """The ingested treebanks of a release, with focused DUG over the given lengths."""
    sql = """
        SELECT treebanks.* REPLACE (focused.share AS focused_dug)
        FROM treebanks LEFT JOIN (
            SELECT treebank, avg((dug_seen > 0)::INTEGER) AS share FROM test_sentences
            WHERE release = $release AND length BETWEEN $low AND $high GROUP BY treebank
        ) AS focused USING (treebank)
        WHERE release = $release ORDER BY treebank
    """
    return store.query(sql, {"release": release, "low": focus[0], "high": focus[1]})


def published_measures(store: Store, source: str, release: str) -> pd.DataFrame:
    sql = """
        SELECT * EXCLUDE (source, position, release) FROM published_measures
        WHERE source = ? AND release = ? ORDER BY position
    """
    return store.query(sql, [source, release])


def published_scores(
    store: Store, system: str, release: str, mode: str, metric: str = "LAS"
) -> pd.DataFrame:
    sql = """
        SELECT treebank, value, pooled_training FROM published_scores
        WHERE system = ? AND release = ? AND mode = ? AND metric = ? ORDER BY treebank
    """
    return store.query(sql, [system, release, mode, metric]).set_index("treebank")


def best_conll18_las(store: Store, treebank: str) -> float:
    sql = "SELECT max(value) FROM published_scores WHERE source = 'conll18' AND treebank = ?"
    return float(store.rows(sql, [treebank])[0][0])


def run_las(
    store: Store, origin: str, system: str, version: str, options: str, release: str, mode: str
) -> pd.DataFrame:
    """A system's mean LAS on the standard splits, by treebank and whether that has changed.

    A bare score has no fingerprint, but keeps the measures of the split at its import.
    """
    sql = f"""
        SELECT treebank, fingerprint = '' AS bare, avg(value ORDER BY run_id) AS las,
            EXISTS (
                FROM treebanks AS now
                WHERE now.release = runs.release AND now.treebank = runs.treebank
                    AND (runs.fingerprint NOT IN ('', now.fingerprint)
                        OR now.train_words <> runs.train_words OR now.test_words <> runs.test_words
                        OR now.dug <> runs.dug)
            ) AS split_changed
        {STANDARD_RUNS} AND origin = ? AND system = ? AND version = ? AND options = ?
            AND release = ? AND mode = ?
        GROUP BY treebank, bare, split_changed ORDER BY treebank, split_changed, bare
    """
    return store.query(sql, [origin, system, version, options, release, mode])


def published_systems(store: Store) -> list[tuple[str, str, str, str, str, list[str]]]:
    """Source, citation, system, release, mode and treebanks of each published table of LAS."""
    return store.rows("""
        SELECT source, citation, system, release, mode, list(treebank)
        FROM published_scores JOIN sources USING (source) WHERE metric = 'LAS'
        GROUP BY ALL ORDER BY source DESC, release, sum(value) DESC
    """)


def run_systems(store: Store) -> list[tuple[str, str, str, str, str, str, list[str]]]:
    """Origin, system, version, options, release, mode and treebanks of the stored runs."""
    return store.rows(f"""
        SELECT origin, system, version, options, release, mode, list(DISTINCT treebank)
        {STANDARD_RUNS} GROUP BY ALL ORDER BY origin DESC, system, version, options, release, mode
    """)


def treebanks_with_dug(store: Store) -> set[tuple[str, str]]:
    """Release and name of each treebank whose DUG is known."""
    return set(
        store.rows("""
            SELECT release, treebank FROM treebanks WHERE dug IS NOT NULL
            UNION SELECT release, treebank FROM published_measures WHERE dug IS NOT NULL
        """)
    )
