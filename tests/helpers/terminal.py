"""The program on a real pseudo-terminal, and its screen."""

import os
import sys
import time

import pexpect
import pyte
import pytest


class Terminal:
    def __init__(self, arguments, columns, env):
        self.screen = pyte.Screen(columns, 30)
        self._stream = pyte.ByteStream(self.screen)
        self.written = b""
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        env = inherited | {"TERM": "xterm", "LC_ALL": "C.UTF-8"} | env
        self.child = pexpect.spawn(sys.executable, ["-m", "studycli", *arguments], env=env, dimensions=(30, columns))
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def press(self, keys, until):
        """Send keys, and give the screen once it shows some words."""
        self.child.send(keys)
        deadline = time.monotonic() + 30
        while until not in " ".join(self.text.split()):
            try:
                output = self.child.read_nonblocking(4096, timeout=30)
            except pexpect.ExceptionPexpect:
                pytest.fail(f"never showed {until!r}:\n{self.text}")
            self.written += output
            assert time.monotonic() < deadline, self.text
            self._stream.feed(output)
        return self.text

    def exit_code(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()
