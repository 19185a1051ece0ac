"""All that a check compares formulas with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from studycli.notes.document import Document

if TYPE_CHECKING:
    from studycli.references.own_notes import OwnNotes


@dataclass(frozen=True, eq=False)
class References:
    """By default the library alone."""

    # The notes that `--against` names, and the files that are being checked.
    documents: Sequence[Document] = ()
    checked: frozenset[Path] = frozenset()
    has_library: bool = True

    @cached_property
    def notes(self) -> "OwnNotes | None":
        from studycli.references.own_notes import OwnNotes  # It loads numpy, which a quiz does not wait for.

        return OwnNotes(self.documents) if self.documents else None

    def __getstate__(self) -> dict[str, object]:
        """Another process reads the notes for itself."""
        return {name: value for name, value in vars(self).items() if name != "notes"}


LIBRARY_ALONE = References()
