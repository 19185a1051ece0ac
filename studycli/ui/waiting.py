"""Word of why the quiz keeps the learner waiting."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from threading import Timer

from rich.text import Text

from studycli.ui.console import out, styled
from studycli.ui.keys import Keyboard

SILENT_SECONDS = 1


class Waiting:
    """For work that is seldom slow. If it is, a spinner gives the innermost reason, and Ctrl-C cuts it short."""

    def __init__(self, keys: Keyboard) -> None:
        self._keys, self._reason = keys, ""

    def __rich__(self) -> Text:
        return styled((f"{self._reason}. Ctrl-C stops.", "dim"))

    @contextmanager
    def on(self, reason: str) -> Iterator[None]:
        outer, self._reason = self._reason, reason
        try:
            with nullcontext() if outer else self._spinner():
                yield
        finally:
            self._reason = outer

    @contextmanager
    def _spinner(self) -> Iterator[None]:
        with self._keys.interruptible(), ExitStack() as shown:
            timer = Timer(SILENT_SECONDS, lambda: shown.enter_context(out.status(self, spinner="line")))
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                timer.join()
