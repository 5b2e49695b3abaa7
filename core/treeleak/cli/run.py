"""treeleak run: the options, the running and the report that all designs share.

A design's module has `EXAMPLE`, `configure` and `run`, like a command's. Its `run` calls `conduct`.
"""

from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from typing import TYPE_CHECKING, Any

from treeleak.cli.common import (
    add_release_option,
    add_store_option,
    print_json,
    print_notice,
    print_table,
    store_from,
)
from treeleak.cli.parser_options import add_parser_options, parser_from
from treeleak.cores import usable_cores
from treeleak.errors import TreeleakError

if TYPE_CHECKING:
    from treeleak.experiments.jobs import Design
    from treeleak.experiments.planning import Plan
    from treeleak.experiments.runner import Outcome
    from treeleak.store.database import Store

EXAMPLE = "treeleak run variance UD_English-EWT --dry-run"
DESIGNS = {
    "variance": "how far the score moves with the seed or the split alone",
    "controlled": "whether LAS goes with DUG when length and training size are fixed",
    "randomised": "what leakage does to LAS when it is assigned at random",
}
CAUSES_SHOWN = 10


def configure(parser: ArgumentParser) -> None:
    designs = parser.add_subparsers(title="designs", metavar="DESIGN", dest="design", required=True)
    for name, summary in DESIGNS.items():
        module = import_module(f"treeleak.cli.run_{name}")
        design = designs.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}. Run it again to resume.",
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        module.configure(design)
        _add_shared_options(design)


def run(args: Namespace) -> int | None:
    return import_module(f"treeleak.cli.run_{args.design}").run(args)


def _add_shared_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a treebank folder, release folder or archive")
    add_release_option(parser)
    add("--dry-run", action="store_true", help="count the jobs and estimate their cost")
    where = parser.add_mutually_exclusive_group().add_argument
    where(
        "--workers",
        type=at_least(0),
        metavar="N",
        help="local processes (default: one for each core); 0 runs jobs in the main process",
    )
    where("--scheduler", metavar="ADDRESS", help="use this Dask cluster, such as tcp://host:8786")
    add_store_option(parser)
    add("--json", action="store_true", default=SUPPRESS, help="print the result as JSON")
    add_parser_options(parser)


def at_least(least: int) -> Callable[[str], int]:
    """An option's type: a whole number with a lower bound."""

    def number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return number


@dataclass(frozen=True)
class Conducted:
    store: "Store"
    plan: "Plan"
    outcome: "Outcome | None"  # None in a dry run


def conduct(design: "Design", args: Namespace) -> Conducted:
    """Plan the design on the given treebanks and, unless this is a dry run, run what is missing."""
    from treeleak.corpus.treebanks import find_treebanks
    from treeleak.experiments.planning import Experiment, plan_experiment
    from treeleak.experiments.runner import run_plan

    experiment, store = Experiment(design, parser_from(args), args.mode), store_from(args)
    sources = list(find_treebanks(args.paths, args.release))
    for notice in (notice for source in sources for notice in source.notices):
        print_notice(notice)
    plan = plan_experiment(experiment, sources, store)
    for error in plan.unreadable:
        print_notice(str(error))
    if args.dry_run:
        return Conducted(store, plan, None)
    return Conducted(store, plan, run_plan(plan, store, _workers(args), args.scheduler))


def report(done: Conducted, args: Namespace, results: dict[str, Any] | None = None) -> int:
    """Print what was done, and give the exit status. `results` joins the JSON."""
    from treeleak.experiments.planning import estimate_cost

    plan, outcome = done.plan, done.outcome
    skipped = {f"{s.name} ({s.release})": str(reason) for s, reason in plan.skipped.items()}
    _print_by_cause("skipped", list(skipped.items()))
    if not plan.shares:
        raise TreeleakError("none of these treebanks can be used")
    facts: dict[str, Any] = {
        "treebanks": len(plan.shares),
        "jobs": plan.jobs,
        "already_stored": plan.jobs - plan.missing,
    }
    failures = outcome.failures if outcome else []
    if outcome is None:
        estimate = estimate_cost(plan, done.store)
        facts |= {"to_run": plan.missing, "estimated_cpu_seconds": estimate.cpu_seconds}
        facts["estimate_basis"] = estimate.basis
    else:
        facts |= {"finished": outcome.finished, "failed": len(failures)}
        facts["cpu_seconds"] = outcome.cpu_seconds
    if args.json:
        failed = [{"signature": f.run.signature, "cause": f.cause} for f in failures]
        more = {"skipped": skipped, "failures": failed, "store": done.store.path}
        print_json(facts | more | (results or {}))
    else:
        _print_facts(facts, None if args.scheduler else _workers(args))
        print(f"Store: {done.store.path}")
    _print_by_cause("failed on", [(failure.run.treebank, failure.cause) for failure in failures])
    if failures:
        print_notice("the same command will run the failed jobs again, and no others")
    return int(bool(failures or plan.unreadable))


def _workers(args: Namespace) -> int:
    return usable_cores() if args.workers is None else args.workers


def _print_facts(facts: dict[str, Any], workers: int | None) -> None:
    counts = {name: value for name, value in facts.items() if isinstance(value, int)}
    print_table([name.replace("_", " ").capitalize(), f"{n:,}"] for name, n in counts.items())
    if "cpu_seconds" in facts:
        print(f"CPU time: {_duration(facts['cpu_seconds'])}")
    elif (seconds := facts["estimated_cpu_seconds"]) is None:
        print(f"No estimate: {facts['estimate_basis']}")
    else:
        print(f"Estimated CPU time: {_duration(seconds)} ({facts['estimate_basis']})")
        if workers and workers > 1:
            print(f"With {workers} workers: about {_duration(seconds / workers)}")


def _duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def _print_by_cause(verb: str, cases: list[tuple[str, str]]) -> None:
    """One line for each cause, with the treebanks that it struck."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for name, cause in cases:
        names[cause][name] = None
    for cause in list(names)[:CAUSES_SHOWN]:
        print_notice(f"{verb} {', '.join(names[cause])}: {cause}")
    if len(names) > CAUSES_SHOWN:
        print_notice(f"and {len(names) - CAUSES_SHOWN:,} more like these; --json lists them all")
