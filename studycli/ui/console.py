"""The terminal. Text from notes reaches it only as text: no escape codes, no markup."""

import json
import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text
from rich.theme import Theme

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Formulas are set as code. Its usual black ground would blot a light terminal.
out = Console(markup=False, highlight=False, emoji=False, theme=Theme({"markdown.code": "cyan"}))
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def safe(text: object) -> str:
    return _CONTROLS.sub("\ufffd", str(text))


def styled(*parts: str | tuple[str, str]) -> Text:
    return Text.assemble(*(safe(part) if isinstance(part, str) else (safe(part[0]), part[1]) for part in parts))


def warn(messages: Iterable[object], label: str = "warning") -> None:
    for message in messages:
        err.print(
            styled((f"{label}: ", "bold red" if label == "error" else "bold yellow"), str(message)), soft_wrap=True
        )


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2), flush=True)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
