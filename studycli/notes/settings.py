"""What the user set in the two Obsidian plugins, read from their `data.json`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from studycli.source import Problem, Source, StudyError

T = TypeVar("T")

_SYNTAX = {
    "begin": "Begin Note",
    "end": "End Note",
    "begin_inline": "Begin Inline Note",
    "end_inline": "End Inline Note",
    "deck_line": "Target Deck Line",
    "tags_line": "File Tags Line",
    "delete_line": "Delete Note Line",
    "frozen_line": "Frozen Fields Line",
}
_SEPARATORS = {
    "one_line": "singleLineCardSeparator",
    "one_line_two_way": "singleLineReversedCardSeparator",
    "multiline": "multilineCardSeparator",
    "multiline_two_way": "multilineReversedCardSeparator",
    "end_marker": "multilineCardEndMarker",
}
HIGHLIGHTS = "==[123;;]answer[;;hint]=="
# Before the plugin had `clozePatterns`, it had these switches.
_CLOZE_SWITCHES = (
    ("convertHighlightsToClozes", True, HIGHLIGHTS),
    ("convertBoldTextToClozes", False, "**[123;;]answer[;;hint]**"),
    ("convertCurlyBracketsToClozes", False, "{{[123;;]answer[;;hint]}}"),
)


@dataclass(frozen=True)
class BlockSettings:
    """Obsidian_to_Anki's."""

    begin: str = "START"
    end: str = "END"
    begin_inline: str = "STARTI"
    end_inline: str = "ENDI"
    deck_line: str = "TARGET DECK"
    tags_line: str = "FILE TAGS"
    delete_line: str = "DELETE"
    frozen_line: str = "FROZEN"
    # Both by note type.
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    folder_decks: Mapping[str, str] = field(default_factory=dict)
    folder_tags: Mapping[str, str] = field(default_factory=dict)
    curly_clozes: bool = False
    highlight_clozes: bool = False
    moves_tags: bool = False
    scanned_folder: str = ""
    ignored: tuple[str, ...] = ()

    def covers(self, note: PurePosixPath) -> bool:
        return note.is_relative_to(self.scanned_folder.strip("/")) and not self.ignores(note)

    def ignores(self, note: PurePosixPath) -> bool:
        return _matches(note, self.ignored)


@dataclass(frozen=True)
class SpacedSettings:
    """obsidian-spaced-repetition's. Tags have no `#`."""

    tags: tuple[str, ...] = ("flashcards",)
    ignored_tags: tuple[str, ...] = ()
    folders_are_decks: bool = False
    one_line: str = "::"
    one_line_two_way: str = ":::"
    multiline: str = "?"
    multiline_two_way: str = "??"
    end_marker: str | None = None
    cloze_patterns: tuple[str, ...] = (HIGHLIGHTS,)
    ignored: tuple[str, ...] = ()

    def covers(self, note: PurePosixPath) -> bool:
        return not _matches(note, self.ignored)


@dataclass(frozen=True)
class Settings:
    blocks: BlockSettings = field(default_factory=BlockSettings)
    spaced: SpacedSettings = field(default_factory=SpacedSettings)
    problems: tuple[str, ...] = ()


def read_settings(vault: Path) -> Settings:
    problems = []

    def data(plugin: str) -> object:
        path = vault / ".obsidian" / "plugins" / plugin / "data.json"
        try:
            return json.loads(Source.read(path).text) if path.exists() else None
        except StudyError as error:
            problems.append(str(error))
        except (ValueError, RecursionError, OSError) as error:
            message = "cannot read these settings as JSON, so cards that depend on them are missed"
            problems.append(str(Problem(str(path), getattr(error, "lineno", None), message)))
        return None

    blocks, spaced = _blocks(data("obsidian-to-anki-plugin")), _spaced(data("obsidian-spaced-repetition"))
    return Settings(blocks, spaced, tuple(problems))


def _blocks(data: object) -> BlockSettings:
    settings = _get(data, "settings", dict[str, Any]())
    syntax, defaults = _texts(settings, "Syntax"), settings.get("Defaults")
    fields = _get(data, "fields_dict", dict[str, Any]())
    markers: dict[str, Any] = {ours: syntax[theirs].strip() for ours, theirs in _SYNTAX.items() if theirs in syntax}
    return BlockSettings(
        **markers,
        fields={note_type: _list(fields, note_type) for note_type in fields},
        patterns=_texts(settings, "CUSTOM_REGEXPS"),
        folder_decks=_texts(settings, "FOLDER_DECKS"),
        folder_tags=_texts(settings, "FOLDER_TAGS"),
        curly_clozes=_get(defaults, "CurlyCloze", False),
        highlight_clozes=_get(defaults, "CurlyCloze - Highlights to Clozes", False),
        moves_tags=_get(defaults, "Add Obsidian Tags", False),
        scanned_folder=_get(defaults, "Scan Directory", ""),
        ignored=_list(settings, "IGNORED_FILE_GLOBS"),
    )


def _spaced(data: object) -> SpacedSettings:
    settings, texts = _get(data, "settings", dict[str, Any]()), _texts(data, "settings")
    separators: dict[str, Any] = {
        ours: texts[theirs].strip() for ours, theirs in _SEPARATORS.items() if theirs in texts
    }
    switched_on = tuple(pattern for switch, default, pattern in _CLOZE_SWITCHES if _get(settings, switch, default))
    return SpacedSettings(
        **separators,
        tags=tuple(tag.lstrip("#") for tag in _list(settings, "flashcardTags")) or SpacedSettings.tags,
        ignored_tags=tuple(tag.lstrip("#") for tag in _list(settings, "flashcardTagsToIgnore")),
        folders_are_decks=_get(settings, "convertFoldersToDecks", False),
        cloze_patterns=_list(settings, "clozePatterns") if "clozePatterns" in settings else switched_on,
        ignored=_list(settings, "noteFoldersToIgnore"),
    )


def _get(data: object, key: str, default: T) -> T:
    """Layouts differ between versions and forks, so a value of another type counts as unset."""
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, type(default)) else default


def _texts(data: object, key: str) -> dict[str, str]:
    values = _get(data, key, dict[str, object]())
    return {name: value for name, value in values.items() if isinstance(value, str) and value.strip()}


def _list(data: object, key: str) -> tuple[str, ...]:
    return tuple(value.strip() for value in _get(data, key, list[object]()) if isinstance(value, str) and value.strip())


def _matches(note: PurePosixPath, globs: tuple[str, ...]) -> bool:
    """A glob may also be a folder's name."""
    return any(
        fnmatchcase(str(note), glob) or fnmatchcase(f"/{note}", glob) or note.is_relative_to(glob) for glob in globs
    )
