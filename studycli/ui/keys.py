"""What the learner presses: single keys from a terminal, or lines from anything else."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

# Delete sends ESC [ 3 ~, which must not be taken for a grade.
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?")
_END_OF_INPUT = "\x04"


@contextmanager
def keyboard() -> Iterator[Iterator[str]]:
    """The keys, which run out at the end of input. Enter, the space bar and an empty line are all ""."""
    if sys.stdin is None or not sys.stdin.isatty():
        yield (line.strip() for line in sys.stdin or ())
    elif sys.platform == "win32":
        yield (key.strip() for key in iter(typer.getchar, None))
    else:
        import termios
        import tty

        # Set once for the whole quiz: switching for each key would drop those pressed in between.
        before = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        try:
            yield _presses()
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def _presses() -> Iterator[str]:
    while pressed := os.read(sys.stdin.fileno(), 1024):
        for key in _ESCAPE_SEQUENCE.sub("", pressed.decode(errors="replace")):
            if key == _END_OF_INPUT:
                return
            yield key.strip()
