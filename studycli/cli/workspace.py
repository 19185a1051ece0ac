"""The notes that a command is given, with the options and the `studycli.toml` files that say how to treat them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studycli.cache import NO_CACHE, Cache, default_path
from studycli.config import DEFAULTS, NO_CONFIG, Config, Configs
from studycli.loading import load_notes, load_references
from studycli.notes.document import Document
from studycli.notes.loaded import LoadedNotes
from studycli.source import StudyError

if TYPE_CHECKING:
    from studycli.checker.proofreader import CheckOptions, Proofreader


@dataclass(frozen=True)
class Workspace:
    """Each file is read once, so a fresh look at the notes takes a new one."""

    paths: Sequence[Path]
    dialect: str | None = None
    db: Path | None = None
    no_cache: bool = False
    no_config: bool = False
    against: Sequence[Path] | None = None
    no_library: bool = False
    ignore: Sequence[str] | None = None

    @cached_property
    def cache(self) -> Cache:
        return NO_CACHE if self.no_cache else Cache(default_path())

    @cached_property
    def configs(self) -> Configs:
        return Configs(are_wanted=not self.no_config)

    @cached_property
    def _config(self) -> Config:
        """That for the settings of a whole sitting."""
        return next((each for each in map(self.configs.of, self.paths) if each.source), NO_CONFIG)

    def setting(self, key: str, option: Any) -> Any:
        """An option wins over the settings, and those over the default."""
        return self._config.values.get(key, DEFAULTS[key]) if option is None else option

    def daily_limits(self, new: int | None, reviews: int | None) -> tuple[int, int]:
        return self.setting("new-per-day", new), self.setting("reviews-per-day", reviews)

    def load_notes(self) -> LoadedNotes:
        return load_notes(self.paths, self.dialect, self.db, self.cache, self.configs.excludes)

    def exam_day(self, option: str | None) -> date | None:
        """One in the settings that has gone by is no error, since nobody has just typed it."""
        from studycli.study.exam import exam_day
        from studycli.ui.console import note

        now, day = datetime.now(UTC), self._config.values.get("exam")
        if option is not None or day is None:
            return exam_day(option, now)
        if day >= now.astimezone().date():
            return exam_day(day.isoformat(), now, str(self._config.problem("exam", "exam")))
        note(self._config.problem("exam", "this exam is over, so the schedule is the ordinary one"))
        return None

    def proofreader(self, documents: Sequence[Document]) -> "Proofreader":
        """Each document is checked by the settings nearest to it."""
        from studycli.checker.proofreader import CheckOptions, Proofreader

        options: dict[tuple[object, ...], CheckOptions] = {}

        @cache
        def options_in(folder: Path) -> "CheckOptions":
            config = self.configs.in_folder(folder)
            against, ignored = tuple(self.against or config.against), self._ignored(config)
            if (against, ignored) not in options:
                references = load_references(against, documents, not self.no_library, self.cache)
                options[against, ignored] = CheckOptions(references, ignored)
            return options[against, ignored]

        # A fault in the options is found now, and not midway.
        for folder in {each.source.path.parent for each in documents} or {Path()}:
            options_in(folder)
        return Proofreader(lambda document: options_in(document.source.path.parent), self.cache)

    def _ignored(self, config: Config) -> tuple[str, ...]:
        codes = self.ignore or config.values.get("ignore", ())
        for code in (each for each in codes if each not in self._codes):
            message = f"no finding has the code `{code}`; `check -v --format json` shows the code of each"
            raise StudyError(f"--ignore: {message}" if self.ignore else config.problem("ignore", message))
        return tuple(sorted(codes))

    @cached_property
    def _codes(self) -> list[str]:
        """Loading the rules takes longer than a whole run from the cache."""
        with self.cache.opened():
            if not (codes := self.cache.get(key := self.cache.key(("codes",)), list[str])):
                from studycli.checker.rules.table import RULE

                self.cache.put(key, codes := list(RULE))
        return codes
