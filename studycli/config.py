"""`studycli.toml`, which holds what would otherwise be typed each time.

It may come with someone else's deck, so it can name no server, no command, and no file outside its own folder.
"""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

from studycli.source import Problem, Source, StudyError

FILE_NAME = "studycli.toml"
DEFAULTS: Mapping[str, Any] = {"new-per-day": 20, "reviews-per-day": 200, "retention": 0.9}
MIN_RETENTION, MAX_RETENTION = 0.7, 0.99


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) and each and "\0" not in each for each in value)


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


# Each key, with the test of its value and what that must be.
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "exclude": (_is_texts, 'a list of patterns, such as ["drafts/"]'),
    "against": (_is_texts, 'a list of paths, such as ["lectures"]'),
    "ignore": (_is_texts, 'a list of codes, such as ["rounded"]'),
    "exam": (lambda value: type(value) is date, "a date, such as 2030-06-15"),
    "new-per-day": (_is_count, "a whole number from 0"),
    "reviews-per-day": (_is_count, "a whole number from 0"),
    "retention": (
        lambda value: type(value) is float and MIN_RETENTION <= value <= MAX_RETENTION,
        f"from {MIN_RETENTION} to {MAX_RETENTION}",
    ),
}


@dataclass(frozen=True, eq=False)
class Config:
    source: Source | None = None
    values: Mapping[str, Any] = field(default_factory=dict)

    def problem(self, key: str, message: str) -> Problem:
        assert self.source
        found = re.search(rf"""^[ \t\[]*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", self.source.text, re.MULTILINE)
        return self.source.problem(found.start() if found else 0, message)

    @cached_property
    def folder(self) -> Path:
        assert self.source
        return _absolute(self.source.path).parent

    @cached_property
    def against(self) -> list[Path]:
        found = []
        for name in self.values.get("against", ()):
            # On Windows, even looking at `//host/share` contacts that host.
            is_relative = not PureWindowsPath(name).anchor
            if not (is_relative and _real(self.folder / name).is_relative_to(_real(self.folder))):
                raise StudyError(self.problem("against", f"`{name}` is not within this file's folder; use --against"))
            if not os.path.exists(self.folder / name):  # noqa: PTH110 - Path.exists may raise
                raise StudyError(self.problem("against", f"there is no `{name}`"))
            found.append(_shown(self.folder / name))
        return found

    @cached_property
    def _exclusion(self) -> Callable[[str], bool]:
        from pathspec import GitIgnoreSpec

        if stray := [each for each in self.values["exclude"] if re.search(r"\\\w", each)]:
            raise StudyError(self.problem("exclude", f"write `/` between the folders of `{stray[0]}`"))
        try:
            return GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", each) for each in self.values["exclude"]).match_file
        except (ValueError, re.error) as error:
            raise StudyError(self.problem("exclude", f"a pattern cannot be read: {error}")) from error

    def excludes(self, file: Path) -> bool:
        return "exclude" in self.values and self._exclusion(_absolute(file).relative_to(self.folder).as_posix())


NO_CONFIG = Config()


class Configs:
    """Finds the nearest file above each note, and reads each once. If not `are_wanted`, it finds none."""

    def __init__(self, are_wanted: bool = True) -> None:
        self._are_wanted, self._by_folder = are_wanted, dict[Path, Config]()

    def of(self, path: Path) -> Config:
        """For a file or a folder."""
        return self.in_folder(path if os.path.isdir(path) else path.parent)  # noqa: PTH112 - Path.is_dir may raise

    def in_folder(self, folder: Path) -> Config:
        if self._are_wanted and folder not in self._by_folder:
            here = _absolute(folder)
            if os.path.lexists(here / FILE_NAME):
                found = self._by_folder.get(here) or _read(_shown(here / FILE_NAME))
            else:
                found = NO_CONFIG if here == here.parent else self.in_folder(here.parent)
            self._by_folder[folder] = self._by_folder[here] = found
        return self._by_folder.get(folder, NO_CONFIG)

    @property
    def references(self) -> list[Path]:
        """Those that the files found so far name."""
        return [path for each in set(self._by_folder.values()) for path in each.against]

    def excludes(self, file: Path) -> bool:
        return self.in_folder(file.parent).excludes(file)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - Path.absolute keeps `..`


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _shown(path: Path) -> Path:
    """From the working folder, if it lies there. A file called `-` is not to pass for standard input."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) and path.name != "-" else path


def _read(path: Path) -> Config:
    import tomllib

    source = Source.read(path)
    try:
        values = tomllib.loads(source.text.replace("\u00a0", " "))
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at (?:line (\d+)|end of).*\)$", str(error))
        line = int(place[1]) if place and place[1] else source.line_at(len(source.text.rstrip()))
        reason = str(error)[: place.start()] if place else "it is too long or nested too deeply"
        raise StudyError(Problem(str(path), line, f"this is not valid TOML: {reason}")) from error
    if isinstance(values.get("exam"), str) and re.fullmatch(r"\d{4}-\d\d-\d\d", values["exam"]):
        with suppress(ValueError):
            values["exam"] = date.fromisoformat(values["exam"])
    config = Config(source, values)
    for key, value in values.items():
        if key not in _KEYS:
            near = get_close_matches(key, _KEYS, 1)
            advice = f"did you mean `{near[0]}`?" if near else f"the keys are {', '.join(_KEYS)}"
            raise StudyError(config.problem(key, f"there is no key `{key}`; {advice}"))
        if not _KEYS[key][0](value):
            quotes = ", without quotes" * (isinstance(value, str) and key in DEFAULTS)
            raise StudyError(config.problem(key, f"`{key}` must be {_KEYS[key][1]}{quotes}"))
    return config
