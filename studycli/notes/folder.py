"""The vault or folder around a note, and what notes draw from it: settings, media and macros."""

import os
import unicodedata
from collections import defaultdict
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from studycli.notes.finding import walk
from studycli.notes.places import Places, is_visible_in, real
from studycli.notes.settings import Settings, read_settings


class Folder:
    def __init__(self, root: Path, places: Places, is_vault: bool = False) -> None:
        self.root = root
        self.places = places
        self.is_vault = is_vault
        self.settings = read_settings(root) if is_vault else Settings()
        # A pattern of the user's that has failed is not tried on every further file.
        self.failed_patterns: set[str] = set()
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        self._relative: dict[Path, PurePosixPath] = {}

    def __getstate__(self) -> dict[str, object]:
        """A document that is sent to another process does not take every other's path along."""
        return vars(self) | {"_listings": {}, "_relative": {}}

    def relative(self, note: Path) -> PurePosixPath:
        """A note in a linked folder lies where the vault shows it. One that is a link to outside lies in the root."""
        if note not in self._relative:
            self._relative[note] = self._relative_path(note)
        return self._relative[note]

    def _relative_path(self, note: Path) -> PurePosixPath:
        place = self.places.of(note.parent)
        path = self.places.link_target(note) or place.real / note.name
        if place.is_linked and not is_visible_in(path, self.root):
            path = place.shown / note.name
        start = self.root.parts
        inside = "/".join(path.parts[len(start) :]) if path.parts[: len(start)] == start else note.name
        return PurePosixPath(unicodedata.normalize("NFC", inside))

    def find(self, target: str, note: Path) -> Path | None:
        """The file that a link in a note leads to, if it is not hidden and is within the note's roots.

        As in Obsidian, a target is tried beside the note, then from the root, then as the end of any path, in
        any letter case. It may be percent-encoded. hashcards' `@/` is the root.
        """
        here, roots = real(note).parent, self._roots(note)
        for name in dict.fromkeys([target, unquote(target), unquote(target).partition("#")[0]]):
            name = name.replace("\\", "/")
            is_rooted, name = name.startswith(("@/", "/")), name.removeprefix("@/").lstrip("/")
            beside = [] if is_rooted else [here / name]
            if beside and len(roots) > 1:
                # From a linked folder, `..` may mean the folder that holds the link.
                beside.append(Path(os.path.normpath(note.absolute().parent / name)))
            found = _first_within([*beside, *(root / name for root in roots)], roots)
            if found := found or _first_within(self._ending_in(name, here, roots), roots):
                return found
        return None

    def _roots(self, note: Path) -> list[Path]:
        """This folder, and the linked folders in it that the note itself lies in."""
        roots = [self.root]
        for holder, target in self.places.of(note.parent).links:
            if any(map(holder.is_relative_to, roots)) and not any(root.is_relative_to(target) for root in roots):
                roots.append(target)
        return roots

    def _ending_in(self, name: str, here: Path, roots: list[Path]) -> list[Path]:
        ending = _folded(f"/{name.removeprefix('./')}")
        namesakes = [path for root in roots for path in self._by_name(root).get(ending.rpartition("/")[2], [])]
        matches = [path for path in namesakes if _folded(path.as_posix()).endswith(ending)]
        return sorted(matches, key=lambda path: (not path.is_relative_to(here), len(path.parts), path))

    def _by_name(self, root: Path) -> dict[str, list[Path]]:
        if root not in self._listings:
            self._listings[root] = defaultdict(list)
            for path in (path for files, _ in walk(root) for path in files):
                self._listings[root][_folded(path.name)].append(path)
        return self._listings[root]

    def preamble(self, note: Path) -> str:
        return self.places.preamble(note)


class Folders:
    """One `Folder` for each root, so that its settings are read and its files listed once."""

    def __init__(self) -> None:
        self.places = Places()
        self._by_root: dict[Path, Folder] = {}

    def around(self, note: Path, given: Path) -> Folder:
        vault = self.places.vault(note)
        root = vault or self.places.of(given).real
        if root not in self._by_root:
            self._by_root[root] = Folder(root, self.places, is_vault=bool(vault))
        return self._by_root[root]

    @property
    def problems(self) -> list[str]:
        settings = [problem for folder in self._by_root.values() for problem in folder.settings.problems]
        return [*settings, *self.places.problems]


def _first_within(paths: list[Path], roots: list[Path]) -> Path | None:
    files = (real(path) for path in paths if os.path.isfile(path))  # noqa: PTH113 - Path.is_file raises on a long name
    return next((file for file in files if any(is_visible_in(file, root) for root in roots)), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
