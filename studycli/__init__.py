"""Flashcards from maths-heavy notes, with the maths proof-read. See docs/reference/python.md for what is exported."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studycli.api import cards, check, compare
    from studycli.checker.findings import Claim, Edit, Reference, Verdict
    from studycli.checker.report import Report
    from studycli.deck import Card
    from studycli.source import Location, StudyError
    from studycli.study.grading import Grade, Mark

__version__ = "0.1.0"
__all__ = [
    "Card",
    "Claim",
    "Edit",
    "Grade",
    "Location",
    "Mark",
    "Reference",
    "Report",
    "StudyError",
    "Verdict",
    "cards",
    "check",
    "compare",
]

# Each name is loaded when it is first used, so that importing the package costs nothing.
_HOMES = {
    "api": ("cards", "check", "compare"),
    "checker.findings": ("Claim", "Edit", "Reference", "Verdict"),
    "checker.report": ("Report",),
    "deck": ("Card",),
    "source": ("Location", "StudyError"),
    "study.grading": ("Grade", "Mark"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
