"""What the words around a formula say it is. Most cues are English; structure does the rest in any language."""

import re
from enum import Enum, auto
from functools import lru_cache

from studycli.check.passages import Mention, Sentence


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
    def is_condition(self) -> bool:
        return self in (Role.GIVEN, Role.SUPPOSED, Role.SOUGHT)


def _any_of(phrases: str) -> str:
    return r"(?<![\w'’-])(?:" + "|".join(phrase.strip() for phrase in phrases.split(",")) + r")(?![\w'’-])"


# A cue that `lasts` holds to the end of its sentence or the next cue. The others end with their clause.
_CUES = [
    (Role.SOUGHT, True, """solv(?:e|es|ing)(?! for \\$ (?:gives|yields)), solutions? (?:to|of), subject to, s\\.t\\.,
        such that, so that, for which, constraints?, satisf\\w+, equations?, roots? of, zeros? of, must, requires?,
        conditions?, needs?, wants?, find, iff, only if, only when, exactly when, equat(?:e|ing), intersect\\w*,
        there exists?, for some, check, whether, curve, lös\\w+, gleichung\\w*, résou\\w+, équations?, resuel\\w+,
        resolv\\w+, ecuaci\\w+, equaç\\w+, risolv\\w+, equazion\\w+, реш\\w+, уравнени\\w+, \\w*(?:方程|求解|방정식)\\w*"""),
    (Role.SUPPOSED, True, "suppose, supposing, assume, assuming, provided, imagine"),
    (Role.SUPPOSED, False, "if, when, whenever, unless, until, in case, either"),
    (Role.GIVEN, True, "let, letting, define[sd]?, defining, put, take, set, setting, where, consider, denote[sd]?"),
    (Role.GIVEN, False, "with, given(?! by), for"),
    (Role.RECALLED, False, "since, because"),
    (Role.CONCLUDED, True, """then, so, hence, thus, therefore, gives?, giving, yields?, yielding, becomes?, implies,
        we (?:\\w+ )?(?:have|get|obtain|find|see), follows, rewrit(?:e|ten), simplif\\w+, expand\\w*, reduces to"""),
]  # fmt: skip
_CUE = re.compile("|".join(f"({_any_of(phrases)})" for _, _, phrases in _CUES))
_DENIAL = re.compile(
    r"\?|"
    + _any_of("""mistakes?, mistaken\\w*, wrong\\w*, incorrect\\w*, false\\w*, fallac\\w+, erroneous\\w*, tempt\\w+,
        misconceptions?, common errors?, (?:spot|find) the error, contradict\\w+, absurd, nonsense, paradox\\w*,
        impossible, disprove, invalid, fails?, never, naive\\w*, pitfall, cannot, can['’]t, \\w+n['’]t,
        not (?:true|hold|the case|equal|have|write|mean|imply|follow|valid|say|always|generally|in general),
        no solutions?, dream, flaw\\w*, bogus, fake, guess\\w*, claims? that, thinks?, would, beware""")
)
_OTHER_ARITHMETIC = re.compile(
    _any_of("""mod, modulo, modular, binary, in base[ -](?:[2-9]|16|two|\\$), hexadecimal, octal, boolean, xor, finite fields?,
        galois, gf, characteristic (?:2|two|\\$), floating[ -]point, (?:double|single|half|machine) precision, floats?, integer division, tropical, clock, semiring,
        quaternions?, ordinals?, regulari[sz]ation of, ramanujan, p-adic""")
)
_CONSTRAINED = re.compile(
    _any_of("constraints?, substitut\\w+, plug\\w*, drop\\w*, ignor\\w+, omit\\w*, add(?:s|ing)?, instead")
)
_UP_TO = re.compile(
    _any_of("up to, ignor\\w+, dropp\\w+, omit\\w*, neglect\\w*") + r"(?: \S+){0,3} (?:constant|term|factor|sign|scal)"
    r"|to (?:first|second|leading) order"
)
_DATA_RESTRICTED = re.compile(
    _any_of("(?:sums?|adds? up) to, cent(?:e?red), normali[sz]ed, standardi[sz]ed, zero[ -]mean, one-hot")
)
_CONDITIONS_FOLLOW = re.compile(
    _any_of("if, iff, solve, conditions?, constraints?, subject to, such that, satisf\\w+, axioms?")
)
_MATRICES = re.compile(r"\bmatri[xc]")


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
        if offset in cues and (cues[offset][1] or not (role.is_condition and lasts)):
            role, lasts, has_subject = *cues[offset][:2], False
        if isinstance(item, Mention):
            roles[position], has_subject = role, True
        elif item in (",", ":") and not lasts and not re.match(r", (?:\$ , )*(?:\$ )?and ", text[offset:]):
            role, lasts = Role.CONCLUDED if has_subject else Role.PLAIN, True
        offset += 2 if isinstance(item, Mention) else len(item) + 1
    return roles


def role_of(mention: Mention) -> Role:
    role = _roles(mention.sentence)[mention.position]
    rest = " ".join(item if isinstance(item, str) else "$" for item in mention.sentence.items[mention.position + 1 :])
    # "... = 0 has two solutions", "... holds only if x = 0".
    is_qualified = re.match(r"(?:, )?(?:\w+ )?(?:iff|if and only if|only|exactly when|has|for some|is solved)\b", rest)
    return Role.SOUGHT if is_qualified else role


def _nearby(mention: Mention) -> list[Sentence]:
    sentence = mention.sentence
    return [sentence, *filter(None, [sentence.lead])]


def is_denied(mention: Mention, following: Sentence | None) -> bool:
    """Whether the text asks about the formula, or offers it as something false."""
    if any(_DENIAL.search(sentence.text) for sentence in _nearby(mention)):
        return True
    neighbours = [sentence.text.replace("?", "") for sentence in (mention.sentence.previous, following) if sentence]
    if mention.card:
        neighbours.append(mention.card.front.lower().replace("?", ""))
    return any(
        re.search(r"mistake|wrong|incorrect|false|fallac|contradict|flaw|not quite|the error|misconcep", text)
        for text in neighbours
    )


def uses_other_arithmetic(sentence: Sentence) -> bool:
    return bool(_OTHER_ARITHMETIC.search(sentence.text))


def leaves_something_out(sentence: Sentence) -> bool:
    """Whether it says that constants or small terms are dropped. An antiderivative's constant is allowed for."""
    return bool(_UP_TO.search(sentence.text))


def restricts_data(sentence: Sentence) -> bool:
    return bool(_DATA_RESTRICTED.search(sentence.text))


def changes_the_problem(mention: Mention) -> bool:
    """Whether a step says that it applies a constraint, or otherwise alters an objective."""
    previous = mention.sentence.previous
    stands_alone = previous and not any(isinstance(item, str) for item in mention.sentence.items[: mention.position])
    return any(
        _CONSTRAINED.search(s.text) for s in (mention.sentence, *([previous] if previous and stands_alone else []))
    )


def speaks_of_matrices(sentence: Sentence) -> bool:
    return bool(_MATRICES.search(sentence.text))
