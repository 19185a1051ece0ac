"""The keywords of a text: the stems of its content words, in English as far as the glossary knows them."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

from studycli.prose.keywords import content_words, root, stem

FILE = Path(__file__).parents[1] / "library" / "glossary.toml"
# A shorter root may be that of an English word too, so its word must be there as the glossary spells it.
_MIN_ROOT = 6


@cache
def _english() -> dict[str, list[str]]:
    rows = tomllib.loads(FILE.read_text("utf-8"))
    pairs = [(word.casefold(), english) for english, others in rows.items() for word in others.split()]
    pairs += [(f"{root(word)}-", english) for word, english in pairs if len(root(word)) >= _MIN_ROOT]
    return {word: english.split() for word, english in pairs}


@lru_cache(maxsize=50_000)
def _translated(word: str) -> list[str]:
    english = _english()
    found = english.get(word) or english.get(word.removesuffix("s")) or english.get(f"{root(word)}-")
    return list(map(stem, content_words(" ".join(found)) if found else [word]))


def keywords(text: str) -> frozenset[str]:
    return frozenset(each for word in content_words(text) for each in _translated(word))
