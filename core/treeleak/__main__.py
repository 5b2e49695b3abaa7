"""The `treeleak` program."""

import gc
import sys

from treeleak.cli.main import main


def start() -> int:
    # Searching the libraries' objects for garbage, on import and on exit, would take a quarter of
    # a short command's time. A server keeps the usual pace of collection.
    if sys.argv[1:2] != ["app"]:
        gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    raise SystemExit(start())
