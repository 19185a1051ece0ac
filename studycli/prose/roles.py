"""What its sentence makes of a statement: given, supposed, sought, recalled, concluded or plain, and perhaps denied."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from studycli.prose.cues import pattern, phrases, words
from studycli.prose.sentences import Sentence, Statement, wording


class Role(Enum):
    PLAIN = auto()
    # Taken as true for what follows: "let", "where".
    GIVEN = auto()
    # Supposed for the moment: "if", "when".
    SUPPOSED = auto()
    # To be solved or met: "solve", "subject to".
    SOUGHT = auto()
    # Known from elsewhere: "since".
    RECALLED = auto()
    # Said to follow: "so", "we get".
    CONCLUDED = auto()

    @property
    def is_assumed(self) -> bool:
        """Whether other statements may lean on it."""
        return self not in (Role.PLAIN, Role.CONCLUDED)

    @property
    def is_condition(self) -> bool:
        return self in (Role.GIVEN, Role.SUPPOSED, Role.SOUGHT)


class Cue(NamedTuple):
    role: Role
    # Whether it holds to the end of its sentence or the next cue. Otherwise it ends with its clause.
    lasts: bool
    pattern: re.Pattern[str]


_CUES = [
    Cue(Role.SOUGHT, True, phrases("sought")),
    Cue(Role.SUPPOSED, True, phrases("supposed")),
    Cue(Role.SUPPOSED, False, phrases("supposed_briefly")),
    Cue(Role.GIVEN, True, phrases("given")),
    Cue(Role.GIVEN, False, phrases("given_briefly")),
    Cue(Role.RECALLED, False, phrases("recalled_briefly")),
    Cue(Role.CONCLUDED, True, phrases("concluded")),
]
_CONDITIONS_FOLLOW, _QUALIFIED = phrases("conditions_follow"), pattern("qualified")
_MISTAKE, _DENIAL, _IDENTITY = phrases("mistake"), phrases("denial"), phrases("identity")
_FOR, _EVERY, _FOR_EVERY, _SOME_ONLY = words("for"), words("every"), pattern("for_every"), phrases("some_only")
_ASKS_FOR_VALUE, _VERBAL_REASON = pattern("asks_for_value"), pattern("reason_in_words")
_LIST_GOES_ON, _CONSTRAINED = pattern("list_goes_on"), phrases("problem_changed")
_WHERE, _NEVER_A_UNIT = words("where"), words("never_a_unit")
_ASKS_FOR_CONDITION, MATRICES = phrases("asks_for_condition"), phrases("matrices")
_CUE = re.compile("|".join(f"({cue.pattern.pattern})" for cue in _CUES))


@lru_cache(maxsize=64)
def _roles(sentence: Sentence) -> dict[int, Role]:
    """The role of each statement, by its position in the sentence."""
    text = sentence.text
    cues = {found.start(): _CUES[(found.lastindex or 1) - 1] for found in _CUE.finditer(text)}
    role, lasts, has_subject = Role.PLAIN, True, False
    if sentence.lead and _CONDITIONS_FOLLOW.search(sentence.lead.text):
        role = Role.SOUGHT
    roles, offset = {}, 0
    for position, item in enumerate(sentence.items):
        if offset in cues and (cues[offset].lasts or not (role.is_condition and lasts)):
            role, lasts, has_subject = cues[offset].role, cues[offset].lasts, False
        if isinstance(item, Statement):
            roles[position], has_subject = role, True
        elif item in (",", ":") and not lasts and not _LIST_GOES_ON.match(text, offset):
            role, lasts = Role.CONCLUDED if has_subject else Role.PLAIN, True
        offset += 2 if isinstance(item, Statement) else len(item) + 1
    return roles


@lru_cache(maxsize=512)
def role_of(statement: Statement) -> Role:
    role = _roles(statement.sentence)[statement.position]
    rest = wording(statement.sentence.items[statement.position + 1 :])
    return Role.SOUGHT if _QUALIFIED.match(rest) else role


def is_called_condition(statement: Statement) -> bool:
    """Whether it is a condition by more than a word of its card's front, such as "find"."""
    card, items = statement.card, statement.sentence.items
    if not card or _CONDITIONS_FOLLOW.search(card.front.lower()) or _ASKS_FOR_CONDITION.search(card.front.lower()):
        return True
    return not card.back.lstrip().startswith(("$", "\\(", "\\[")) or any(
        str(each).isalpha() for each in items[statement.position + 1 :]
    )


