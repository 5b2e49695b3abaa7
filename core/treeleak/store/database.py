"""Opening the store.

A DuckDB file has one writing process or many reading ones, never both. So nobody holds a
connection: each query and each transaction opens the file, waits its turn, and closes it.
"""

import random
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection

from treeleak.errors import StoreError
from treeleak.locations import DEMO_FOLDER, store_path
from treeleak.store import schema

if TYPE_CHECKING:
    import pandas as pd

PATIENCE_SECONDS = 120
CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False}
LOCK_MESSAGES = ("Could not set lock", "used by another process", "already open in")
Params = Sequence[Any] | Mapping[str, Any]

# Overlapping reader threads would keep the file open for ever, and starve every writer.
_one_connection = threading.RLock()


class Store:
    """A store file. Until the first write creates it, queries see the shipped demo."""

    def __init__(self, path: str | Path | None = None, with_demo: bool = True) -> None:
        self.path = Path(path or store_path()).expanduser().resolve()
        self.first_tables = schema.TABLES if with_demo else schema.PUBLISHED_TABLES
        self._reader: DuckDBPyConnection | None = None

    @property
    def is_demo(self) -> bool:
        return not self.path.exists()

    @property
    def version(self) -> tuple[Any, ...]:
        """Changes whenever the content may have: a key for caches."""
        files = [self.path, _beside(self.path, ".wal")]
        if self.is_demo:
            files = [DEMO_FOLDER / f"{table}.parquet" for table in self.first_tables]
        return tuple(_stamp(file) for file in files)

    def query(self, sql: str, params: Params = ()) -> "pd.DataFrame":
        with self.reading() as db:
            return db.execute(sql, params).df()

    def rows(self, sql: str, params: Params = ()) -> list[tuple[Any, ...]]:
        """A query's result as plain tuples, which spares a command the import of pandas."""
        with self.reading() as db:
            return db.execute(sql, params).fetchall()

    def check(self) -> None:
        """Refuse a file that is not a store, or one of a newer format, without touching it."""
        if not self.is_demo:
            with self.reading():
                pass

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        """Queries inside share one connection: they see one state, and open the file once."""
        with _one_connection:
            if self._reader is not None:
                yield self._reader
                return
            try:
                with self._new_reader() as self._reader:
                    yield self._reader
            finally:
                self._reader = None

    @contextmanager
    def _new_reader(self) -> Iterator[DuckDBPyConnection]:
        if self.is_demo:
            with _demo(self.first_tables, self.version).cursor() as db:
                yield db
            return
        with self._connection(read_only=True) as db:
            try:
                found = schema.stored_format(db)
            except (duckdb.CatalogException, duckdb.BinderException):
                raise self._not_a_store() from None
            if found > schema.FORMAT:
                raise StoreError(
                    f"{self.path} has format {found}, from a newer treeleak; "
                    f"this one reads format {schema.FORMAT}: upgrade treeleak"
                )
            yield db

    @contextmanager
    def transaction(self) -> Iterator[DuckDBPyConnection]:
        """All that is written inside is stored, or none of it."""
        self.create()
        self.check()
        with self._connection(read_only=False) as db:
            db.begin()
            yield db
            db.commit()

    def create(self, tables: Iterable[str] | None = None) -> None:
        """Create the file if it is missing, with the demo's rows in the given tables."""
        if self.path.exists():
            return
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = _beside(self.path, ".draft")  # a kill during creation leaves an invalid file
        with FileLock(_beside(self.path, ".lock")):
            if self.path.exists():
                return
            try:
                _remove(draft)
                with self._explained(), duckdb.connect(draft, config=CONFIG) as db:
                    db.begin()
                    schema.create_tables(db)
                    copied = self.first_tables if tables is None else tables
                    schema.copy_parquet(db, DEMO_FOLDER, copied)
                    db.commit()
                    db.execute("CHECKPOINT")  # on close, a full disk would go unreported
                _beside(self.path, ".wal").unlink(missing_ok=True)  # of a store since deleted
                draft.replace(self.path)
            finally:
                _remove(draft)

    @contextmanager
    def _connection(self, read_only: bool) -> Iterator[DuckDBPyConnection]:
        with _one_connection, self._explained(), self._connect(read_only) as db:
            yield db

    def _connect(self, read_only: bool) -> DuckDBPyConnection:
        if not self.path.is_file():
            raise self._not_a_store()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                # With the prefix, DuckDB does not take a CSV or SQLite file for a database.
                return duckdb.connect(f"duckdb:{self.path}", read_only, CONFIG)
            except duckdb.IOException as error:
                if "not a valid DuckDB" in str(error):
                    raise self._not_a_store() from None
                if not any(message in str(error) for message in LOCK_MESSAGES):
                    raise
                if time.monotonic() > deadline:
                    raise StoreError(f"{self.path} is held open by another program") from None
                time.sleep(random.uniform(0.01, 0.05))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Tell a full disk or a damaged file in one line."""
        try:
            yield
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise StoreError(f"{self.path}: {str(error).splitlines()[0]}") from None

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.path} is not a treeleak store; it was left untouched")


@lru_cache(maxsize=2)
def _demo(tables: tuple[str, ...], version: object) -> DuckDBPyConnection:
    """The demo, read in place. `version` only keys the cache."""
    db = duckdb.connect(config=CONFIG)
    schema.create_tables(db)
    schema.view_parquet(db, DEMO_FOLDER, tables)
    return db


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    _beside(path, ".wal").unlink(missing_ok=True)


def _stamp(file: Path) -> tuple[str, int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return str(file), status.st_mtime_ns, status.st_size
