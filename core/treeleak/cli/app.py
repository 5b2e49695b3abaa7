"""treeleak app"""

import os
import runpy
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from treeleak.cli.common import print_json
from treeleak.errors import StoreError

EXAMPLE = "treeleak app --port 8600"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--store", type=Path, metavar="FILE", help="the store (default: yours, else the demo)"
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument("--address", help="default: 127.0.0.1, which only this machine can reach")
    parser.add_argument("--headless", action="store_true", help="do not open a browser")


def run(args: Namespace) -> None:
    from treeleak.locations import APP_FOLDER, store_path

    if args.store:
        if not args.store.exists():
            raise StoreError(f"{args.store}: no such store; ingest, import and run create one")
        os.environ["TREELEAK_STORE"] = str(args.store.resolve())
    if store_path().exists():
        from treeleak.store.database import Store

        Store().check()
    if args.json:
        print_json({"store": store_path() if store_path().exists() else None})
        sys.stdout = sys.stderr  # Streamlit's greeting would spoil the JSON
    # Streamlit reads .streamlit/config.toml beside the script, from any working folder.
    options = {"port": args.port, "address": args.address, "headless": args.headless}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value]
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")  # in this process, so signals reach it
