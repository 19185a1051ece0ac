"""Find the library's entries by name and by form, without reading them all.

The index is made from the library by `python -m studycli.references.index`, and a test holds it up to date.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from studycli.maths.matching.pattern import Pattern
from studycli.maths.matching.renaming import Arrangement
from studycli.references.entry import Entry
from studycli.references.library import FOLDER, LibraryEntry, articles

FILE = FOLDER / "index.json"
# A letter is taken to have a settled use in a subject if it is in so many of its entries.
_MIN_USES = 3


def _key(*parts: object) -> str:
    return f"{zlib.crc32(str(parts).encode()):x}"


def form_keys(pattern: Pattern, arrangements: Iterable[Arrangement]) -> list[str]:
    """What renaming does not change."""
    return [_key(pattern.kind, each.fingerprint) for each in arrangements]


def keys_to_find(pattern: Pattern) -> list[str]:
    """The keys under which a reference that agrees with a pattern is filed."""
    plain = pattern.unlimited
    right = plain.right_side if plain.subject else None
    return form_keys(plain, plain.leading) + (form_keys(right, right.leading) if right and not right.is_short else [])


def keys_to_file(pattern: Pattern) -> set[str]:
    plain = pattern.unlimited
    keys = set(form_keys(plain, plain.arrangements))
    while (right := plain.right_side) and right.weight:
        keys, plain = keys.union(form_keys(right, right.leading)), right
    return keys


def letter_keys(pattern: Pattern) -> list[str]:
    """What most slips do not change. It also tells apart the short formulas, which are all alike in form."""
    letters = sorted(each.base[:1] for each in pattern.used if each != pattern.subject)
    return [_key(letters)] if letters[1:] or pattern.weight else []


def build() -> dict[str, Any]:
    forms: dict[str, set[int]] = defaultdict(set)
    units: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, article in enumerate(articles().values()):
        entry = LibraryEntry(article, {})
        for key in (key for form in entry.forms for pattern in form.patterns for key in keys_to_file(pattern)):
            forms[key].add(number)
        for key in (key for pattern in entry.patterns for key in letter_keys(pattern)):
            forms[key].add(number)
        for letter in entry.letters:
            for name in {each.name for each in letter.spellings if not each.labels and (letter.unit or each.base[1:])}:
                units[article.file.stem][name].append(letter.unit or "")
    return {
        "names": {
            title: sorted(" ".join(sorted(name)) for name in article.names) for title, article in articles().items()
        },
        "forms": {key: sorted(numbers) for key, numbers in sorted(forms.items())},
        "customs": {
            subject: {
                name: sorted(set(uses))
                for name, uses in sorted(letters.items())
                if len(uses) >= _MIN_USES or (name[1:].isupper() and name.isascii())
            }
            for subject, letters in units.items()
        },
    }


def as_text(index: Mapping[str, Any]) -> str:
    """A line for each key, so that a change to an entry changes few."""

    def table(rows: Mapping[str, Any]) -> str:
        return ",\n".join(
            json.dumps({key: row}, ensure_ascii=False, separators=(",", ":"))[1:-1] for key, row in rows.items()
        )

    return "{" + ",\n".join(f'"{name}":{{\n{table(rows)}\n}}' for name, rows in index.items()) + "}\n"


class LibraryIndex:
    def __init__(self) -> None:
        index = json.loads(FILE.read_text("utf-8"))
        self._titles, self._forms, self._customs = list(index["names"]), index["forms"], index["customs"]
        # Each name is filed under one of its keywords, since all must be there.
        self._names: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for title, names in index["names"].items():
            for name in map(str.split, names):
                self._names[max(name, key=len)].append((title, name))

        self.entry = cache(self._entry)

    def _entry(self, title: str) -> Entry:
        article = articles()[title]
        return LibraryEntry(article, self._customs.get(article.file.stem, {}))

    def named_in(self, said: frozenset[str]) -> dict[str, frozenset[str]]:
        """The titles of the entries that some keywords name, each with the keywords of the names that are there."""
        found: dict[str, frozenset[str]] = {}
        for title, name in (each for word in sorted(said) for each in self._names.get(word, ())):
            if said.issuperset(name):
                found[title] = found.get(title, frozenset()).union(name)
        return found

    def filed_under(self, keys: Iterable[str]) -> list[str]:
        """Their titles."""
        return [self._titles[each] for each in sorted({each for key in keys for each in self._forms.get(key, ())})]


library_index = cache(LibraryIndex)

if __name__ == "__main__":
    FILE.write_text(as_text(build()), "utf-8")
