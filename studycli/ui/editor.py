"""Open a file at a line in the learner's editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from studycli.source import StudyError

_USUAL = ("+{line}", "{file}")
# Editors that are told the line in another way. Those with a window of their own must also be told to wait.
_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--wait", "--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed"), ("--wait", "{file}:{line}")),
    **dict.fromkeys(("hx", "helix"), ("{file}:{line}",)),
    **dict.fromkeys(("idea", "pycharm", "mate"), ("--wait", "--line", "{line}", "{file}")),
    **dict.fromkeys(("notepad", "open"), ("{file}",)),
    "kate": ("--block", "--line", "{line}", "{file}"),
    "notepad++": ("-n{line}", "{file}"),
}


def command(file: Path, line: int) -> list[str]:
    on_windows = sys.platform == "win32"
    named = (os.environ.get(name, "").strip() for name in ("VISUAL", "EDITOR"))
    editor = next(filter(None, named), "notepad" if on_windows else "vi")
    words = (
        [editor] if shutil.which(editor) else [word.strip('"') for word in shlex.split(editor, posix=not on_windows)]
    )
    # The path is absolute so that no name is taken for an option.
    place = [
        word.format(file=file.absolute(), line=line) for word in _ARGUMENTS.get(Path(words[0]).stem.lower(), _USUAL)
    ]
    return [shutil.which(words[0]) or words[0], *words[1:], *place]


def edit(file: Path, line: int, in_terminal: bool) -> None:
    """Without a terminal, the editor must not read the lines that are meant for the quiz."""
    try:
        subprocess.run(command(file, line), stdin=None if in_terminal else subprocess.DEVNULL, check=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"Cannot start the editor; set $VISUAL or $EDITOR to one. {error}") from error
