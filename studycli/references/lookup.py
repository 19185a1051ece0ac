"""Find the library's entries by their words, and make a deck of them."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import groupby

from studycli.prose.keywords import stem, words_in
from studycli.references.glossary import keywords
from studycli.references.library import Article, articles


def look_up(query: str) -> list[Article]:
    """Those whose names and subject have every word, the best first. Failing that, their questions count too."""
    asked = keywords(query) or {stem(word) for word in words_in(query)}
    if not asked:
        return [] if query.strip() else list(articles().values())
    named = {
        each: keywords(each.subject).union(*each.names, map(stem, words_in(each.title))) for each in articles().values()
    }
    known = frozenset().union(*named.values())
    asked = {
        word if word in known else next(iter(get_close_matches(word, sorted(known), 1, 0.85)), word) for word in asked
    }
    found = [each for each, words in named.items() if asked <= words]
    found = found or [
        each
        for each, words in named.items()
        if asked <= words | keywords(f"{each.question} {each.fields.get('Context', '')}")
    ]
    return sorted(found, key=lambda each: (asked not in each.names, not asked <= keywords(each.title)))


def meanings(article: Article) -> list[str]:
    """A line of Markdown for each letter of its answer."""
    lines = []
    for line in article.legend:
        symbol, meaning = line["spellings"].split("$")[1], line["meanings"].split(",")[0].strip()
        unit = line["unit"] not in (None, "1") and line["unit"].replace("**", "^").replace("*", "·")
        lines.append(f"${symbol}$: {meaning}" + (f" ({unit})" if unit else ""))
    return lines


def as_deck(found: Sequence[Article]) -> str:
    """A card asks for the main form. Its letters are explained, and the other forms left out."""
    parts = []
    for subject, own in groupby(sorted(found, key=lambda each: (each.file, each.line)), lambda each: each.subject):
        parts.append(f"# {subject}")
        for article in own:
            main = article.answer.partition("\n\n")[0]
            letters = [line for line in meanings(article) if _is_in(line.split("$")[1], main)]
            parts += [f"## {article.title}", f"Q: {article.question}\nA: {main}"]
            parts += ["\n".join(f"- {line}" for line in letters)] if letters else []
    return "\n\n".join(parts) + "\n"


def _is_in(symbol: str, latex: str) -> bool:
    without_commands = latex if symbol.startswith("\\") else re.sub(r"\\mathrm\{\w+\}|\\[A-Za-z]+", " ", latex)
    return symbol in without_commands
