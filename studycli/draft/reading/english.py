"""Tests and edits of English phrases: whether one names something, leans on its place, or only links sentences."""

import re

from studycli.draft.reading.markup import CODE, DISPLAY, ELSEWHERE, INLINE, MATHS, OPEN, plain
from studycli.draft.reading.vocabulary import (
    ARTICLES,
    CLAUSE_SIGNS,
    CLAUSE_WORDS,
    OBJECTS,
    ODD_PLURALS,
    PREPOSITIONS,
    PROCEDURE_NOUNS,
    RESULT_NOUNS,
    SMALL_WORDS,
    VAGUE_WORDS,
)


def pattern(text: str) -> re.Pattern[str]:
    """Letter case is ignored, and a line break in the pattern only lays it out."""
    return re.compile(re.sub(r"\n\s*", "", text), re.IGNORECASE)


_OPENER = pattern(
    r"""(?:(?:and|but|so|then|thus|hence|therefore|now|next|first|second|third|finally|lastly|also|again|however|here
    |moreover|furthermore|similarly|likewise|consequently|conversely|correspondingly|formally|informally|intuitively
    |specifically|concretely|generally|typically|clearly|indeed|mathematically|essentially|basically|simply put
    |more (?:formally|generally|precisely|concretely|specifically)|(?:roughly|strictly|loosely) speaking|obviously
    |in (?:general|particular|short|brief|fact|summary|contrast|addition|other words)|by (?:contrast|definition)
    |as a result|on the (?:one|other) hand|in a nutshell|to (?:begin|sum up|be specific)(?=,)|precisely|crucially
    |notably|for our purposes|in (?:symbols|words|mathematics)|abstractly|(?:note|notice|recall|observe|remember) that
    |that is,|for further \w+,)(?![\w'-]),? ?)+"""
)
_POINTS_AWAY = pattern(
    rf"""{ELSEWHERE}|\b(?:aforementioned|(?<!bounded )(?<!from )(?:above|below)(?! (?:the|an?|by|zero|\d|{INLINE}))
    |previous(?:ly)?(?! (?:time|state|step|layer))|earlier|(?:as|like|from) before|so far
    |the (?:left|right)(?:.hand)? side(?! of)|in (?:square |round |curly )?(?:brackets|parentheses)
    |as (?:described|shown|stated)|our (?:example|case|problem)
    |(?:last|next|this) (?:lecture|class|time|week|section|chapter|article|book|course)
    |the (?:(?:\w+ )?(?:figure|picture)|table|diagram|slide|code|example|article|chapter|section)
    |(?:figure|fig\.|table|section|chapter|equation|eq\.|example|exercise|theorem|lemma|problem|step|slide) \(?\d+)\b
    |(?:^|(?<=[a-z] ))\((?:\d+(?:\.\d+)*|\*+|(?-i:[A-Z]))\)(?=[.,]|$| (?:and|into|in|to|we|is|gives)\b)
    |\(the (?:first|second|former|latter)\)|\b(?:to|in|from|solving) (?-i:[A-H])(?=[.,]| (?:is|must|and|sets)\b)"""
)
_POINTS_BACK = pattern(
    r"""\b(?:this|these|those(?! (?:that|which|who|whose|with|of|in|for)\b)|latter|former|again|here|such an?
    |(?:in|of|for|from|with|to|by) that(?! of)|be that \w+(?=\.))\b|\bsuch (?!that|as)
    |^(?:otherwise|the following is|it|its|they|their|them|he|she|his|her|that|both|each of
    |(?:all )?the (?:other|same|two|(?:first|second|last)(?! \w{4,} \w{4,} is))|another)\b"""
)
_HOUSEKEEPING = pattern(
    r"""\b(?:homework|hw ?\d|problem sets?|psets?|midterms?|(?<!an )exams?|quiz(?:zes)?|office hours?|deadlines?
    |(?:is|are) due(?! to)|due (?:on|by|date)|syllabus|graded|grading|recitations?|instructors?|lecturers?|attendance
    |teaching assistants?|e-?mail|room \d+|tomorrow|tonight|(?:next|last|this) week|(?:mon|tues|wednes|thurs|fri)day
    |\d(?::\d\d)? ?[ap]m|textbook|lecture notes|slides|scribe|enrol\w*|out of (?:the )?scope)\b"""
)
# Italics also stress a word, and these are no terms.
_STRESSED = pattern(
    r"""\w+(?:al|ous|ive|ct|nt|te|ful|ar|ed|gh)ly$|^(?:usually|typically|sometimes)\b
    |^(?:not|all|any|both|true|false|same|much|more|less|almost|never)\b"""
)
_PREPOSITION = re.compile(rf" (?:{'|'.join(sorted(PREPOSITIONS))}) ")
_WORD = re.compile(r"[^\W\d_]+(?:[-'’–][^\W_]+)*")
_PLURAL = re.compile(r"(?<![sui'’])(?<!ic)(?<!serie)(?<!specie)(?<!bia)s$")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stem(word: str) -> str:
    return _PLURAL.sub("", re.sub(r"(?<!ser)ies$", "y", re.sub(r"sses$", "ss", word)))


def root(word: str) -> str:
    """Enough of a word to match "converge" with "convergence"."""
    return re.sub(r"(?<=...)(?:ing|ed)$", "", stem(word))[:5]


def content(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in SMALL_WORDS}


