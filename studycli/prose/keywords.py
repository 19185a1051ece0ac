"""The words of a text that say what it is about, in a form that plurals, accents and spellings do not change."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from studycli.prose.cues import UNSPACED, pattern, words

_NOISE = re.compile(r"\]\([^()\s]*\)|</?[a-zA-Z][^<>]*>|&\w+;|['’]s\b|\b(?:[ldcn]|dell|all|nell|qu)['’]|https?://\S+")
_WORD = re.compile(rf"{UNSPACED}|[^\W_]+")
_SPELLINGS = (
    ("ph", "f"),
    ("th", "t"),
    ("ae", "a"),
    ("oe", "o"),
    ("ue", "u"),
    ("our", "or"),
    ("y", "i"),
    ("z", "s"),
    ("k", "c"),
)
_ENDINGS = re.compile(r"(?<=...)(?:ies|ing|ed|es|en|[aeo]s|(?<!s)s|[aeoi])$")
_DOUBLED = re.compile(r"([a-z])\1")
_SUFFIX = re.compile(r"(?:(?<!funct)ion|ment|al|ic|iv|at|is|it|bl|ili|ar|or|ou|nc|(?<!cient)(?<!sient)(?<=[ae]nt))$")
_STEM_LENGTH, _MAX_SIMPLE = 8, 12


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """It without its ending. This is crude, and the same for every language, so that many cognates meet."""
    text = word.casefold()
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    if len(text) <= 3:
        return text
    for old, new in _SPELLINGS:
        text = text.replace(old, new)
    return _ENDINGS.sub("", _DOUBLED.sub(r"\1", text))


def stem(word: str) -> str:
    """The start of a word, unless it seems to be a compound, whose end matters."""
    whole = root(word)
    return whole if len(whole) > _MAX_SIMPLE and not _SUFFIX.search(whole) else whole[:_STEM_LENGTH]


def stems_of(name: str) -> frozenset[str]:
    """The stems of an entry among the cue words."""
    return frozenset(map(stem, words(name)))


_INWARDS = pattern("inwards")
_FILLER, _LETTERS = words("filler"), words("letters_in_names")


def words_in(text: str) -> list[str]:
    """Its words, without link targets and tags. A script without spaces gives each two neighbouring characters."""
    found: list[str] = []
    for word in _WORD.findall(_NOISE.sub(" ", text)):
        found += map("".join, pairwise(word)) if word[1:] and re.match(UNSPACED, word) else [word]
    return found


def content_words(text: str) -> list[str]:
    """In lower case. A lone letter is a symbol or an article, and is none, unless it is like the t of "t test"."""
    found = (word.casefold() for word in words_in(_INWARDS.sub("inwards", text)))
    return [word for word in found if word not in _FILLER and (word[1:] or word.isdigit() or word in _LETTERS)]
