"""A command's `--help`, in the manual's words. Typer's own shows Python's types, such as `<list[Path]>`."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperArgument, TyperCommand


def epilog(examples: Iterable[str]) -> str:
    """A paragraph that starts with a backspace keeps its lines."""
    return "\n".join(["\b", "Examples:", *(f"studycli {example}" for example in examples)])


class Command(TyperCommand):
    # Contexts and formatters are `Any`, since their classes are private in some versions of Typer.
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *self._arguments()]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = (each.get_help_record(ctx) for each in self.get_params(ctx) if not isinstance(each, TyperArgument))
        for title, rows in (("Arguments", self._arguments().items()), ("Options", filter(None, options))):
            with formatter.section(title):
                formatter.write_dl(list(rows))

    def _arguments(self) -> dict[str, str]:
        return {
            f"{each.metavar or each.name}".upper() + "..." * (each.nargs != 1): each.help or ""
            for each in self.params
            if isinstance(each, TyperArgument)
        }
