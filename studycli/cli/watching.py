"""`check --watch`: look at the notes again whenever something that the findings rest on is saved."""

import gc
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import typer
import watchfiles

from studycli.cli.workspace import Workspace
from studycli.config import FILE_NAME
from studycli.notes.finding import SUFFIXES
from studycli.notes.loaded import LoadedNotes
from studycli.notes.places import MACRO_FILES, real
from studycli.source import StudyError
from studycli.ui.console import err, out, styled, warn

_SETTINGS = (FILE_NAME, *MACRO_FILES, "data.json")
# In milliseconds. An editor may save in several steps, and they are taken together.
_QUIET, _TICK = 80, 100
_Changes = set[tuple[watchfiles.Change, str]]


@dataclass(frozen=True)
class _Watched:
    """Folders are watched, not files, since many editors save by putting a new file in the old one's place."""

    # Any notes in these count, as do these files. In the folders above them, only settings and macros do.
    folders: frozenset[Path]
    files: frozenset[Path]
    vaults: frozenset[Path]

    @classmethod
    def of(cls, paths: list[Path], loaded: LoadedNotes) -> "_Watched":
        roots, folders = [real(each) for each in paths if each.is_dir()], set[Path]()
        for root in roots:
            folders |= {root, *(real(each) for each in _subfolders(root))}
        files = {*paths, *(each.source.path for each in loaded.documents)}
        vaults = {each.folder.root for each in loaded.documents if each.folder.is_vault}
        both = {path for each in files for path in (real(each), real(each.parent) / each.name)}
        return cls(frozenset(folders), frozenset(both), frozenset(vaults))

    @cached_property
    def above(self) -> set[Path]:
        return {parent for each in (*self.folders, *self.files) for parent in each.parents}

    @property
    def places(self) -> list[Path]:
        plugins = {each for vault in self.vaults for each in vault.glob(".obsidian/plugins/*")}
        return sorted(each for each in self.above | self.folders | plugins if os.access(each, os.R_OK))

    def matters(self, change: watchfiles.Change, path: Path) -> bool:
        if path in self.above or path in self.folders:
            return change is not watchfiles.Change.modified or path in self.folders
        # A TeX file takes its preamble from its neighbours, and Anki writes to a log beside its collection.
        is_beside = (
            path.suffix in (".tex", ".sty", ".cls") or path.with_name(path.name.removesuffix("-wal")) in self.files
        )
        is_new = path.parent in self.folders and (path.name.lower().endswith(SUFFIXES) or path.is_dir())
        return path.name in _SETTINGS or is_beside or (is_new and path.name[0] != ".")


class _Watcher:
    def __init__(self) -> None:
        self._watched, self._places = _Watched(frozenset(), frozenset(), frozenset()), list[Path]()
        self._events: Generator[_Changes, None, None] | None = None
        self._has_news = False

    def cover(self, watched: _Watched, is_after_round: bool = False) -> None:
        """A new watch begins before the old one ends, so that no save falls between them."""
        self._has_news |= is_after_round and not watched.folders <= self._watched.folders
        self._watched = watched
        if (places := watched.places) == self._places:
            return
        events = watchfiles.watch(
            *places,
            watch_filter=lambda change, name: self._watched.matters(change, Path(name)),
            step=_QUIET,
            rust_timeout=_TICK,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        self._places = places
        try:
            for each in filter(None, (events, self._events)):
                self._take(next(each))
        except FileNotFoundError:
            self._places = []
            self._has_news = True  # A folder has gone since it was listed.
            return
        if self._events:
            self._events.close()
        self._events = events

    def _take(self, changes: _Changes) -> None:
        self._has_news |= bool(changes)
        # A watch stays with the folder that it began on, and not with a new one of the same name.
        if any(Path(name) in self._places for _, name in changes):
            self._places = []

    def wait(self) -> None:
        while not self._has_news and self._events:
            self._take(next(self._events))
        self._has_news = False


def _subfolders(root: Path) -> Iterator[Path]:
    for folder, names, _ in os.walk(root):
        names[:] = [name for name in names if name[0] != "."]
        yield from (Path(folder, name) for name in names)


def watch_notes(workspace: Workspace, show_findings: Callable[[Workspace], LoadedNotes], clears: bool) -> None:
    if missing := [each for each in workspace.paths if not os.path.exists(each)]:  # noqa: PTH110 - Path.exists may raise
        raise StudyError(f"{missing[0]}: there is no such file or folder to watch")
    watcher, loaded, paths = _Watcher(), LoadedNotes(), [*workspace.paths, *(workspace.against or ())]
    with suppress(KeyboardInterrupt):
        while True:
            watcher.cover(_Watched.of(paths, loaded))
            if clears and out.is_terminal:
                out.clear()
            gc.unfreeze()  # The last round's notes may go.
            fresh = replace(workspace)
            try:
                loaded = show_findings(fresh)
                paths = [*workspace.paths, *(workspace.against or fresh.configs.references)]
            except StudyError as error:
                warn([error], "error")
            except typer.Exit:
                pass  # No file could be read, which has been said.
            sys.stdout.flush()
            watcher.cover(_Watched.of(paths, loaded), is_after_round=True)
            err.print(styled((f"Checked at {datetime.now():%H:%M:%S}. Watching for changes; Ctrl-C stops.", "dim")))
            watcher.wait()
