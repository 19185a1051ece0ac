"""Which physical quantity the words beside a letter say that it is: "mass `m`", "`v` is the wave speed"."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from studycli.prose.cues import words
from studycli.prose.sentences import Statement

_MEANS, _ENDS, _ALTERS, _PER = words("means"), words("ends_meaning"), words("alters_quantity"), words("per")
_MARKS, _ARTICLES = frozenset(",:;?"), words("article")
_MAX_WORDS = 6


class Meaning(NamedTuple):
    name: str
    # Its SI unit, and that of what it is per.
    unit: str
    per: str = "1"


@cache
def _units() -> dict[tuple[str, ...], str]:
    rows = tomllib.loads(files("studycli.maths.subjects").joinpath("quantities.toml").read_text("utf-8"))
    return {tuple(name.split()): unit for unit, names in rows.items() for name in names.split(",")}


def _ending(phrase: Sequence[str]) -> Meaning | None:
    """The quantity whose name a phrase ends in, unless the word before that makes it another."""
    phrase = [word.replace("’", "'") for word in phrase]
    if cut := next((place for place, word in enumerate(phrase) if word in _PER), 0):
        above, below = _ending(phrase[:cut]), _ending([word for word in phrase[cut + 1 :] if word != "unit"])
        return Meaning(" ".join(phrase), above.unit, below.unit) if above and below and len(phrase) - cut < 4 else None
    start = next((place for place in range(len(phrase)) if tuple(phrase[place:]) in _units()), None)
    if start is None or not _ALTERS.isdisjoint(phrase[max(0, start - 2) : start]):
        return None
    return Meaning(" ".join(phrase[start:]), _units()[tuple(phrase[start:])])


def opening(phrase: Sequence[str]) -> Meaning | None:
    """The quantity that a phrase is about, as "the wind speed at the hub" is about a speed."""
    own = [word for word in takewhile(lambda word: word not in _MARKS, phrase) if word not in _ARTICLES]
    head = list(takewhile(lambda word: word not in _ENDS or word in _PER, own))
    longer = (_ending(own[:end]) for end in range(min(len(own), _MAX_WORDS), len(head), -1))
    whole = next((each for each in longer if each and not _ENDS.isdisjoint(each.name.split())), None)
    return None if not whole and not _PER.isdisjoint(own[len(head) :]) else whole or _ending(head[:_MAX_WORDS])


def meaning_of(statement: Statement) -> Meaning | None:
    """Of a statement that is a letter alone."""
    items, place = statement.sentence.items, statement.position
    before = list(takewhile(lambda item: isinstance(item, str) and item not in _MARKS, items[:place][::-1]))
    after = [str(each) for each in takewhile(lambda item: isinstance(item, str), items[place + 1 :])]
    points_ahead = bool(after) and (after[0] in _MEANS or after[0] == ":")
    is_after_letter = len(before) < place and isinstance(items[place - len(before) - 1], Statement) and len(before) < 3
    ahead = opening([word for word in after[points_ahead:] if word not in _MEANS])
    if points_ahead or not before:
        return ahead or (
            None if after[:1] == [":"] or not before else _ending(list(map(str, before[:_MAX_WORDS][::-1])))
        )
    # In "$m$ mass $v$ speed" the word before is the last letter's.
    return None if is_after_letter and ahead else _ending(list(map(str, before[:_MAX_WORDS][::-1]))) or ahead
