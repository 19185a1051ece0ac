"""Pieces of pattern for English phrases, and the cutting of a sentence into clauses.

There is no parser. A noun phrase is a run of words that are neither small words nor common verbs, which is sure
enough when a pattern says what must stand at both of its ends.
"""

import re
from collections.abc import Iterable, Iterator

from studycli.draft.reading import english, vocabulary
from studycli.draft.reading.markup import CLOSE, INLINE, OPEN, TERM


def _either(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


_STOP = rf"(?!{_either(vocabulary.SMALL_WORDS | vocabulary.VERBS)}(?![\w'’–-]))"
_WORD = rf"(?:(?:{INLINE}-)?(?:{TERM}[\w-]*|{_STOP}[^\W\d_][\w'’–/-]*)|{INLINE}(?= {_STOP}[^\W\d_]|\ {OPEN}))"
NOUN = rf"{_WORD}(?: {_WORD}){{0,4}}"
_ARTICLE = rf"(?:{_either(vocabulary.ARTICLES)} )"
ADVERB = r"(?: (?:then|now|thus|therefore|just|also|often|sometimes|always|\w{3,}ly))*"
CALLED = r"(?:called|known as|termed|referred to as|named|goes by the name of)"
# Another name or a symbol, straight after a term.
ALIAS = rf"""(?: {INLINE})?(?: \([^()]*\))?
    (?:,? (?:or|also {CALLED}) (?:simply )?{_ARTICLE}?{NOUN},?
    |, (?:written|denoted)(?: by| as)? {INLINE},)?(?: {INLINE})?"""

_JOINT = english.pattern(
    rf"""(?:, (?:and|but|while|whereas|so|yet)|;(?: (?:and|but|however,))?| ?(?<!\w)(?:while|whereas))[ ]
    (?=(?:(?:an?|the|it|its|we|you|they|this|there|if|when|so|that|then|in|for)\b|{OPEN}))"""
)


def clauses(text: str) -> Iterator[str]:
    """The main clauses of a sentence. A joint within brackets or emphasis is none."""
    start = 0
    for joint in _JOINT.finditer(text):
        before = text[start : joint.start()]
        is_inside = before.count("(") > before.count(")") or before.count(OPEN) > before.count(CLOSE)
        # "A, B, and the C" is a list, and an "if" or a colon governs all that follows it.
        is_governed = re.search(r"(?i)\b(?:if|iff|when|where|such that)\b|:", before) and "and" in joint[0]
        is_list = "and" in joint[0] and not english.has_verb(text[joint.end() :])
        if not (is_inside or is_governed or is_list):
            yield before
            start = joint.end()
    yield english.without_opener(text[start:])
    # A colon may only announce a clause.
    before, _, after = text[start:].partition(": ")
    if english.has_verb(before) and english.has_verb(after) and not re.search(r"(?i)\b(?:if|when|example)\b", before):
        yield after
