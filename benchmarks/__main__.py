"""Measure each speed target beside its peer. Exits 1 if one is missed."""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commands
from benchmarks.measure import Row, Settings


def identities(_: Path, settings: Settings) -> Row:
    from benchmarks import deciding  # The other rows do without math-verify.

    return deciding.row(settings)


BENCHMARKS: dict[str, Callable[[Path, Settings], Row]] = {
    "identities": identities,
    "export": commands.export,
    "export-edit": commands.export_after_edit,
    "check-edit": commands.check_after_edit,
    "start": commands.start,
    "start-large": commands.start_large,
    **{f"scale-{command}": partial(commands.scale, command) for command in ("cards", "export", "check")},
    "scale-anki": commands.scale_anki,
}


def line(row: Row) -> str:
    times = f"{row.ours.seconds:8.3f} s {row.peer.seconds:8.3f} s"
    memory = f"{row.ours.megabytes:.0f} MB" if row.max_megabytes and row.ours.megabytes else ""
    return f"{row.work:<52}{times} {row.ratio:7.3f} {row.max_ratio:7} {memory:>8}  {'holds' if row.holds else 'MISSED'}"


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--runs", type=int, default=9, metavar="N", help="runs to take the median of (9)")
    parser.add_argument("--large-runs", type=int, default=1, metavar="N", help="the same at 50,000 cards (1)")
    parser.add_argument("--per-file", type=int, default=100, metavar="N", help="cards in each file (100)")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is not idle")
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    settings = Settings(options.runs, options.large_runs, options.per_file, options.cpu)
    print(f"{'work / peer':<52}{'ours':>10} {'peer':>10} {'ratio':>7} {'at most':>7} {'memory':>8}")
    is_missed = False
    for name in options.names or BENCHMARKS:
        with TemporaryDirectory() as folder:
            row = BENCHMARKS[name](Path(folder), settings)
        print(line(row), flush=True)
        is_missed |= not row.holds
    return int(is_missed)


if __name__ == "__main__":
    raise SystemExit(main())
