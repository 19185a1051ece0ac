"""Make edits in a file of notes as it is saved, changing no other byte."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence

from studycli.notes.obsidian import Replacement
from studycli.source import Source, replacing

_LINE_END = re.compile(r"\r\n|\r|\n")
_BOM = "\ufeff"


class NotRewrittenError(Exception):
    """Why the file is left as it was."""


def saved_text(source: Source) -> str:
    """A file's text as it is saved, with its own line ends and any byte-order mark."""
    try:
        text = source.path.read_bytes().decode("utf-8", "replace")
    except OSError as error:
        raise NotRewrittenError(f"cannot read it: {error.strerror}") from error
    if _as_read(text) != source.text:
        raise NotRewrittenError("it has changed since it was read")
    return text


def edited(saved: str, source: Source, edits: Sequence[Replacement]) -> str:
    """The offsets of the edits are those of the text as it is read."""
    return "".join(_pieces(saved, source, edits))


def rewrite(source: Source, edits: Sequence[Replacement], verify: Callable[[Source], None] = lambda _: None) -> None:
    """Replace the file in one step, with the same owner and permissions. `verify` may refuse the result."""
    after = edited(saved_text(source), source, edits)
    verify(Source(source.path, _as_read(after)))
    try:
        status = (path := source.path.resolve()).stat()
        if status.st_nlink > 1:
            raise NotRewrittenError("it has other hard links, which would keep the old text")
        if not os.access(path, os.W_OK) or not status.st_mode & 0o222:
            raise NotRewrittenError("it is read-only")
        with replacing(path, lambda: saved_text(source)) as file:
            if hasattr(os, "chown"):
                os.chown(file.name, status.st_uid, status.st_gid)
            shutil.copystat(path, file.name)  # Before writing, so that the time of the change is now.
            file.write(after.encode("utf-8"))
    except OSError as error:
        raise NotRewrittenError(f"cannot write it: {error.strerror}") from error


def _as_read(text: str) -> str:
    return _LINE_END.sub("\n", text.removeprefix(_BOM))


def _pieces(saved: str, source: Source, edits: Sequence[Replacement]) -> Iterator[str]:
    line_ends = list(_LINE_END.finditer(saved))
    starts = [int(saved.startswith(_BOM)), *(line_end.end() for line_end in line_ends)]

    def as_saved(offset: int) -> int:
        number = source.line_at(offset)
        return offset + starts[number - 1] - source.line_span(number).start

    position = 0
    for span, inserted in sorted(edits):
        newline = line_ends[min(source.line_at(span.start), len(line_ends)) - 1][0] if line_ends else "\n"
        yield saved[position : as_saved(span.start)] + inserted.replace("\n", newline)
        position = as_saved(span.end)
    yield saved[position:]
