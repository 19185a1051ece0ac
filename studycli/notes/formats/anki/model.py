"""Notes as Anki keeps them, whichever of its files they come from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from studycli.deck import PastStudy, StartingSchedule


class Template(NamedTuple):
    name: str
    question: str
    answer: str


@dataclass(frozen=True, eq=False)
class NoteType:
    name: str
    fields: tuple[str, ...]
    # By the number of the card that each makes, from 1.
    templates: Mapping[int, Template]
    is_cloze: bool = False
    # The LaTeX that goes before a `[latex]` block.
    preamble: str = ""

    @classmethod
    def of_json(cls, model: Mapping[str, Any]) -> "NoteType":
        """Read a note type from the JSON that older collections and CrowdAnki keep."""
        templates = {
            int(each.get("ord") or place) + 1: Template(str(each["name"]), str(each["qfmt"]), str(each["afmt"]))
            for place, each in enumerate(model["tmpls"])
        }
        fields = tuple(str(each["name"]) for each in model["flds"])
        return cls(str(model["name"]), fields, templates, model.get("type") == 1, str(model.get("latexPre") or ""))


class StoredCard(NamedTuple):
    deck: str
    schedule: StartingSchedule | None = None
    past: PastStudy | None = None


class StoredNote(NamedTuple):
    # Empty if the file gives none.
    guid: str
    type: NoteType | None
    fields: Sequence[str]
    tags: tuple[str, ...]
    deck: str
    # By their numbers. None if the file lists none, so that they are made from the templates.
    cards: Mapping[int, StoredCard] | None = None
    # The number by which Anki's browser finds it.
    id: int | None = None
