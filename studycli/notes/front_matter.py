"""The YAML or TOML block at the top of a note."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from studycli.notes.scan import plain_spaces
from studycli.source import Problem, Source

_BLOCK = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_OUR_ENTRY = re.compile(
    r"^(?:(?:target |cards-)?deck|(?:file )?tags?) *:.*\n(?:[ \t-].*\n|\n)*", re.IGNORECASE | re.MULTILINE
)
_OURS = re.compile(r"deck|tags?\b|name *=", re.IGNORECASE)
# A card between two rules looks like YAML.
_CARD = re.compile(r"\s*[QC]:|[ \t]*\n(?:\s*+#.*\n)*\s*+[^:\n]*::")
_FIRST_KEY = re.compile(r"(?:\s*+#.*\n)*\s*+[\w\"' -]++[ \t]*(?P<sign>[:=])")
_SPACE_IN_TAG = re.compile(r"(?<=[^\s,]) +(?=[^\s,#])")
# A lone dash is the bullet of a list.
_TAG = re.compile(r"(?!-(?!\S))[^\s,#]+")


class FrontMatter(NamedTuple):
    end: int = 0
    deck: str | None = None
    tags: tuple[str, ...] = ()
    problem: Problem | None = None


def read_front_matter(source: Source) -> FrontMatter:
    block = _BLOCK.match(plain_spaces(source.text))
    key = block and _FIRST_KEY.match(block[2])
    if not block or not key or _CARD.match(block[2]):
        return FrontMatter()
    if not _OURS.search(block[2]):
        return FrontMatter(block.end())  # YAML is slow to parse, and this has nothing for us.
    fields, problem = None, None
    try:
        fields = _toml(block[2]) if key["sign"] == "=" else _yaml(block[2])
    except (ValueError, RecursionError) as error:
        # A template's `{{date}}`, or a colon in the title, should not cost the file its cards.
        with suppress(ValueError):
            fields = _yaml("".join(_OUR_ENTRY.findall(block[2])))
        if not fields:
            message = f"the front matter is ignored, with any deck or tags in it and cards that need them: {error}"
            return FrontMatter(block.end(), problem=source.problem(block.start(1), message))
        problem = source.problem(block.start(1), f"only the deck and tags of the front matter are read: {error}")
    if not isinstance(fields, dict):
        return FrontMatter()
    fields = {str(name).lower(): value for name, value in fields.items()}
    # hashcards names its decks in TOML. In YAML, a name is more often a person's or the note's.
    names = ("deck", "target deck", "cards-deck", *["name"] * (key["sign"] == "="))
    deck = next((value for name in names if isinstance(value := fields.get(name), str) and value), None)
    tags = [tag for name in ("tags", "tag", "file tags") for tag in _tags(fields.get(name))]
    return FrontMatter(block.end(), deck, tuple(tags), problem)


def _toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _yaml(text: str) -> Any:
    import yaml

    try:
        # The base loader keeps every value a string: a deck may be called "2024" or "no".
        return yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark and text[mark.index - mark.column :].partition("\n")[0].strip()
        problem = getattr(error, "problem", None) or "it is not valid YAML"
        raise ValueError(f"{problem} in `{line[:80]}`" if line else problem) from error


def _tags(value: object) -> list[str]:
    """Each item of a list is one tag, unless `#` or a comma parts it."""
    if isinstance(value, list):
        value = [_SPACE_IN_TAG.sub("_", item) for item in value if isinstance(item, str)]
    return [tag for tag in split_tags(value) if tag not in ("null", "~")]


def split_tags(value: object) -> tuple[str, ...]:
    entries = value if isinstance(value, list) else [value]
    return tuple(tag for entry in entries if isinstance(entry, str) for tag in _TAG.findall(entry))
