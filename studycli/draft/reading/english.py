"""English noun phrases, and the questions that are made of them. Notes in other languages are asked in their own words.

There is no parser. A noun phrase is a run of words with no verb or pronoun, which is sure enough when a pattern says
what must stand at both of its ends.
"""

import re

from studycli.draft.reading.cues import capitalised, dangles, has, pattern, telling, words
from studycli.draft.reading.markup import CODE, DISPLAY, INLINE, OPEN, TERM, plain

_WORD = rf"(?:(?:{INLINE}-)?(?:{TERM}[\w-]*|(?!(?:<<article>>|<<preposition>>|<<clause>>)(?!-))[^\W\d_][\w'’–/-]*))"
NOUN = rf"{_WORD}(?: {_WORD}){{0,4}}"
ADVERB = r"(?: (?:then|now|thus|therefore|just|also|often|sometimes|always|\w{3,}ly))*"
CALLED = r"(?:called|known as|termed|referred to as|named)"
_PLURAL = re.compile(r"(?:(?<![sui'’])(?<!ic)(?<!serie)(?<!specie)(?<!bia)s|criteria|m[ai][xn]ima|formulae)$")


def head(phrase: str) -> str:
    """A noun phrase up to its first preposition."""
    return pattern(" (?!and |or )<<preposition>> ").split(plain(phrase), maxsplit=1)[0]


def names_result(phrase: str) -> bool:
    """Whether it is like "Bayes' rule" or "the law of large numbers"."""
    is_specific = any(not has("result", word) for word in telling(phrase))
    return is_specific and bool(pattern("<<result>>$").search(head(phrase)))


def is_name(text: str, longest: int = 6) -> bool:
    """Whether it is a noun phrase that says what it is about."""
    text = plain(text).strip()
    if not 0 < len(words(text)) <= longest or has("clause", text) or dangles(text) or not telling(text):
        return False
    is_cut = pattern(
        r"^<<preposition>> |^\w+ing (?!of )(?:<<article>>|<<preposition>>)|(?:<<article>>|<<preposition>>)$"
    )
    is_balanced = text.count("(") == text.count(")")
    return is_balanced and not (is_cut.search(text) or re.search(rf"[,;:!?=]|{DISPLAY}|{CODE}|following", text))


def is_plural(phrase: str) -> bool:
    found = words(re.sub(r"\(.*?\)", "", head(phrase)))
    return bool(found) and bool(_PLURAL.search(found[-1]) or " and " in head(phrase))


def uncapitalised(text: str) -> str:
    return re.sub(rf"^({OPEN}?)(The|An?|Two)\b", lambda found: found[1] + found[2].lower(), text)


def with_article(name: str) -> str:
    """A title or a label, as it would stand within a sentence."""
    name = pattern("^(?:our|its|their) |^the (?=\\w+['’]s )").sub("", plain(name).replace('"', "").strip(" .:"))
    is_whole = pattern(r"(?:an?|the) |(?:de |v[ao]n )?\S+['’]s?(?: |$)").match(name)
    return uncapitalised(name) if is_whole else f"the {name}"


def ask(name: str, setting: str = "") -> str:
    """The question for a name, after any clause that says when it applies."""
    return _after(setting, f"what {'are' if is_plural(name) else 'is'} {uncapitalised(plain(name))}?")


def state(name: str, setting: str = "") -> str:
    return _after(setting, f"state {with_article(name)}.")


def _after(setting: str, question: str) -> str:
    return capitalised(f"{setting.strip(' ,')}, {question}" if setting else question)
