"""Run a program as its user would, and say what that cost."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from benchmarks.measure import Cost

# An installed program has its bytecode cached, and its output buffered.
_ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


def python(
    *arguments: object, cpu: bool, expected: str = "", stop_there: bool = False, cache: Path | None = None
) -> Cost:
    """It must print what is `expected`, and succeed unless it is stopped there. Its cache is empty by default."""
    command = [sys.executable, *map(str, arguments)]
    with TemporaryFile() as errors, TemporaryDirectory() as empty:
        environment = _ENVIRONMENT | {"STUDYCLI_CACHE": str(cache or empty)}
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment
        )
        with process:
            assert process.stdout
            wanted = expected.encode()
            is_found = not wanted or any(wanted in line for line in process.stdout)
            if stop_there and is_found:
                process.terminate()
            while process.stdout.read(2**20):
                pass
            usage = _wait(process)
            seconds = time.perf_counter() - began
        if not is_found or (process.returncode and not stop_there):
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode(errors='replace')}")
    return usage if usage and cpu else Cost(seconds, usage.megabytes if usage else None)


def _wait(process: "subprocess.Popen[bytes]") -> Cost | None:
    """Processor time and peak memory, where the platform tells them."""
    if sys.platform == "win32":
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
