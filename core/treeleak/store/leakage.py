"""Queries on the leakage and shapes of ingested treebanks."""

import pandas as pd

from treeleak.store.database import Store

ONE_TREEBANK = "release = $release AND treebank = $treebank"


def measured_treebanks(store: Store) -> pd.DataFrame:
    """The treebanks that have both a training and a test set."""
    return store.query("FROM treebanks WHERE dug IS NOT NULL ORDER BY release, treebank")


def leakage_by_length(store: Store, release: str, treebank: str) -> pd.DataFrame:
    sql = f"""
        SELECT length, count(*) AS sentences,
            avg((dug_seen > 0)::INTEGER) AS dug,
            avg((uug_seen > 0)::INTEGER) AS uug,
            avg((labelled_seen > 0)::INTEGER) AS labelled,
            avg((verbatim_seen > 0)::INTEGER) AS verbatim,
            sum(subtree_leaked) / sum(length) AS subtree
        FROM test_sentences WHERE {ONE_TREEBANK} GROUP BY length ORDER BY length
    """
    return store.query(sql, {"release": release, "treebank": treebank})


def times_seen(store: Store, release: str, treebank: str, focus: tuple[int, int]) -> pd.DataFrame:
    """By kind: how many test items have a form that `seen` training sentences share."""
    sql = f"""
        SELECT kind, seen, count(*) AS items FROM (
            SELECT dug_seen AS dug, uug_seen AS uug, labelled_seen AS labelled,
                verbatim_seen AS verbatim,
                CASE WHEN length BETWEEN $low AND $high THEN dug_seen END AS focused_dug
            FROM test_sentences WHERE {ONE_TREEBANK}
        ) UNPIVOT (seen FOR kind IN (dug, uug, focused_dug, labelled, verbatim)) GROUP BY ALL
        UNION ALL SELECT 'subtree', seen, words FROM subtree_counts WHERE {ONE_TREEBANK}
        ORDER BY ALL
    """
    params = {"release": release, "treebank": treebank, "low": focus[0], "high": focus[1]}
    return store.query(sql, params)


def commonest_shapes(
    store: Store, release: str, treebank: str, lengths: tuple[int, int], most: int
) -> pd.DataFrame:
    sql = f"""
        SELECT length, heads, train_count, test_count FROM shapes
        WHERE {ONE_TREEBANK} AND length BETWEEN $low AND $high
        ORDER BY train_count + test_count DESC, length, heads LIMIT $most
    """
    params = {"release": release, "treebank": treebank, "low": lengths[0], "high": lengths[1]}
    return store.query(sql, params | {"most": most})


def shapes_seen(store: Store, release: str, treebank: str | None, longest: int) -> pd.DataFrame:
    """Sentences and distinct DUG shapes by length, in one treebank or a whole release."""
    sql = """
        SELECT length, count(*) AS sentences, count(DISTINCT dug) AS shapes FROM sentences
        WHERE release = $release AND ($treebank IS NULL OR treebank = $treebank)
            AND length <= $longest
        GROUP BY length ORDER BY length
    """
    return store.query(sql, {"release": release, "treebank": treebank, "longest": longest})
