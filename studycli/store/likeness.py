"""Tell an edited note from a different one that looks much the same."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from enum import Enum, IntEnum, auto
from typing import TypeVar

from studycli.deck import Note

Words = tuple[str, ...]
_Spelled = TypeVar("_Spelled", str, Words)

# They enclose a cloze's deletions in its recorded question, so they must not change.
_OPEN, _CLOSE = "\x02", "\x03"
_DELETION = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
_DECORATION = re.compile(rf"[$`?{_OPEN}{_CLOSE}]|\*\*|\\[()\[\]]|[.,:;](?!\S)|(?<=[^\W\d_]{{2}})[-'’](?=[^\W\d_])")
_WORD = re.compile(r"\\[a-zA-Z]+|[^\W\d_]+|\d+|\S")
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|exp|min|max|sup|inf|det")
# Words that ask, and say nothing of the subject. In other languages a rewording is more often in doubt.
_ASKING = re.compile(
    "an?|s|the|of|in|for|to|is|are|was|do|does|it|its|you|we|what|which|how|please"
    "|state|give|name|write|define|definition|describe|explain|find|compute|calculate|recall|mean[st]"
)
_GUESSABLE = re.compile(r"yes|no|true|false|.")
# An answer of this many words and signs belongs to one question only.
_TELLING_LENGTH = 8


class Likeness(IntEnum):
    DOUBTFUL = 0
    REWORDED = 1
    EXTENDED = 2
    CORRECTED = 3
    RELINKED = 4


class Distance(Enum):
    """How far a note stands from where a vanished one stood."""

    # In its section of its file, wherever that file has gone.
    IN_PLACE = auto()
    # In its deck, or in a file of the same name.
    NEAR = auto()
    FAR = auto()


def question_of(note: Note) -> str:
    if not note.cloze:
        return note.front
    return note.cloze.rewrite(lambda _, text: _OPEN + unmarked(text) + _CLOSE)


def unmarked(question: str) -> str:
    return question.replace(_OPEN, "").replace(_CLOSE, "")


def pieces_of(question: str) -> list[str]:
    """A recorded question cut at its deletions, which are every second piece."""
    return _DELETION.split(question)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


class Text:
    """A note's words. A cloze's question is its whole text, and its answers are its deletions."""

    def __init__(self, question: str, answer: str) -> None:
        parts = pieces_of(question)
        self.question = words_of(question)
        self.answers = tuple(map(words_of, parts[1::2] or [answer]))
        self.around_deletions = tuple(map(words_of, parts[::2])) if len(parts) > 1 else None


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(_DECORATION.sub(" ", text)))


def resemblance(old: Text, new: Text) -> float:
    """The share of their words that the answers have in common."""
    before, after = ({_folded(word) for answer in text.answers for word in answer} for text in (old, new))
    return 2 * len(before & after) / max(1, len(before) + len(after))


def answer_is_kept(old: Text, new: Text) -> bool:
    """Whether one answer says what the other does, or most of it."""
    lost, gained, kept = _difference(sum(old.answers, ()), sum(new.answers, ()))
    return kept > min(len(lost), len(gained))


def likeness(old: Text, new: Text, distance: Distance, answer_is_unique: bool) -> Likeness:
    if (old.around_deletions is None) != (new.around_deletions is None) and old.answers[0] != new.answers[0]:
        return Likeness.DOUBTFUL  # The first card of a cloze is the one that shares its history with a question.
    if old.around_deletions and new.around_deletions and old.question == new.question:
        return Likeness.CORRECTED  # Only its deletions differ.
    is_near = distance is not Distance.FAR
    asks_the_same = _alike(old.question, new.question, _is_slip) or _one_deletion_differs(old, new)
    if asks_the_same and (distance is Distance.IN_PLACE or (is_near and answer_is_kept(old, new))):
        return Likeness.CORRECTED
    if old.around_deletions and new.around_deletions and distance is Distance.IN_PLACE and not _same_answer(old, new):
        # Each deletion is matched by itself afterwards, so the text alone decides.
        lost, gained, kept = _difference(old.question, new.question)
        if not (lost and gained) and kept >= max(2, len(lost + gained)):
            return Likeness.EXTENDED
    if not _same_answer(old, new):
        if not _alike(old.question, new.question, _is_typo):
            return Likeness.DOUBTFUL
        lost, gained, kept = _difference(sum(old.answers, ()), sum(new.answers, ()))
        return Likeness.REWORDED if kept and not (lost and gained) else Likeness.DOUBTFUL
    if _alike(_subject(old.question), _subject(new.question), lambda a, b: a.lower() == b.lower() or _is_typo(a, b)):
        return Likeness.CORRECTED
    answer = sum(new.answers, ())
    if _GUESSABLE.fullmatch("".join(answer).lower()) and not new.around_deletions:
        return Likeness.DOUBTFUL
    lost, gained, kept = _difference(old.question, new.question)
    if kept and not (lost and gained) and (is_near or answer_is_unique):
        return Likeness.EXTENDED
    if answer_is_unique and len(answer) >= _TELLING_LENGTH and (is_near or kept):
        return Likeness.REWORDED
    asks_of_another = (any(map(_is_exact, lost)) and any(map(_is_exact, gained))) or _one_phrase_differs(old, new)
    if is_near and answer_is_unique and kept >= max(1, min(len(lost), len(gained))) and not asks_of_another:
        return Likeness.REWORDED
    return Likeness.DOUBTFUL


def _same_answer(old: Text, new: Text) -> bool:
    fewer, more = sorted((old.answers, new.answers), key=len)
    return set(fewer) <= set(more) or _alike(sum(fewer, ()), sum(more, ()), _is_slip)


def _one_deletion_differs(old: Text, new: Text) -> bool:
    if old.around_deletions is None or old.around_deletions != new.around_deletions:
        return False
    return sum(before != after for before, after in zip(old.answers, new.answers, strict=True)) == 1


def _one_phrase_differs(old: Text, new: Text) -> bool:
    """As "the unit of work" and "the unit of kinetic energy" do."""
    before, after = (tuple(map(_folded, text.question)) for text in (old, new))
    return max(map(len, _middles(before, after))) <= 3


def _middles(a: _Spelled, b: _Spelled) -> tuple[_Spelled, _Spelled]:
    """What is left without their common start and end."""
    shorter = min(len(a), len(b))
    start = next((index for index in range(shorter) if a[index] != b[index]), shorter)
    end = next((index for index in range(shorter - start) if a[~index] != b[~index]), shorter - start)
    return a[start : len(a) - end], b[start : len(b) - end]


def _difference(old: Words, new: Words) -> tuple[list[str], list[str], int]:
    """The words of the subject that were lost and gained, and the number kept. Corrected ones count as kept."""
    before, after = (Counter(map(_folded, _subject(words))) for words in (old, new))
    lost, gained = list(before - after), list(after - before)
    kept = (before & after).total()
    for word in lost[:20]:
        if corrected := next((other for other in gained[:20] if _is_typo(word, other)), None):
            lost.remove(word)
            gained.remove(corrected)
            kept += 1
    spelling = {_folded(word): word for word in old[1:] + new[1:]}
    return [spelling.get(word, word) for word in lost], [spelling.get(word, word) for word in gained], kept


def _subject(words: Words) -> Words:
    """A capital letter after the first word is a variable, never an article."""
    return tuple(
        word for index, word in enumerate(words) if not _ASKING.fullmatch(_folded(word) if index else word.lower())
    )


def _folded(word: str) -> str:
    """Letter case matters in variables and commands."""
    return word.removeprefix("\\") if len(word) == 1 or word[0] == "\\" else word.lower()


def _is_exact(word: str) -> bool:
    """Numbers, symbols and names have no synonyms."""
    return len(word) == 1 or not word.isalpha() or word[0].isupper() or bool(_FUNCTION.fullmatch(word))


def _alike(old: Words, new: Words, is_misspelt: Callable[[str, str], bool]) -> bool:
    pairs = zip(map(_folded, old), map(_folded, new), strict=True)
    return len(old) == len(new) > 0 and all(a == b or is_misspelt(a, b) for a, b in pairs)


def _edit(a: str, b: str) -> tuple[str, str] | None:
    """What differs between two spellings, unless one is a number or both name functions."""
    if not (a + b).isalpha() or (_FUNCTION.fullmatch(a) and _FUNCTION.fullmatch(b)):
        return None
    return _middles(a, b)


def _is_slip(a: str, b: str) -> bool:
    """Two letters swapped, or an inner one dropped. That hardly ever gives another word, as `alkene` is."""
    is_short = max(len(a), len(b)) < 5 and not (len(a) > 2 and any(map(_ASKING.fullmatch, (a, b))))
    if is_short or not (edit := _edit(a, b)):
        return False
    is_swap = len(edit[0]) == 2 and edit[0] == edit[1][::-1]
    return is_swap or (len("".join(edit)) == 1 and (a[0], a[-1]) == (b[0], b[-1]))


def _without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def _is_typo(a: str, b: str) -> bool:
    if len(a) > 1 and not (a + b).isascii() and _without_accents(a) == _without_accents(b):
        return True
    if min(len(a), len(b)) < 3 or abs(len(a) - len(b)) > 2 or not (edit := _edit(a, b)):
        return False
    if sorted(a) == sorted(b) or (max(len(a), len(b)) > 3 and max(map(len, edit)) == 1):
        return True
    return 7 <= len(a) <= 40 and a[:2] == b[:2] and SequenceMatcher(None, a, b).ratio() >= 0.8