def roots(text: str) -> set[str]:
    return {root(word) for word in words(text.replace("-", " ")) if word not in SMALL_WORDS}


def telling(text: str) -> set[str]:
    """The words that say what a phrase is about."""
    return {word for word in content(text) if word not in VAGUE_WORDS and len(word) > 1}


def is_vague(text: str) -> bool:
    """Whether it has neither a telling word nor one for an object such as "matrix"."""
    return not telling(text) and content(text).isdisjoint(OBJECTS)


def head(phrase: str) -> str:
    """A noun phrase up to its first preposition."""
    return plain(_PREPOSITION.split(phrase, maxsplit=1)[0])


def is_emphasised(phrase: str) -> bool:
    """Whether there is emphasis in its head."""
    return OPEN in _PREPOSITION.split(phrase, maxsplit=1)[0]


def is_noun_phrase(text: str, longest: int = 14) -> bool:
    found = words(text)
    if not 0 < len(found) <= longest or CLAUSE_WORDS.intersection(found) or "following" in found[:3]:
        return False
    if points_away(text) or (dangles(text) and not names_result(text)):
        return False
    is_whole = found[0] not in PREPOSITIONS | {"and", "or"} and plain(text).split()[-1].lower() not in SMALL_WORDS
    is_action = found[0].endswith("ing") and len(found) > 1 and found[1] in (ARTICLES | PREPOSITIONS) - {"of"}
    is_balanced = text.count("(") == text.count(")")
    return is_whole and is_balanced and not is_action and not re.search(rf"[,;:!?=]|{DISPLAY}|{CODE}", text)


def is_name(text: str, longest: int = 5) -> bool:
    """Whether it is a noun phrase that says what it is about."""
    return is_noun_phrase(text, longest) and bool(telling(text) or names_result(text))


def has_verb(text: str) -> bool:
    """Whether it has a finite verb, as far as we know verbs."""
    return not CLAUSE_SIGNS.isdisjoint(words(re.sub(r"\bto \w+", "", text)))


def is_term(text: str) -> bool:
    """Whether it is a name with no article, such as an author would define."""
    is_named = is_name(text) or (is_noun_phrase(text, 2) and len(content(text) & OBJECTS) == 2)
    return SMALL_WORDS.isdisjoint(words(text)[:1]) and is_named and not _STRESSED.search(plain(text))


def is_plural(phrase: str) -> bool:
    found = words(re.sub(r"\(.*?\)", "", head(phrase)))
    return bool(found) and bool(_PLURAL.search(found[-1]) or found[-1] in ODD_PLURALS or " and " in head(phrase))


def names_result(phrase: str) -> bool:
    """Whether it is like "Bayes' rule" or "the law of large numbers"."""
    is_specific = telling(re.sub(rf"(?i)\b(?:{RESULT_NOUNS})\b", "", phrase)) or content(head(phrase)) & OBJECTS
    # In "the change of variables formula" the preposition is within the name.
    ends = [head(phrase), *re.findall(r"^\w+ \w+ of (?!the |an? )\w+ \w+$", plain(phrase))]
    return bool(is_specific) and any(re.search(rf"\b(?:{RESULT_NOUNS})$", end, re.IGNORECASE) for end in ends)


def names_procedure(phrase: str) -> bool:
    return bool(re.search(rf"\b(?:{PROCEDURE_NOUNS})$", head(phrase), re.IGNORECASE))


def abbreviates(short: str, phrase: str) -> bool:
    """Whether a function's name is a word of a phrase, the start of one, or the initials of a run of them."""
    short, found = short.lower(), words(phrase.replace("-", " "))
    initials = "".join(word[0] for word in found if word not in SMALL_WORDS)
    return len(short) > 1 and (short in initials or any(word.startswith(short) for word in found if len(short) > 2))


def points_away(text: str) -> bool:
    """Whether it refers to another place in the lecture, such as a figure or a numbered equation."""
    return bool(_POINTS_AWAY.search(plain(text)))


def dangles(text: str) -> bool:
    """Whether it leans on anything outside itself, if only on the sentence before."""
    text = plain(text)

    def resolved(found: re.Match[str]) -> str:
        return found[1] if stem(found[1].lower()) in content(text[: found.start()]) else found[0]

    # "This group" is clear enough after "the group".
    return points_away(text) or bool(_POINTS_BACK.search(re.sub(r"\b(?:this|these|that|those) (\w+)", resolved, text)))


def is_housekeeping(text: str) -> bool:
    return bool(_HOUSEKEEPING.search(text)) and not re.search(MATHS, text)


def without_opener(text: str) -> str:
    """Without the words that only tie a sentence to the one before."""
    found = _OPENER.match(text)
    return text[found.end() :] if found else text


def capitalised(text: str) -> str:
    return re.sub(r"^([\ue010\"“]?)([a-z])(?![A-Z])", lambda found: found[1] + found[2].upper(), text)


def uncapitalised(text: str) -> str:
    return re.sub(r"^(?:The|An?|Two|Three|Four)\b", lambda article: article[0].lower(), text)


def indefinite(noun: str) -> str:
    return f"{'an' if re.match('(?!uni|eu)[aeiou]', noun) else 'a'} {noun}"


def joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def closed(text: str) -> str:
    """As a sentence of its own."""
    text = capitalised(text.strip(" ,;:"))
    return text if re.search(r"[.!?]\W?$", text) else text + "."
