"""Make proposals of a model's reply. Nothing of it reaches a card but plain words and the lecture's own text."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from studycli.draft.model.excerpts import Excerpt
from studycli.draft.model.server import NoReplyError
from studycli.draft.proposal import Proposal, Topic
from studycli.draft.reading import cues
from studycli.draft.reading.formulas import LectureFormula
from studycli.draft.reading.lecture import LectureSentence, passage
from studycli.draft.vetting import is_fit

_TEXT = {"type": "string"}
_NUMBERS = {"type": "array", "minItems": 1, "items": {"type": "string", "pattern": "^[FS][0-9]+$"}}


def _object(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


SCHEMA = _object(cards={"type": "array", "items": _object(question=_TEXT, answer=_NUMBERS, where=_TEXT)})
_MATHS = re.compile(r"\[F(?P<number>\d{1,5})(?::[^\[\]]*)?\]|\$(?P<symbol>[^$]{1,120})\$")
_POINTER = re.compile(r"\[?([FS])(\d{1,5})\]?")
# Words and their punctuation. Anything else could be a formula, a link, markup or a card's syntax.
_NOT_WORDS = re.compile(r"[^\w ,.;:?!'’\"“”„«»()/%&–—，。；：？！、（）¿¡·°-]|_|::|%%|//|&\w+;|www\.|\b[FS]\d+\b")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_MAX_CARDS, _MAX_TEXT, _MAX_NAME = 40, 1000, 4


class _UnfitError(Exception):
    """Why a card is set aside. It never quotes the reply."""


@dataclass
class Reply:
    proposals: list[Proposal] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    # The sentences that the cards which were set aside point at.
    unasked: set[LectureSentence] = field(default_factory=set)


def read_reply(text: str, part: Excerpt) -> Reply:
    """Raises `NoReplyError` if nothing in it can be used. Some models frame their JSON with a fence or reasoning."""
    text = text.rpartition("</think>")[2]
    try:
        cards = json.loads(text[max(0, text.find("{")) : text.rfind("}") + 1])["cards"]
    except (ValueError, KeyError, TypeError, RecursionError):
        cards = None
    if not isinstance(cards, list):
        raise NoReplyError("the model's reply is malformed")
    reply, reader = Reply(), _Reader(part)
    for card in cards[:_MAX_CARDS]:
        pointed: list[LectureSentence] = []
        try:
            reply.proposals.append(reader.proposal(card, pointed))
        except _UnfitError as error:
            reply.faults.append(str(error))
            reply.unasked.update(pointed)
    if reply.faults and not reply.proposals:
        raise NoReplyError(f"none of the model's cards can be used ({'; '.join(dict.fromkeys(reply.faults))})")
    return reply


class _Reader:
    def __init__(self, part: Excerpt) -> None:
        self._part, self._markup = part, part.lecture.markup
        self._written = self._markup.formulas_in("".join(each.text for each in part.lecture.sentences))
        self._symbols = {symbol for each in self._written for symbol in each.symbols}
        self._commands = {name for each in self._written for name in _COMMAND.findall(each.latex)}

    def proposal(self, card: Any, pointed: list[LectureSentence]) -> Proposal:
        if not isinstance(card, dict) or not isinstance(card.get("answer"), list) or not card["answer"]:
            raise _UnfitError("no answer")
        pieces = [self._piece(each, pointed) for each in dict.fromkeys(map(str, card["answer"][:_MAX_CARDS]))]
        sentences = [each for each in pieces if isinstance(each, LectureSentence)]
        quoted = cues.capitalised(cues.without_opener(passage(sentences)))
        spans = {each.span for each in self._markup.formulas_in(quoted)}
        formulas = [each for each in pieces if isinstance(each, LectureFormula) and each.span not in spans]
        shown = "".join(self._markup.add(replace(each, is_display=True)) for each in formulas)
        question, where = self._words(card.get("question")), self._words(card.get("where") or "")
        if not cues.content(question):
            raise _UnfitError("no question")
        if any(each.spelling == asked.spelling for each in formulas for asked in self._markup.formulas_in(question)):
            raise _UnfitError("a question that shows its answer")
        answer = f"{quoted} {shown}\n{where}".strip()
        proposal = Proposal(question, answer, pointed[0], Topic.LECTURE)
        if not is_fit(proposal.written(self._part.lecture)):
            raise _UnfitError("a card that is too long or has a cross-reference")
        return proposal

    def _piece(self, pointer: str, pointed: list[LectureSentence]) -> LectureFormula | LectureSentence:
        found, part = _POINTER.fullmatch(pointer.strip()), self._part
        if not found or not 0 < int(found[2]) <= len(part.formulas if found[1] == "F" else part.sentences):
            raise _UnfitError("a number that the notes do not have")
        at = int(found[2]) - 1
        pointed.append(part.formulas[at][1] if found[1] == "F" else part.sentences[at])
        return part.formulas[at][0] if found[1] == "F" else part.sentences[at]

    def _words(self, text: object) -> str:
        """With a stand-in for each formula and symbol."""
        if not isinstance(text, str) or len(text) > _MAX_TEXT:
            raise _UnfitError("no question")
        text = " ".join(text.replace("**", "").split())
        if _NOT_WORDS.search(_MATHS.sub(" ", text)):
            raise _UnfitError("a formula or markup of its own")
        return _MATHS.sub(lambda found: self._markup.add(replace(self._formula(found), is_display=False)), text)

    def _formula(self, found: re.Match[str]) -> LectureFormula:
        if found["number"]:
            piece = self._piece(f"F{found['number']}", [])
            assert isinstance(piece, LectureFormula)
            return replace(piece, latex=self._markup.one_line(self._markup.add(piece)).strip("$"))
        own = self._markup.symbol(found["symbol"])
        copied = (each for each in self._written if not each.is_display and each.spelling == own.spelling)
        sides = (each.left_side(chain) for each in self._written for chain in each.equations)
        if known := next(copied, None) or next((each for each in sides if each.spelling == own.spelling), None):
            return replace(known, span=known.span if known.signs else own.span)
        is_known = {*own.symbols} <= self._symbols and {*_COMMAND.findall(own.latex)} <= self._commands
        # A name such as `\Delta H` is several symbols, which the lecture has side by side.
        is_quoted = not re.search(r"[-+/]|frac", own.latex) and any(
            own.spelling in each.spelling for each in self._written
        )
        is_name = (own.is_name and own.symbols) or (is_quoted and own.size <= _MAX_NAME and not own.signs)
        if not (is_name and is_known and re.fullmatch(r"[\w\\{}^_()\[\],;|'* +-]+", own.latex)):
            raise _UnfitError("a formula or markup of its own")
        return own
