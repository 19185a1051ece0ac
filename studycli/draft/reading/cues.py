"""The table of words in `cues.toml`, and the tests of a piece of text that need no more than it."""

import re
import tomllib
from functools import cache
from pathlib import Path

from studycli.draft.reading.markup import ELSEWHERE, MATHS, OPEN, plain

# A letter of a script that parts its words with spaces.
_SPACED = "[a-zA-ZÀ-ɏЀ-ӿ]"
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+(?:[-'’–][^\W_]+)*")
_EQUATION_NUMBER = re.compile(r"(?<![^\s,])\((?:[A-Z]{0,3}\.?\d+(?:\.\d+)*[a-z]?|\*+|[A-Za-z]\\?)\)")
_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _laid_out(text: str) -> str:
    return re.sub(r"\n\s*", "", text)


def cue(name: str) -> str:
    """A pattern for the words of an entry, in any language."""
    either = _laid_out("|".join(_TABLE[name].values()))
    return f"(?:(?:(?<!{_SPACED})|(?!{_SPACED}))(?:{either})(?:(?!{_SPACED})|(?<!{_SPACED})))"


@cache
def pattern(text: str) -> re.Pattern[str]:
    """`<<name>>` stands for an entry. Letter case is ignored, and a line break only lays the pattern out."""
    return re.compile(re.sub(r"<<(\w+)>>", lambda name: cue(name[1]), _laid_out(text)), re.IGNORECASE)


def has(name: str, text: str) -> bool:
    return bool(pattern(f"<<{name}>>").search(plain(text)))


def opens_with(name: str, text: str) -> bool:
    return bool(pattern(f"<<{name}>>").match(plain(text).lstrip(" ,.(，。")))


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content(text: str) -> set[str]:
    """Its words in the singular, without those that only hold a sentence together."""
    small = pattern("<<article>>|<<preposition>>|<<clause>>")
    return {re.sub(r"(?<=..[^sui'’])s$", "", word) for word in words(text) if word[1:] and not small.fullmatch(word)}


def telling(text: str) -> set[str]:
    """The words that say what a phrase is about."""
    return {word for word in content(text) if not pattern("<<vague>>").fullmatch(word)}


def points_away(text: str) -> bool:
    """Whether it refers to another place in the lecture, such as a figure or a numbered equation."""
    return ELSEWHERE in text or has("points_away", text) or bool(_EQUATION_NUMBER.search(plain(text)))


def dangles(text: str) -> bool:
    """Whether it leans on anything outside itself, if only on the sentence before."""
    text = plain(text).strip()

    def resolved(found: re.Match[str]) -> str:
        return found[1] if content(found[1]) & content(text[: found.start()]) else found[0]

    # "This group" is clear enough after "the group".
    return points_away(text) or has("points_back", re.sub(r"\b(?:this|these|that|those) (\w+)", resolved, text))


def is_housekeeping(text: str) -> bool:
    return has("housekeeping", text) and not re.search(MATHS, text)


def without_opener(text: str) -> str:
    """Without the words that only tie a sentence to the one before."""
    return pattern(r"^(?:<<opener>>(?![-'])[,，]? ?)+").sub("", text.lstrip(" ,.;，。"))


def capitalised(text: str) -> str:
    return re.sub(rf"^([{OPEN}\"“]?)([a-zà-ÿа-я])(?![A-Z])", lambda found: found[1] + found[2].upper(), text)


def closed(text: str) -> str:
    """As a sentence of its own."""
    text = capitalised(text.strip(" ,;:，"))
    return text if re.search(r"[.!?。]\W?$", text) else text + "."
