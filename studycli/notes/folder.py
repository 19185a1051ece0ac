"""The vault or folder around a note, and what notes draw from it: settings, media and macros."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from studycli.notes.settings import Settings, read_settings
from studycli.source import Source, StudyError

_HASHCARDS_MACRO = re.compile(r"^[ \t]*(\\[a-zA-Z]+)[ \t]+(\S.*)", re.MULTILINE)


class Folder:
    def __init__(self, root: Path, is_vault: bool = False) -> None:
        self.root = root
        self.is_vault = is_vault
        self.settings = read_settings(root) if is_vault else Settings()
        # A pattern of the user's that has failed is not tried on every further file.
        self.failed_patterns: set[str] = set()
        self._preambles: dict[Path, str] = {}

    def relative(self, note: Path) -> PurePosixPath:
        """A note that is a link to somewhere outside counts as lying in the root."""
        real = Path(os.path.realpath(note))
        inside = real.relative_to(self.root).as_posix() if real.is_relative_to(self.root) else note.name
        return PurePosixPath(unicodedata.normalize("NFC", inside))

    def find(self, target: str, note: Path) -> Path | None:
        """The file that a link in a note leads to, if that is within this folder and not hidden.

        As in Obsidian, a target is tried beside the note, then from the root, then as the end of any path, in
        any letter case. It may be percent-encoded. hashcards' `@/` is the root.
        """
        here = Path(os.path.realpath(note)).parent
        for name in dict.fromkeys([target, unquote(target), unquote(target).partition("#")[0]]):
            name = name.replace("\\", "/")
            starts = [self.root] if name.startswith(("@/", "/")) else [here, self.root]
            name = name.removeprefix("@/").lstrip("/")
            found = self._first_within([start / name for start in starts])
            if found := found or self._first_within(self._ending_in(name, here)):
                return found
        return None

    def _first_within(self, paths: list[Path]) -> Path | None:
        for path in paths:
            if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
                real = path.resolve()
                if real.is_relative_to(self.root) and "/." not in f"/{real.relative_to(self.root).as_posix()}":
                    return real
        return None

    def _ending_in(self, name: str, here: Path) -> list[Path]:
        ending = _folded(f"/{name.removeprefix('./')}")
        namesakes = self._by_name.get(ending.rpartition("/")[2], [])
        matches = [path for path in namesakes if _folded(path.as_posix()).endswith(ending)]
        return sorted(matches, key=lambda path: (not path.is_relative_to(here), len(path.parts), path))

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for path in visible_files(self.root):
            files[_folded(path.name)].append(path)
        return files

    def preamble(self, note: Path) -> str:
        """The definitions in each `preamble.sty` and `macros.tex` from the root down to a note, as LaTeX."""
        here = Path(os.path.realpath(note)).parent
        if here not in self._preambles:
            above = [folder for folder in (here, *here.parents) if folder.is_relative_to(self.root)]
            self._preambles[here] = "\n".join(
                _latex(folder / "preamble.sty") + _HASHCARDS_MACRO.sub(_as_definition, _latex(folder / "macros.tex"))
                for folder in reversed(above)
            )
        return self._preambles[here]


class Folders:
    """One `Folder` for each root, so that its settings are read and its files listed once."""

    def __init__(self) -> None:
        self._by_root: dict[Path, Folder] = {}
        self._vaults: dict[Path, Path | None] = {}

    def around(self, note: Path, given: Path) -> Folder:
        vault = self._vault(Path(os.path.realpath(note)).parent) or self._vault(note.parent.resolve())
        root = vault or given.resolve()
        if root not in self._by_root:
            self._by_root[root] = Folder(root, is_vault=bool(vault))
        return self._by_root[root]

    def _vault(self, folder: Path) -> Path | None:
        if folder not in self._vaults:
            self._vaults[folder] = next(
                (each for each in (folder, *folder.parents) if (each / ".obsidian").is_dir()), None
            )
        return self._vaults[folder]

    @property
    def problems(self) -> list[str]:
        return [problem for folder in self._by_root.values() for problem in folder.settings.problems]


def visible_files(root: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Those in a folder and below it. Links to folders are not followed."""
    for folder, subfolders, names in os.walk(root, onerror=on_error):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names if not name.startswith("."))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _latex(path: Path) -> str:
    try:
        return re.sub(r"(?<!\\)%.*", "", Source.read(path).text) + "\n"
    except StudyError:
        return ""


def _as_definition(line: re.Match[str]) -> str:
    name, body = line.groups()
    if name.endswith(("command", "\\def", "MathOperator")):
        return line[0]
    arity = max(re.findall(r"#(\d)", body), default=None)
    return f"\\newcommand{{{name}}}{f'[{arity}]' if arity else ''}{{{body.strip()}}}"
