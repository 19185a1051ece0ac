"""Where ledgers lie: those that may list some notes, the one that is to list a note, and those of other courses."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from studycli.deck import NoteId
from studycli.notes.document import Document
from studycli.notes.places import real
from studycli.source import StudyError
from studycli.store.ledger.lines import LedgerLine, read_lines

NAME = "studycli.lock"


def place_of(document: Document) -> Path:
    """A path within a file's vault or folder that leads to it: by way of a link, if it lies elsewhere."""
    root, path = document.folder.root, document.source.path
    shown, target = root / document.folder.relative(path), real(path)
    if real(shown) == target:
        return shown
    if target.is_relative_to(root):
        return target
    reached = Path(os.path.normpath(path.absolute()))
    return next((root / reached.relative_to(above) for above in reached.parents if real(above) == root), shown)


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)


class Ledgers:
    """The ledgers in and above the folders of some notes. `lines` has each one's by its folder."""

    def __init__(self, folders: Iterable[Path]) -> None:
        above = {each for folder in set(folders) for each in (folder, *folder.parents)}
        self.lines: dict[Path, dict[NoteId, LedgerLine]] = {
            folder: read_lines(folder / NAME) for folder in sorted(above) if _is_file(folder / NAME)
        }
        self._lists_below = cache(self._lists_notes_below)

    @classmethod
    def of(cls, documents: Iterable[Document], paths: Iterable[Path]) -> "Ledgers":
        """A folder that is named may have lost all its notes to another."""
        # The plain files of one folder all lie in the same place.
        kinds = {
            (each.folder, each.source.path.parent, each.folder.places.link_target(each.source.path)): each
            for each in documents
        }
        return cls([*(place_of(each).parent for each in kinds.values()), *map(real, paths)])

    def folder_for(self, document: Document) -> Path:
        """The folder of the nearest ledger, or else the vault or the folder that was named.

        A ledger above that one may not travel with it, and so counts only if it lists notes there already.
        """
        root = document.folder.root
        for folder in place_of(document).parents:
            if folder in self.lines and (folder.is_relative_to(root) or self._lists_below(folder, root)):
                return folder
        return root

    def _lists_notes_below(self, folder: Path, root: Path) -> bool:
        start = f"{root.relative_to(folder).as_posix()}/"
        return any(line.file.startswith(start) for line in self.lines[folder].values())

    def of_neighbours(self, roots: Iterable[Path]) -> Iterator[tuple[Path, dict[NoteId, LedgerLine]]]:
        """The ledgers of the folders beside these, and in a repository of those in the same place on other branches."""
        for folder in sorted({each for root in roots for each in _neighbours(root)} - self.lines.keys()):
            if _is_file(folder / NAME):
                # Their faults are for those who read their notes.
                with suppress(StudyError):
                    yield folder, read_lines(folder / NAME)


def _neighbours(root: Path) -> Iterator[Path]:
    top = repository_of(root.parent) or root.parent
    for fork in (each for each in root.parents if each.is_relative_to(top)):
        rest = root.relative_to(fork).parts[1:]
        with suppress(OSError):
            yield from (each.joinpath(*rest) for each in fork.iterdir())


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises in a folder that may not be entered
