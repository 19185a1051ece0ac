"""Measure each speed target beside its peer. Exits 1 if one is missed."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, Settings

# The module and function of each. Imported on need, so that a row runs without the peers of the others.
BENCHMARKS = {
    "identities": ("deciding", "rows"),
}


def line(row: Row) -> str:
    memory = f"{row.ours.megabytes:.0f} MB" if row.ours.megabytes else ""
    times = f"{row.ours.seconds:8.3f} s {row.peer.seconds:8.3f} s"
    return f"{row.work:<56}{times} {row.ratio:7.3f} {row.max_ratio:7} {memory:>8}  {'holds' if row.holds else 'MISSED'}"


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--runs", type=int, default=7, help="how many runs a median is taken of")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is not idle")
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    print(f"{'work / peer':<56}{'ours':>10} {'peer':>10} {'ratio':>7} {'at most':>7} {'memory':>8}")
    is_missed = False
    for name in options.names or BENCHMARKS:
        module, function = BENCHMARKS[name]
        rows = getattr(import_module(f"benchmarks.{module}"), function)
        with TemporaryDirectory() as folder:
            for row in rows(Path(folder), Settings(options.runs, options.cpu)):
                print(line(row), flush=True)
                is_missed |= not row.holds
    return int(is_missed)


if __name__ == "__main__":
    raise SystemExit(main())
