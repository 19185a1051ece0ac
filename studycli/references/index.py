"""Find the library's entries by name and by form, without reading them all.

The index is made from the library by `python -m studycli.references.index`, and a test holds it up to date.
"""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from studycli.maths.matching.pattern import Pattern
from studycli.maths.matching.renaming import Arrangement
from studycli.references.entry import Custom, Entry, Letter
from studycli.references.library import FOLDER, LibraryEntry, articles

FILE = FOLDER / "index.json"
# A letter is taken to have a settled use in a subject if it is in so many of its entries.
_MIN_USES = 3
# The share of them in which it must have one meaning, for that to be its meaning.
_SETTLED = 0.6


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
    entries = [LibraryEntry(each, {}) for each in articles().values()]
    forms: dict[str, set[int]] = defaultdict(set)
    for number, entry in enumerate(entries):
        keys = [key for form in entry.forms for pattern in form.patterns for key in keys_to_file(pattern)]
        for key in keys + [key for pattern in entry.patterns for key in letter_keys(pattern)]:
            forms[key].add(number)
    everywhere = {name: each._replace(units=[]) for name, each in _customs(entries).items() if each.meaning}
    subjects = groupby(entries, lambda each: each.article.file.stem)
    return {
        "names": {each.title: sorted(" ".join(sorted(name)) for name in each.article.names) for each in entries},
        "forms": {key: sorted(numbers) for key, numbers in sorted(forms.items())},
        "customs": {
            subject: {name: list(each) for name, each in sorted((everywhere | _customs(list(own))).items())}
            for subject, own in subjects
        },
    }


def _customs(entries: Sequence[Entry]) -> dict[str, Custom]:
    uses: dict[str, list[Letter]] = defaultdict(list)
    for letter in (letter for entry in entries for letter in entry.letters):
        for name in {each.name for each in letter.spellings if not each.labels}:
            uses[name].append(letter)
    found = {}
    for name, letters in uses.items():
        meanings = Counter(tuple(sorted(meaning)) for each in letters for meaning in set(each.meanings))
        count, meaning = max(((count, meaning) for meaning, count in meanings.items()), default=(0, ()))
        is_settled = count >= max(2, _SETTLED * len(letters))
        if is_settled or len(letters) >= _MIN_USES or (name[1:].isupper() and name.isascii()):
            units = {each.unit for each in letters if each.unit and len(letters) >= _MIN_USES}
            found[name] = Custom(sorted(units), list(meaning) if is_settled else [])
    return found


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
        return LibraryEntry(article, {name: Custom(*each) for name, each in self._customs[article.file.stem].items()})

    def named_in(self, said: frozenset[str]) -> dict[str, frozenset[str]]:
        """The titles of the entries that some keywords name, each with the keywords of the names that are there."""
        found: dict[str, frozenset[str]] = {}
        for title, name in (each for word in sorted(said) for each in self._names.get(word, ())):
            if said.issuperset(name):
                found[title] = found.get(title, frozenset()).union(name)
        return found

    def filed_under(self, keys: Iterable[str]) -> list[str]:
        """The titles of the entries that are filed under any of some keys."""
        return [self._titles[each] for each in sorted({each for key in keys for each in self._forms.get(key, ())})]


library_index = cache(LibraryIndex)

if __name__ == "__main__":
    FILE.write_text(as_text(build()), "utf-8")
