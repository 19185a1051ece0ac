"""A file that is to be read, with what is known of it beforehand."""

import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from studycli.cache import NO_CACHE, Cache
from studycli.notes.document import STANDARD_INPUT
from studycli.notes.folder import Folder
from studycli.source import Problem, Source, StudyError

_HEAD_BYTES = 100
# A chatbot puts its cards in a code block, between a sentence and another.
_FENCED = re.compile(
    r"^(`{3,})(?:markdown|md|te?xt|plaintext|(?:la)?tex|tsv)?[ \t]*$((?s:.*?))^\1[ \t]*$"
    r"|^(`{3,})\w.*$(?s:.*?)^\3[ \t]*$",
    re.MULTILINE,
)
_MAY_MATTER = re.compile(r"\$|\\|^[QAC]:", re.MULTILINE)


@dataclass
class File:
    path: Path
    folder: Folder
    dialect: str | None = None
    cache: Cache = NO_CACHE

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_piped(self) -> bool:
        return self.path == STANDARD_INPUT

    @cached_property
    def head(self) -> bytes:
        """Its first bytes. There are none of a pipe, which can be read only once."""
        with suppress(OSError):
            if not self.is_piped and self.path.is_file():
                with self.path.open("rb") as file:
                    return file.read(_HEAD_BYTES)
        return b""

    @cached_property
    def source(self) -> Source:
        if not self.is_piped:
            return Source.read(self.path)
        return Source(self.path, _unfenced(Source.read_from(self.path, sys.stdin.buffer).text))

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.source.text)
        except json.JSONDecodeError as error:
            raise self.refusal(f"its JSON is damaged or cut off: {error.msg}", error.lineno) from error
        except (RecursionError, ValueError) as error:
            raise self.refusal("its JSON is nested too deeply, or has too long a number") from error

    def refusal(self, message: str, line: int | None = None) -> StudyError:
        return StudyError(Problem(str(self.path), line, message))


def _unfenced(text: str) -> str:
    """Without the fences of such blocks, or the chat around them. Each line keeps its number."""
    parts, position = list[str](), 0
    for block in (each for each in _FENCED.finditer(text) if each[1]):
        parts += [text[position : block.start()], block[2]]
        position = block.end()
    parts.append(text[position:])
    is_chat = len(parts) > 1 and not any(map(_MAY_MATTER.search, parts[::2]))
    return "".join("\n" * part.count("\n") if is_chat and not place % 2 else part for place, part in enumerate(parts))
