"""What the learner presses or types: single keys from a terminal, or lines from anything else.

Stopping, whether by Ctrl-C, Ctrl-D or the end of input, raises EOFError or KeyboardInterrupt.
"""

import os
import re
import select
import signal
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from studycli.ui.console import out, styled

if TYPE_CHECKING:
    from prompt_toolkit.key_binding import KeyPress

ENTER, SPACE = "", " "
_PROMPT = "> "
_STOPS = ("\x03", "\x04")
# Delete sends ESC [ 3 ~, which must not be taken for a grade.
_UNFINISHED_ESCAPE = re.compile(r"\x1b(\[[ -?]*|O)?")
_ESCAPE_SECONDS = 0.05


class Keyboard:
    """Reads a line for each key."""

    is_terminal = False

    def key(self) -> str:
        return self._read()

    def line(self, earlier: Sequence[str] = ()) -> str:
        """A typed answer. In a terminal, the up arrow brings back the `earlier` tries."""
        text = self._read()
        out.print(styled(_PROMPT, text))
        return text

    def _read(self) -> str:
        if not (line := sys.stdin.readline() if sys.stdin else ""):
            raise EOFError
        return line.strip()

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Leave the terminal as it was found, for an editor."""
        yield

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C cut slow work short."""
        yield


class _Terminal(Keyboard):
    is_terminal = True

    def __init__(self) -> None:
        self._typed_ahead = deque["KeyPress"]()

    def key(self) -> str:
        key = self._typed_ahead.popleft().data if self._typed_ahead else self._press()
        if key in _STOPS:
            raise EOFError
        return ENTER if key in ("\r", "\n") else key

    def _press(self) -> str:
        return typer.getchar()

    def line(self, earlier: Sequence[str] = ()) -> str:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import InMemoryHistory
        from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead

        # Asking where the cursor is stalls on a terminal that does not say, and one line has no need to know.
        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        editor = PromptSession[str](_PROMPT, history=InMemoryHistory(earlier), enable_suspend=True)
        store_typeahead(editor.input, list(self._typed_ahead))
        text = editor.prompt()
        self._typed_ahead = deque(get_typeahead(editor.input))
        return text.strip()


if sys.platform != "win32":
    import termios

    class _PosixTerminal(_Terminal):
        """Stays in one mode for the whole quiz, since switching for each key would drop those pressed in between."""

        def __init__(self) -> None:
            super().__init__()
            self._found = termios.tcgetattr(sys.stdin)

        def take(self, interrupts: bool = False) -> None:
            """Ctrl-C is read as a key, in its turn. As a signal it would discard the grade pressed just before."""
            *flags, local, speed_in, speed_out, controls = self._found
            controls = list(controls)
            controls[termios.VMIN], controls[termios.VTIME] = 1, 0
            if not interrupts:
                controls[termios.VINTR] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
            local &= ~(termios.ECHO | termios.ICANON)
            termios.tcsetattr(sys.stdin, termios.TCSANOW, [*flags, local, speed_in, speed_out, controls])
            # After Ctrl-Z the shell leaves the terminal in its own mode.
            signal.signal(signal.SIGCONT, lambda *_: self.take(interrupts))

        def give_back(self) -> None:
            signal.signal(signal.SIGCONT, signal.SIG_DFL)
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._found)

        @contextmanager
        def lent(self) -> Iterator[None]:
            self.give_back()
            try:
                yield
            finally:
                self.take()

        @contextmanager
        def interruptible(self) -> Iterator[None]:
            self.take(interrupts=True)
            try:
                yield
            finally:
                self.take()

        def _press(self) -> str:
            key = self._byte()
            while _UNFINISHED_ESCAPE.fullmatch(key) and select.select([sys.stdin], [], [], _ESCAPE_SECONDS)[0]:
                key += self._byte()
            return key

        def _byte(self) -> str:
            """No more is read, so that what follows is there for the line editor."""
            if not (byte := os.read(sys.stdin.fileno(), 1)):
                raise EOFError
            return byte.decode("latin-1")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until an answer is saved, which may mean waiting for another quiz."""
    interrupts: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupts:
        raise KeyboardInterrupt


@contextmanager
def keyboard() -> Iterator[Keyboard]:
    if sys.stdin is None or not sys.stdin.isatty():
        yield Keyboard()
    elif sys.platform == "win32":
        yield _Terminal()
    else:
        terminal = _PosixTerminal()
        terminal.take()
        try:
            yield terminal
        finally:
            terminal.give_back()