def is_denied(statement: Statement) -> bool:
    """Whether the text asks about the formula, or offers it as something false."""
    sentence = statement.sentence
    own = [each.text for each in (sentence, sentence.lead) if each]
    around = [statement.card.front.lower()] if statement.card else []
    for other in filter(None, (sentence.previous, sentence.following)):
        around += [other.text] * (other.card is statement.card)
    return any(map(_DENIAL.search, own)) or any(map(_MISTAKE.search, own + around))


def asks_for_value(statement: Statement) -> bool:
    is_open = statement.signs == "=" and not statement.chain.sides[1]
    return is_open or (not statement.signs and _ASKS_FOR_VALUE.search(statement.sentence.text) is not None)


def quantified(statement: Statement) -> Iterator[Statement]:
    """The statements that follow "for all" in the same sentence."""
    items = statement.sentence.items
    for position, item in enumerate(items[:-1]):
        if item in _FOR and items[position + 1] in _EVERY:
            low, high = sorted((position, statement.position))
            if any(isinstance(other, Statement) and "=" in other.signs for other in items[low + 1 : high]):
                continue  # It belongs to another equation.
            is_within = statement.position > position and not {",", ":"} & set(items[position : statement.position])
            if is_within and role_of(statement) is not Role.CONCLUDED:
                continue  # It says which values are meant.
            phrase = takewhile(lambda word: word != ":" and word is not statement, items[position + 2 : position + 8])
            yield from (other for other in phrase if isinstance(other, Statement))


def sets_no_scene(statement: Statement) -> bool:
    """Whether it is unqualified, or has only a "where" that explains its symbols."""
    start = [item for item in statement.sentence.items[:4] if item != ","][:3]
    is_explained = len(start) == 3 and start[1] in _WHERE and all(isinstance(item, Statement) for item in start[::2])
    return is_explained or is_unqualified(statement)


def is_for_every_index(statement: Statement) -> bool:
    """Whether it is said "for all n", with no words that pick out some of them."""
    return bool(_FOR_EVERY.search(statement.sentence.text)) and not _SOME_ONLY.search(statement.sentence.text)


def calls_it_identity(statement: Statement) -> bool:
    question = statement.card.front.lower() if statement.card else ""
    return bool(_IDENTITY.search(statement.sentence.text) or _IDENTITY.search(question))


def gives_reason_in_words(statement: Statement) -> bool:
    """Whether it follows "the masses are equal, so" or the like, with no formula to go on."""
    before = statement.sentence.items[: statement.position]
    return all(isinstance(item, str) for item in before) and bool(_VERBAL_REASON.search(" ".join(map(str, before))))


def is_unqualified(statement: Statement) -> bool:
    """Whether no words set a scene for it, as "on the unit sphere" would."""
    has_words = any(isinstance(item, str) and item.isalpha() for item in statement.sentence.items)
    return not has_words or role_of(statement) is Role.CONCLUDED


def may_name_unit(statement: Statement) -> bool:
    following = next(iter(statement.sentence.items[statement.position + 1 :]), None)
    return isinstance(following, str) and following not in _NEVER_A_UNIT


def changes_the_problem(statement: Statement) -> bool:
    """Whether a step says that it applies a constraint, or otherwise alters an objective."""
    stands_alone = not any(isinstance(item, str) for item in statement.sentence.items[: statement.position])
    return any(_CONSTRAINED.search(each.text) for each in statement.sentence.with_earlier(int(stands_alone)))
