"""What the words around a formula say it is. Most cues are English; structure does the rest in any language."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from studycli.check.passages import Mention, Sentence, wording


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


def _any_of(phrases: str) -> re.Pattern[str]:
    """Whole phrases, parted by commas. A `*` stands for the rest of a word, and a `$` for a formula."""
    patterns = (phrase.strip().replace("*", r"\w*").replace("$", r"\$") for phrase in phrases.split(","))
    return re.compile(rf"(?<![\w'’-])(?:{'|'.join(patterns)})(?![\w'’-])")


class Cue(NamedTuple):
    role: Role
    # Whether it holds to the end of its sentence or the next cue. Otherwise it ends with its clause.
    lasts: bool
    pattern: re.Pattern[str]


_SEEKING = """
    solv(?:e|es|ing)(?! for $ (?:gives|yields)), solutions? (?:to|of), subject to, s[.]t[.], such that, so that,
    for which, constraints?, satisf*, equations?, roots? of, zeros? of, must, requires?, conditions?, needs?,
    wants?, find, iff, only if, only when, exactly when, equat(?:e|ing), intersect*, there exists?, for some,
    check, whether, curve,
    lös*, gleichung*, résou*, équations?, resuel*, resolv*, ecuaci*, equaç*, risolv*, equazion*, реш*, уравнени*,
    *(?:方程|求解|방정식)*"""
_CONCLUDING = """
    then, so, hence, thus, therefore, gives?, giving, yields?, yielding, becomes?, implies, follows, reduces to,
    we (?:* )?(?:have|get|obtain|find|see), rewrit(?:e|ten), simplif*, expand*"""
_CUES = [
    Cue(Role.SOUGHT, True, _any_of(_SEEKING)),
    Cue(Role.SUPPOSED, True, _any_of("suppose, supposing, assume, assuming, provided, imagine")),
    Cue(Role.SUPPOSED, False, _any_of("if, when, whenever, unless, until, in case, either")),
    Cue(Role.GIVEN, True, _any_of("let, letting, define[sd]?, defining, put, take, set(?:ting)?, where, consider")),
    Cue(Role.GIVEN, False, _any_of("with, given(?! by), for")),
    Cue(Role.RECALLED, False, _any_of("since, because")),
    Cue(Role.CONCLUDED, True, _any_of(_CONCLUDING)),
]
_CUE = re.compile("|".join(f"({cue.pattern.pattern})" for cue in _CUES))
_CONDITIONS_FOLLOW = _any_of("if, iff, solve, conditions?, constraints?, subject to, such that, satisf*, axioms?")
_QUALIFIED = re.compile(r"(?:, )?(?:\w+ )?(?:iff|if and only if|only|exactly when|has|for some|is solved)\b")
# These cast doubt on a formula from the next sentence, or from a card's question.
_MISTAKE = _any_of("""
    mistake*, wrong*, incorrect*, false*, fallac*, erroneous*, contradict*, flaw*, misconception*, not quite,
    (?:common|the) errors?""")
_DENIAL = _any_of("""
    [?], tempt*, absurd, nonsense, paradox*, impossible, disprove, invalid, fails?, never, naive*, pitfall, cannot,
    *n['’]t, no solutions?, dream, bogus, fake, guess*, claims? that, thinks?, would, beware,
    not (?:true|hold|the case|equal|have|write|mean|imply|follow|valid|say|always|generally|in general)""")
_MODULAR = _any_of("mod, modulo, modular, finite fields?, galois, gf, characteristic (?:[2357]|two|$), clock")
_OTHER_ARITHMETIC = _any_of("""
    binary, in base[ -](?:[2-9]|16|two|$), hexadecimal, octal, boolean, xor, floating[ -]point, floats?,
    (?:double|single|half|machine) precision, integer division, tropical, semiring,
    quaternions?, ordinals?, regulari[sz]ation of, ramanujan, p-adic, legendre symbol, jacobi symbol,
    permutations? compos*, cycle notation, quadratic residues?, summation convention""")
_CONSTRAINED = _any_of("constraints?, substitut*, plug*, drop*, ignor*, omit*, add(?:s|ing)?, instead")
_LEFT_OUT = _any_of("""
    (?:up to|ignor*|dropp*|omit*|neglect*) (?:[^ ]+ )?(?:[^ ]+ )?(?:[^ ]+ )?(?:constant|term|factor|sign|scal)*,
    to (?:first|second|leading) order""")
_DATA_RESTRICTED = _any_of("(?:sums?|adds? up) to, cente?red, normali[sz]ed, standardi[sz]ed, zero[ -]mean, one-hot")
_IDENTITY = _any_of("identit(?:y|ies)(?! matri), rules?, expand*, simplif*, factori[sz]*, always")
_ASKS_FOR_VALUE = re.compile(
    r"(?:what is|what's|evaluate|compute|calculate|simplify|expand|factor(?:i[sz]e)?) \$(?: \?)?$"
)
_VERBAL_REASON = re.compile(r"(?:\w+ ){3}(?:, )?(?:so|hence|thus|therefore)\b|\b(?:since|because) (?:\w+ ){3}")
_SYMBOLS_RESTRICTED = _any_of("""
    (?:are|be|being) (?:all )?(?:equal|identical|the same), unit (?:circle|sphere), golden (?:ratio|mean), operators,
    commutators?, commute, not divisible, not divide, co-?prime, relatively prime,
    (?:for|with|sufficiently) (?:large|small), inducti(?:ve|on) (?:hypothesis|assumption)""")
_FOR_EVERY = re.compile(r"\bfor (?:all|each|every) \$(?:$| [,:])")
_SPECIAL_CASE = _any_of(
    "if, when, whenever, unless, suppos*, assum*, without, happens?, case, limit, example, instead, as $"
)
_SOME_ONLY = _any_of("if, when, whenever, unless, either, or, where, with")
_MATRICES = _any_of("matri[xc]*")
_NONCOMMUTING = _any_of("""
    in (?:an?|any|every) (?:(?!abelian|commutative|cyclic)[^ ]+ )?(?:group|ring|monoid), non-?(?:abelian|commut*),
    operators, commutators?, quaternions?""")
_STOCHASTIC = _any_of("it[oôō](?:['’]s)?, brownian, wiener, stochastic (?:calculus|differential|integral)*")
_CONVOLUTION = _any_of("convol*")
_COMMON_DIVISOR = _any_of("euclid(?:['’]s|ean) algorithm, gcd, hcf, common (?:divisor|factor)s?")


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
        if isinstance(item, Mention):
            roles[position], has_subject = role, True
        elif item in (",", ":") and not lasts and not re.match(r", (?:\$ , )*(?:\$ )?and ", text[offset:]):
            role, lasts = Role.CONCLUDED if has_subject else Role.PLAIN, True
        offset += 2 if isinstance(item, Mention) else len(item) + 1
    return roles


@lru_cache(maxsize=512)
def role_of(mention: Mention) -> Role:
    role = _roles(mention.sentence)[mention.position]
    rest = wording(mention.sentence.items[mention.position + 1 :])
    # "... = 0 has two solutions", "... holds only if x = 0".
    return Role.SOUGHT if _QUALIFIED.match(rest) else role


def is_denied(mention: Mention) -> bool:
    """Whether the text asks about the formula, or offers it as something false."""
    sentence = mention.sentence
    own = [each.text for each in (sentence, sentence.lead) if each]
    around = [mention.card.front.lower()] if mention.card else []
    for other in filter(None, (sentence.previous, sentence.following)):
        around += [other.text] * (other.card is mention.card)
    return any(map(_DENIAL.search, own)) or any(map(_MISTAKE.search, own + around))


def asks_for_value(mention: Mention) -> bool:
    is_open = mention.signs == "=" and not mention.statement.sides[1]
    return is_open or (not mention.signs and _ASKS_FOR_VALUE.search(mention.sentence.text) is not None)


def quantified(mention: Mention) -> Iterator[Mention]:
    """The statements that follow "for all" in the same sentence."""
    items = mention.sentence.items
    for position, item in enumerate(items[:-1]):
        if item == "for" and items[position + 1] in ("all", "any", "every"):
            low, high = sorted((position, mention.position))
            if any(isinstance(other, Mention) and "=" in other.signs for other in items[low + 1 : high]):
                continue  # It belongs to another equation.
            is_within = mention.position > position and not {",", ":"} & set(items[position : mention.position])
            if is_within and role_of(mention) is not Role.CONCLUDED:
                continue  # It says which values are meant.
            phrase = takewhile(lambda word: word != ":" and word is not mention, items[position + 2 : position + 8])
            yield from (other for other in phrase if isinstance(other, Mention))


def sets_no_scene(mention: Mention) -> bool:
    """As `is_unqualified`, but a "where" that explains its symbols may follow."""
    return is_unqualified(mention) or mention.sentence.text.startswith(("$ where $", "$ , where $"))


def supposes(sentence: Sentence) -> bool:
    return bool(_SPECIAL_CASE.search(sentence.text))


def is_for_every_index(mention: Mention) -> bool:
    """Whether it is said "for all n", with no words that pick out some of them."""
    return bool(_FOR_EVERY.search(mention.sentence.text)) and not _SOME_ONLY.search(mention.sentence.text)


def calls_it_identity(mention: Mention) -> bool:
    question = mention.card.front.lower() if mention.card else ""
    return bool(_IDENTITY.search(mention.sentence.text) or _IDENTITY.search(question))


def gives_reason_in_words(mention: Mention) -> bool:
    """As in "the masses are equal, so ..." or "since they are equal, ...", with no formula to go on."""
    before = mention.sentence.items[: mention.position]
    return all(isinstance(item, str) for item in before) and bool(_VERBAL_REASON.search(" ".join(map(str, before))))


def is_unqualified(mention: Mention) -> bool:
    """Whether no words set a scene for it, as "on the unit sphere" would."""
    has_words = any(isinstance(item, str) and item.isalpha() for item in mention.sentence.items)
    return not has_words or role_of(mention) is Role.CONCLUDED


def may_name_unit(mention: Mention) -> bool:
    following = next(iter(mention.sentence.items[mention.position + 1 :]), None)
    return isinstance(following, str) and following not in (",", ":", "and", "so", "which")


def is_modular(words: str) -> bool:
    return bool(_MODULAR.search(words))


def uses_other_arithmetic(words: str) -> bool:
    return bool(_OTHER_ARITHMETIC.search(words))


def leaves_something_out(sentence: Sentence) -> bool:
    """Whether it says that constants or small terms are dropped."""
    return bool(_LEFT_OUT.search(sentence.text))


def restricts_symbols(sentence: Sentence) -> bool:
    return bool(_SYMBOLS_RESTRICTED.search(sentence.text))


def restricts_data(sentence: Sentence) -> bool:
    return bool(_DATA_RESTRICTED.search(sentence.text))


def changes_the_problem(mention: Mention) -> bool:
    """Whether a step says that it applies a constraint, or otherwise alters an objective."""
    stands_alone = not any(isinstance(item, str) for item in mention.sentence.items[: mention.position])
    return any(_CONSTRAINED.search(each.text) for each in mention.sentence.with_earlier(int(stands_alone)))


def speaks_of_matrices(sentence: Sentence) -> bool:
    return bool(_MATRICES.search(sentence.text))


def names_noncommuting(words: str) -> bool:
    return bool(_NONCOMMUTING.search(words))


def names_stochastic_calculus(words: str) -> bool:
    return bool(_STOCHASTIC.search(words))


def names_convolution(words: str) -> bool:
    return bool(_CONVOLUTION.search(words))


def names_common_divisor(words: str) -> bool:
    return bool(_COMMON_DIVISOR.search(words))
