"""Options and output that commands share."""

import json
import math
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeleak.store.database import Store


def add_release_option(
    parser: ArgumentParser, default: str = "from the folder's or archive's name, else local"
) -> None:
    parser.add_argument(
        "--release",
        type=lambda name: re.sub(r"^[vr](?=[12]\.\d+$)", "", name),  # v2.5 must join 2.5's scores
        metavar="R",
        help=f"such as 2.5 (default: {default})",
    )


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


def check_roles(train: Sequence[str | Path], test: str | Path) -> None:
    """Files in the wrong order give plausible numbers, so say when their names suggest it."""
    from treeleak.corpus.treebanks import named_part

    roles = [*((file, "train") for file in train), (test, "test")]
    for file, role in roles:
        if (named := named_part(file)) and (named == "train") != (role == "train"):
            use = "training data" if role == "train" else "the test set"
            print_notice(f"{file} is used as {use}, though it is named as a {named} file.")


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
