"""Where a folder of notes lies once links are allowed for: in which vault, and under which macro files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from studycli.source import Source, StudyError

_HASHCARDS_MACRO = re.compile(r"^[ \t]*(\\[a-zA-Z]+)[ \t]+(\S.*)", re.MULTILINE)
_PREAMBLE, _HASHCARDS_MACROS = MACRO_FILES = ("preamble.sty", "macros.tex")


def real(path: Path) -> Path:
    """`Path.resolve` raises on a loop of links."""
    return Path(os.path.realpath(path))


def is_visible_in(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not any(part.startswith(".") for part in path.relative_to(root).parts)


@dataclass(frozen=True)
class Place:
    real: Path
    # The same, unless a vault shows the folder by way of a link and in no other way.
    shown: Path
    vault: Path | None
    # The real folders whose macro files are in force, the outermost first.
    above: tuple[Path, ...]
    # Each link on the way here: the real folder that holds it, and the one that it leads to.
    links: tuple[tuple[Path, Path], ...] = ()

    @property
    def is_linked(self) -> bool:
        return self.shown != self.real


class Places:
    """Each place is worked out once, and each macro file read once."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._places: dict[Path, Place] = {}
        self._definitions: dict[Path, str] = {}
        self._links: dict[Path, Path | None] = {}
        self._preambles: dict[tuple[Path, Path], str] = {}

    def __reduce__(self) -> tuple[type["Places"], tuple[()]]:
        """A document that is sent to another process does not take every other's place along."""
        return Places, ()

    def of(self, folder: Path) -> Place:
        if folder not in self._places:
            place = None
            for each in reversed([folder.absolute(), *folder.absolute().parents]):
                place = self._places[each] = self._places.get(each) or self._below(place, each)
            assert place
            self._places[folder] = place
        return self._places[folder]

    def _below(self, parent: Place | None, folder: Path) -> Place:
        here = real(folder)
        if parent is None:
            return Place(here, here, here if _is_vault(here) else None, (here,))
        if folder.name == "..":
            return self.of(here)
        is_link = here != parent.real / folder.name
        links = (*parent.links, (parent.real, here)) if is_link else parent.links
        if _is_vault(here):
            return Place(here, here, here, (here,), links)
        if not is_link:
            return Place(here, parent.shown / folder.name, parent.vault, (*parent.above, here), links)
        own = self.of(here)
        if own.vault and (not parent.vault or is_visible_in(here, parent.vault)):
            return own
        # Both the macros around the link and those around its target hold, and the latter are the nearer.
        shared = [each for each in own.above if each in parent.above[0].parents]
        above = tuple(dict.fromkeys([*shared, *parent.above, *own.above]))
        return Place(here, parent.shown / folder.name if parent.vault else here, parent.vault, above, links)

    def vault(self, note: Path) -> Path | None:
        """A note that is a link into a vault belongs to that one."""
        return self._target(note).vault or self.of(note.parent).vault

    def link_target(self, note: Path) -> Path | None:
        """The real path of a note that is itself a link."""
        if note not in self._links:
            is_link = os.path.islink(note)  # noqa: PTH114 - Path.is_symlink raises on a name that is too long
            self._links[note] = real(note) if is_link else None
        return self._links[note]

    def _target(self, note: Path) -> Place:
        return self.of((self.link_target(note) or note).parent)

    def macro_folders(self, note: Path) -> tuple[Path, ...]:
        """A note that is itself a link has those of both its places."""
        above, own = self.of(note.parent).above, self._target(note)
        return own.above if own.vault else tuple(dict.fromkeys([*above, *own.above]))

    def preamble(self, note: Path) -> str:
        """The definitions in each `preamble.sty` and `macros.tex` that is in force for a note, as LaTeX."""
        place = self.link_target(note) or note.parent, note.parent
        if place not in self._preambles:
            self._preambles[place] = "".join(map(self._defined_in, self.macro_folders(note)))
        return self._preambles[place]

    def _defined_in(self, folder: Path) -> str:
        if folder not in self._definitions:
            hashcards = _HASHCARDS_MACRO.sub(_as_definition, self._latex(folder / _HASHCARDS_MACROS))
            self._definitions[folder] = self._latex(folder / _PREAMBLE) + hashcards
        return self._definitions[folder]

    def _latex(self, path: Path) -> str:
        try:
            return re.sub(r"(?<!\\)%.*", "", Source.read(path).text) + "\n" if os.path.lexists(path) else ""
        except StudyError as error:
            self.problems.append(f"{error}; the notes below it lack its macros")
            return ""


def _is_vault(folder: Path) -> bool:
    return os.path.isdir(folder / ".obsidian")  # noqa: PTH112 - Path.is_dir raises if it may not look


def _as_definition(line: re.Match[str]) -> str:
    name, body = line.groups()
    if name.endswith(("command", "\\def", "MathOperator")):
        return line[0]
    arity = max(re.findall(r"#(\d)", body), default=None)
    return f"\\newcommand{{{name}}}{f'[{arity}]' if arity else ''}{{{body.strip()}}}"
