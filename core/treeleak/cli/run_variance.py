"""treeleak run variance"""

from argparse import ArgumentParser, Namespace

from treeleak.cli.run import at_least, conduct, report

EXAMPLE = "treeleak run variance ud-treebanks-v2.5.tgz --grouped 10 --crossed 3"
COUNTS = {
    "seeds": (10, "seeds on the standard split, besides the reference run and its repeat"),
    "splits": (10, "random splits of the standard sizes"),
    "grouped": (0, "splits that keep documents and verbatim repeats together"),
    "crossed": (0, "train each of the first N random splits with N seeds"),
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("design").add_argument
    for name, (default, meaning) in COUNTS.items():
        text = f"{meaning} (default: {default})"
        add(f"--{name}", type=at_least(0), default=default, metavar="N", help=text)


def run(args: Namespace) -> int:
    from treeleak.experiments.variance import VarianceDesign

    done = conduct(VarianceDesign(args.seeds, args.splits, args.grouped, args.crossed), args)
    return report(done, args)
