"""treeleak fetch"""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from treeleak.cli.common import print_json, print_notice
from treeleak.corpus.download import HANDLES, RETRIES, fetch, plan_downloads
from treeleak.errors import TreeleakError

EXAMPLE = "treeleak fetch 2.5 English-EWT Basque-BDT"


def configure(parser: ArgumentParser) -> None:
    known = ", ".join(HANDLES)
    parser.add_argument(
        "release", metavar="RELEASE", help=f"such as 2.5; whole releases but {known} need --from"
    )
    parser.add_argument(
        "treebanks", nargs="*", metavar="TREEBANK", help="such as English-EWT (default: all)"
    )
    parser.add_argument(
        "--from",
        dest="source",
        metavar="URL",
        help="another address, which may hold {release} and {treebank}; or a mirror, ending in /",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the cache (default: downloads in your data folder)"
    )
    parser.add_argument(
        "--retries", type=int, default=RETRIES, metavar="N", help=f"(default: {RETRIES})"
    )


def run(args: Namespace) -> int:
    if args.retries < 0:
        raise TreeleakError("--retries can't be negative")
    fetched, errors = [], []
    for download in plan_downloads(args.release, args.treebanks, args.source, args.out):
        name = download.path.name
        print_notice(f"{name} is in the cache" if download.cached else f"fetching {download.url}")
        try:
            fetch(download, args.retries, progress=sys.stderr.isatty())
            fetched.append(download)
        except TreeleakError as error:  # one wrong name should not cost the others
            print_notice(str(error))
            errors.append(str(error))
    paths = [str(download.path) for download in fetched]
    if args.json:
        print_json({"paths": paths, "downloads": [asdict(d) for d in fetched], "errors": errors})
    elif paths:
        print(*paths, sep="\n")
        print_notice(f"next: {shlex.join(['treeleak', 'ingest', *paths])}")
    return int(bool(errors))
