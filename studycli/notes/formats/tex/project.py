"""The files that a TeX file takes in, and the one that takes it in. None outside the main file's folder is read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from studycli.notes.formats.tex.scanning import TexScan
from studycli.notes.places import is_visible_in, real
from studycli.source import Source, StudyError

_INPUT = re.compile(
    r"\\(?:input|include|subfile)(?:\s*\{([^{}\\#]+)\}|[ \t]+([\w./-]+))"
    r"|\\(?:sub)?import\*?\{([^{}\\#]*)\}\{([^{}\\#]+)\}"
)
_PACKAGE = re.compile(r"\\(?:usepackage|RequirePackage)\s*(?:\[[^\[\]]*\])?\s*\{([^{}\\#]+)\}")
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|g?def|Declare\w+|usepackage|RequirePackage)\b")
_IN_MATHS = re.compile(r"\\ifmmode\b(.{0,500}?)(?:\\else\b.{0,500}?)?\\fi\b")
# How many folders above a file's own are searched for its main file.
_LEVELS = 2


class Project(NamedTuple):
    main: Path
    files: frozenset[Path]
    # The text of those that define anything.
    preamble: str


def included_by(path: Path, scanned: TexScan, project: Project) -> Iterator[tuple[int, Path | str]]:
    """Each `\\input` of the body, with its file or else the reason why that is not read."""
    for found in _INPUT.finditer(scanned.text):
        name = _named(found)
        if not (file := _file(name, ".tex", project.main.parent, real(path).parent)):
            yield found.start(), f"`{name}` is not found within the folder, so it is not read"
        elif scanned.body.holds(found.start()):
            yield found.start(), Path(os.path.normpath(path.parent / os.path.relpath(file, real(path).parent)))


def _named(command: re.Match[str]) -> str:
    return "/".join(each.strip().rstrip("/") for each in command.groups() if each)


def preamble_of(scanned: TexScan, project: Project) -> str:
    """The definitions of the whole project, with the file's own last."""
    own = scanned.text if _DEFINES.search(scanned.text) else ""
    return in_maths(f"{project.preamble}\n{own}")


def in_maths(definitions: str) -> str:
    """The definitions, with each `\\ifmmode` cut down to the branch that a formula takes."""
    return _IN_MATHS.sub(r"\1", definitions)


def project_of(path: Path, scanned: TexScan) -> Project:
    own = real(path)
    folders = () if "\\documentclass" in scanned.text else own.parents[: _LEVELS + 1]
    mains = (each for folder in folders for each in sorted(folder.glob("*.tex")) if "\\documentclass" in _text(each))
    projects = list(map(_project, mains))
    if found := next((each for each in projects if own in each.files), None):
        return found
    # A chapter that is left out for now has the macros of the nearest main file all the same.
    alone = _project(own)
    return alone._replace(preamble=f"{projects[0].preamble}\n{alone.preamble}") if projects else alone


def _project(main: Path) -> Project:
    files = [main]
    for file in files:
        inputs = ((_named(found), ".tex") for found in _INPUT.finditer(_text(file)))
        packages = ((name, ".sty") for found in _PACKAGE.findall(_text(file)) for name in found.split(","))
        named = (_file(name.strip(), suffix, main.parent, file.parent) for name, suffix in (*packages, *inputs))
        files += [each for each in dict.fromkeys(named) if each and each not in files]
    return Project(main, frozenset(files), "\n".join(filter(_DEFINES.search, map(_text, files))))


def _file(name: str, suffix: str, root: Path, beside: Path) -> Path | None:
    paths = (folder / each for folder in (root, beside) for each in (name + suffix, name))
    return next((real(each) for each in paths if os.path.isfile(each) and is_visible_in(real(each), root)), None)  # noqa: PTH113


def _text(path: Path) -> str:
    """Without comments. A file that cannot be read is reported where it is read as notes."""
    with suppress(OSError, StudyError):
        if path.is_file():
            return _as_of(path, path.stat().st_mtime_ns)
    return ""


@lru_cache(maxsize=1000)
def _as_of(path: Path, _changed: int) -> str:
    return TexScan(Source.read(path).text).text
