"""A formula past a limit stops no command."""

import os
import subprocess
import sys

import pytest
from oversized import PLAINLY_TOO_LARGE


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.mark.parametrize(
    "command",
    [
        "check",
        *(
            pytest.param(each, marks=pytest.mark.exhaustive)
            for each in ("export -o out.apkg", "quiz --mode auto", "quiz --mode type", "draft")
        ),
    ],
)
def test_commands_go_on_within_4_gb(tmp_path, command):
    cards = (f"Q: What of the {name}?\nA: ${latex} = 1 + 1$\n" for name, (latex, _) in PLAINLY_TOO_LARGE.items())
    (tmp_path / "notes.md").write_text("\n".join(cards), "utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "studycli", *command.split(), "notes.md"],
        input="\n\n3\n" * len(PLAINLY_TOO_LARGE),
        cwd=tmp_path,
        env=os.environ | {"STUDYCLI_DB": str(tmp_path / "history.db"), "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap_memory if sys.platform == "linux" else None,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    if command != "draft":
        assert done.stderr.count("the limit of") == len(PLAINLY_TOO_LARGE)
