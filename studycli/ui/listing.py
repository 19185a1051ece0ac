"""Lists of cards, and their counts."""

from collections.abc import Sequence
from itertools import groupby

from studycli.deck import Card
from studycli.ui.console import out, plural, styled

_MAX_LISTED = 500


def card_as_json(card: Card) -> dict[str, object]:
    names = ("id", "note", "file", "line", "deck", "section", "tags", "front", "back", "kind", "number")
    return {name: getattr(card, name) for name in names} | {"file": str(card.file)}


def _opening(front: str) -> str:
    return front if len(front) <= _MAX_LISTED else f"{front[:_MAX_LISTED]}…"


def print_cards(cards: Sequence[Card]) -> None:
    from studycli.ui.sides import one_line

    for (file, deck), in_deck in groupby(cards, lambda card: (card.file, card.deck)):
        out.print(styled((deck, "bold cyan"), (f"  {file}", "dim")), soft_wrap=True)
        for section, in_section in groupby(in_deck, lambda card: card.section):
            if section and section.casefold() != deck.rpartition("::")[2].casefold():
                out.print(styled((f"  {one_line(section)}", "bold")))
            # One call for them all, since rich takes longer over a call than over a line.
            rows = (((f"{card.line:>7}  ", "dim"), one_line(_opening(card.front)) + "\n") for card in in_section)
            lines = styled(*(part for row in rows for part in row))
            out.print(lines, end="", no_wrap=True, overflow="ellipsis", soft_wrap=not out.is_terminal)
    out.print(f"{plural(len(cards), 'card')} in {plural(len({card.deck for card in cards}), 'deck')}")
