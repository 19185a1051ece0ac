"""Find the files of notes in the paths that the user names, following links to folders."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from studycli.notes.places import MACRO_FILES, real
from studycli.source import Problem

_PLAIN = (".md", ".markdown", ".txt")
SUFFIXES = (*_PLAIN, ".qmd", ".rmd", ".tex", ".ipynb")


def walk(root: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[tuple[list[Path], list[Path]]]:
    """For a folder and each below it, its visible files and its links to folders, in order. No link is followed."""
    for name, subfolders, names in os.walk(root, onerror=on_error):
        folder = Path(name)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        files = [folder / name for name in sorted(names) if not name.startswith(".")]
        yield files, [folder / name for name in subfolders if os.path.islink(folder / name)]  # noqa: PTH114


class Search:
    """Each file is found once, and by way of a link to a folder only if there is no other way."""

    def __init__(self, paths: Iterable[Path], is_excluded: Callable[[Path], bool] = lambda _: False) -> None:
        self._is_excluded = is_excluded
        self.errors: list[str] = []
        self.warnings: list[Problem] = []
        # By real path: each file as it was reached, and the folder given.
        self._found: dict[str, tuple[Path, Path]] = {}
        self._searched: set[Path] = set()
        # The real paths of those found that are not plain notes.
        self._sources: set[str] = set()
        self._links: deque[tuple[Path, Path]] = deque()
        # The outermost first, so that a file named twice has the same folder whatever the order of the paths.
        for path in sorted(paths, key=lambda path: (len(os.path.realpath(path)), path)):
            if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
                self._search(path, path)
            else:
                self._found.setdefault(os.path.realpath(path), (path, path.parent))
        direct = set(self._found)
        while self._links:
            self._follow(*self._links.popleft())
        self.real_paths = set(self._found)
        # Repeated questions are numbered in this order, so a link that is added must take no other file's ids.
        # Nor must the notebook or the R Markdown that a file was rendered from.
        self.files = [
            self._found[key]
            for key in sorted(self._found, key=lambda key: (key in self._sources, key not in direct, key))
        ]

    def _is_searched(self, folder: Path) -> bool:
        """A search takes in all that lies below its start and is not hidden."""
        for each in (folder, *folder.parents):
            if each in self._searched or each.name.startswith("."):
                return each in self._searched
        return False

    def _search(self, folder: Path, given: Path) -> None:
        self._searched.add(real(folder))
        for files, links in walk(folder, self._record):
            here = os.path.realpath(files[0].parent) if files else ""
            self._links += ((link, given) for link in links)
            for is_link, file in sorted(zip(map(os.path.islink, files), files, strict=True), key=lambda each: each[0]):
                if (
                    file.name.lower().endswith(SUFFIXES)
                    and file.name not in MACRO_FILES
                    and not self._is_excluded(file)
                ):
                    key = os.path.realpath(file) if is_link else os.path.join(here, file.name)  # noqa: PTH118
                    self._found.setdefault(key, (file, given))
                    self._sources.update(() if file.name.lower().endswith(_PLAIN) else [key])
                elif not file.suffix and not os.path.exists(file):  # noqa: PTH110 - Path.exists may raise
                    self.warnings.append(Problem(str(file), None, "this link leads nowhere, so nothing in it is read"))

    def _follow(self, link: Path, given: Path) -> None:
        target = real(link)
        if self._is_searched(target):
            return
        if any(real(above).is_relative_to(target) for above in (given, *_ancestors(link))):
            self.warnings.append(
                Problem(str(link), None, "this link leads to a folder above it, so it is not followed")
            )
        else:
            self._search(link, given)

    def _record(self, error: OSError) -> None:
        self.errors.append(f"{error.filename}: cannot read it: {error.strerror}")


def _ancestors(path: Path) -> Iterable[Path]:
    """Those that it is reached through. The working folder of `../notes` is not one."""
    return Path(os.path.abspath(path)).parents  # noqa: PTH100 - Path.absolute keeps `..`
