"""What earlier runs cost."""

from typing import NamedTuple

from treeleak.store.database import Store


class Rate(NamedTuple):
    seconds: float  # of CPU time for a training word
    runs: int
    options: str
    mode: str


def seconds_per_word(
    store: Store, system: str, options: str, mode: str, design: str
) -> Rate | None:
    """The rate of those runs of a system that are most like the ones described."""
    sql = """
        SELECT sum(cpu_seconds) / sum(train_words), count(*), options, mode FROM runs
        WHERE system = $system AND cpu_seconds IS NOT NULL AND train_words > 0
        GROUP BY options, mode, design
        ORDER BY options = $options DESC, mode = $mode DESC, design = $design DESC, count(*) DESC
        LIMIT 1
    """
    rows = store.rows(sql, {"system": system, "options": options, "mode": mode, "design": design})
    return Rate(*rows[0]) if rows else None
