"""Files, positions in them, and the errors that point at them."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO, TextIOWrapper
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple

MAX_FILE_BYTES = 50_000_000
_USUAL_BYTES = 100_000


class Span(NamedTuple):
    """A range of offsets into a file's text."""

    start: int
    end: int

    def join(self, other: "Span") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end))

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Problem:
    """Something wrong with the input, and where."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class Location(NamedTuple):
    """Where some text lies in a file. Lines and columns count from 1, and the end is just past it."""

    line: int
    column: int
    end_line: int
    end_column: int


class StudyError(Exception):
    """A failure that the user can mend. Its text is shown as it is, with no traceback."""


@dataclass(frozen=True)
class Source:
    """A place in it is a line, unless it has `starts`: then it is a notebook's cell, or an Anki note."""

    path: Path
    text: str
    # Where each such part starts, and the number of the first.
    starts: tuple[int, ...] = ()
    first: int = 1
    # What one is called in a report, and what else helps to find it.
    part: str = ""
    about: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                return cls.read_from(path, file)
        except OSError as error:
            raise StudyError(Problem(str(path), None, f"cannot read it: {error.strerror}")) from error

    @classmethod
    def read_from(cls, path: Path, file: BinaryIO) -> "Source":
        def refusal(message: str, line: int | None = None) -> StudyError:
            return StudyError(Problem(str(path), line, message))

        if len(data := _up_to_limit(file)) > MAX_FILE_BYTES:
            raise refusal(f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
        try:
            text = TextIOWrapper(BytesIO(data), "utf-8-sig").read()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise refusal("not UTF-8 text; save the file as UTF-8", line) from error
        if "\0" in text:
            raise refusal("holds NUL bytes, so it is not UTF-8 text; save the file as UTF-8")
        return cls(path, text)

    @cached_property
    def _line_starts(self) -> list[int]:
        if self.starts:
            return [*self.starts, len(self.text) + 1]
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_at(self, offset: int) -> int:
        """The number, from 1, of the line that holds an offset."""
        return bisect_right(self._line_starts, offset) + self.first - 1

    def locate(self, span: Span) -> Location:
        first, last = self.line_at(span.start), self.line_at(max(span.start, span.end - 1))
        return Location(
            first, span.start - self.line_span(first).start + 1, last, span.end - self.line_span(last).start + 1
        )

    def span_at(self, place: Location) -> Span:
        starts = (self.line_span(line).start - 1 for line in (place.line, place.end_line))
        return Span(next(starts) + place.column, next(starts) + place.end_column)

    def text_at(self, place: Location) -> str:
        return self.span_at(place).of(self.text)

    def line_span(self, line: int) -> Span:
        return Span(self._line_starts[line - self.first], self._line_starts[line - self.first + 1] - 1)

    def row_at(self, offset: int) -> Span:
        """From the line break before an offset to the one after it, whatever a place in this file is."""
        if not self.starts:
            return self.line_span(self.line_at(offset))
        end = self.text.find("\n", offset)
        return Span(self.text.rfind("\n", 0, offset) + 1, len(self.text) if end < 0 else end)

    def whereabouts(self, line: int) -> dict[str, str]:
        return {self.part: str(line)} if self.part else dict(self.about)

    def problem(self, offset: int, message: str) -> Problem:
        return Problem(str(self.path), self.line_at(offset), message)


def _up_to_limit(file: BinaryIO) -> bytes:
    """Asking for the limit at once would set that much memory aside for each file."""
    start = file.read(_USUAL_BYTES)
    return start if len(start) < _USUAL_BYTES else start + file.read(MAX_FILE_BYTES + 1 - len(start))


@contextmanager
def replacing(path: Path, last_check: Callable[[], object] = lambda: None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, so that a failure or a crash leaves the old one."""
    partial = path.parent / f".studycli-{os.urandom(8).hex()}.part"
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        last_check()
        partial.replace(path)  # Windows renames no file that is still open.
    finally:
        partial.unlink(missing_ok=True)
