"""Run the program in a process of its own."""

import os
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module
from tempfile import TemporaryFile

# Python reads these as it starts.
_AT_START = ("PYTHON", "LC_", "LANG", "TZ")


def run(arguments, input, cwd, changes, stdout):
    """A fork saves the second that loading the checker takes. What needs a fresh interpreter gets one."""
    env = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"} | {"COLUMNS": "80"} | changes
    if (
        sys.platform == "linux"
        and stdout == subprocess.PIPE
        and not any(name.startswith(_AT_START) for name in changes)
    ):
        return _forked(arguments, input, cwd, env)
    command = [sys.executable, "-m", "studycli", *arguments]
    return subprocess.run(
        command, input=input, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", cwd=cwd, env=env
    )


def _forked(arguments, input, cwd, env):
    for name in ("studycli.checker.document", "studycli.study.exercises", "studycli.anki.export", "sympy"):
        import_module(name)
    with ExitStack() as stack:
        files = [stack.enter_context(TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        files[0].write(input)
        files[0].seek(0)
        if not (child := os.fork()):
            _become_the_program(arguments, files, cwd, env)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(arguments, code, files[1].read(), files[2].read())


def _become_the_program(arguments, files, cwd, env):
    code = 99
    try:
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        for number, (file, name) in enumerate(zip(files, ("stdin", "stdout", "stderr"), strict=True)):
            os.dup2(file.fileno(), number)
            stream = os.fdopen(number, "w" if number else "r", 1, "utf-8", closefd=False)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)
        sys.argv = ["studycli", *arguments]
        # The consoles look at the environment when they are made.
        for name in [name for name in sys.modules if name.startswith(("studycli.cli", "studycli.ui"))]:
            del sys.modules[name]
        import_module("studycli.cli").main()
    except SystemExit as stop:
        code = stop.code or 0
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)
