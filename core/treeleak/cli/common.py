"""Options and output that commands share."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeleak.store.database import Store


def add_store_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--store",
        type=Path,
        metavar="FILE",
        help="the store (default: TREELEAK_STORE, else the one in your data folder)",
    )
    parser.add_argument(
        "--no-demo",
        action="store_true",
        help="start a new store with the published scores alone, not as a copy of the demo",
    )


def store_from(args: Namespace) -> "Store":
    """The store that the options name. A file that is not one is refused before any work."""
    from treeleak.store.database import Store

    store = Store(args.store, with_demo=not args.no_demo)
    store.check()
    return store


def print_table(rows: Iterable[Sequence[Any]], headers: Sequence[str] = ()) -> None:
    """Print cells as given: the first column to the left, the others to the right."""
    from tabulate import tabulate

    cells = [["undefined" if cell is None else cell for cell in row] for row in rows]
    align = ["left", *["right"] * (len(cells[0]) - 1)] if cells else None
    layout = "simple" if headers else "plain"
    print(tabulate(cells, headers, layout, disable_numparse=True, colalign=align))


def print_json(result: Any) -> None:
    """Print strict JSON: what is undefined becomes null."""
    print(json.dumps(_plain(result), indent=2, ensure_ascii=False, allow_nan=False, default=str))


def print_notice(message: str) -> None:
    print(f"treeleak: {message}", file=sys.stderr)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def percent(fraction: float | None) -> str | None:
    return None if fraction is None else f"{fraction:.1%}"
