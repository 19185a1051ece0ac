"""The sides of a note's cards, as their templates show them."""

import html
import re
from collections.abc import Iterable
from itertools import dropwhile

from studycli.deck import Sides
from studycli.notes.assembly import MAX_CARD_LENGTH, PASTED_IMAGE
from studycli.notes.formats.anki.html import ANSWER_END, RESERVED, RULE, to_markdown
from studycli.notes.formats.anki.model import NoteType, StoredNote, Template
from studycli.notes.formats.anki.templates import TooLong, is_empty, shown

# Much of a card's HTML is never shown.
_MAX_HTML = 10 * MAX_CARD_LENGTH
_SHARED_DELETION = re.compile(r"\{\{c(\d+(?:,\d+)+)::((?:(?!\{\{c|\}\}).)*)\}\}")
_PLAIN_DELETION = re.compile(r"\{\{c\d+::((?:(?!\{\{c|\}\}|::).)*)(?:::[^{}]*)?\}\}")
DELETION = re.compile(r"\{\{c\d+::(?!image-occlusion:)")


class Rendering:
    """Renders the sides of one note's cards. Its methods may raise `TooLong`."""

    def __init__(self, note: StoredNote, type: NoteType) -> None:
        self._type = type
        texts = (_SHARED_DELETION.sub(_nested, RESERVED.sub("", PASTED_IMAGE.sub("", each))) for each in note.fields)
        self._own = dict(zip(type.fields, texts, strict=False))
        about = {"Tags": " ".join(note.tags), "Type": type.name, "Deck": note.deck}
        about["Subdeck"] = note.deck.rpartition("::")[2]
        self._fields = {name: html.escape(RESERVED.sub("", text)) for name, text in about.items()} | self._own

    def makes_card(self, template: Template) -> bool:
        """Anki makes one if its front shows a field with something in it."""
        return any(
            name in self._own and not is_empty(text) for text, name in shown(template.question, self._fields, False)
        )

    def sides(self, number: int, template: Template) -> Sides:
        """A cloze's front keeps its marks."""
        fields = {"Card": html.escape(template.name)} | self._fields
        question = list(shown(template.question, fields, is_question=True))
        front_html = _joined(text for text, _ in question)
        front = to_markdown(front_html, shows_hidden=False)
        if not front or (self._type.is_cloze and not DELETION.search(front) and DELETION.search(front_html)):
            front = to_markdown(front_html)
        if not front and not any(text.strip() for text, name in question if name in self._own):
            return self._of_fields(number)
        answer = list(shown(template.answer, {"FrontSide": front_html} | fields, is_question=False))
        asked = {name for text, name in question if text}
        new = [at for at, (text, name) in enumerate(answer) if name in self._own.keys() - asked and not is_empty(text)]
        last, known = next(iter(new), None), asked | {name for _, name in answer}
        # A hint shows on a click, so here it follows the answer.
        answer += [
            (f"<p>{text}</p>", name)
            for text, name in shown(template.question, fields, False)
            if name in self._own.keys() - known
        ]
        back = to_markdown(_joined(text + ANSWER_END * (at == last) for at, (text, _) in enumerate(answer)))
        return Sides(
            number, front.replace(RULE, "").strip(), *_with_remark(self._unmarked(_without_front(back, front)))
        )

    def _unmarked(self, back: str) -> str:
        return _PLAIN_DELETION.sub(r"\1", back) if self._type.is_cloze else back

    def _of_fields(self, number: int) -> Sides:
        """For a template that only a script fills in."""
        front, *rest = [to_markdown(_joined([each])) for each in self._own.values() if not is_empty(each)] or [""]
        return Sides(number, front, "\n\n".join(rest), "\n\n".join(rest[1:]))


def _nested(deletion: re.Match[str]) -> str:
    """`{{c1,2::x}}` as one deletion within another."""
    numbers = deletion[1].split(",")
    return "".join(f"{{{{c{each}::" for each in numbers) + deletion[2] + "}}" * len(numbers)


def _joined(pieces: Iterable[str]) -> str:
    own = list(pieces)
    if sum(map(len, own)) > _MAX_HTML:
        raise TooLong
    return "".join(own)


def _without_front(back: str, front: str) -> str:
    """Most backs start by showing the front again."""
    above, rule, below = back.partition(RULE)
    asked = {"", *front.split("\n")}
    if rule:
        return "\n".join([*(line for line in above.split("\n") if line not in asked), "", below.replace(RULE, "")])
    if back.startswith(front) and not back[len(front) : len(front) + 1].isalnum():
        return back[len(front) :]
    return "\n".join(dropwhile(asked.__contains__, back.split("\n")))


def _with_remark(back: str) -> tuple[str, str]:
    """The whole back, and the lines of it that follow the field which answers."""
    answer, _, rest = back.partition(ANSWER_END)
    line, _, remark = rest.replace(ANSWER_END, "").partition("\n")
    parts = [re.sub(r"\n{3,}", "\n\n", each).strip() for each in (answer + line, remark)]
    return "\n\n".join(filter(None, parts)), parts[1] if parts[0] else ""
