"""Open a card's pictures in the system's viewer."""

from collections.abc import Iterator
from urllib.parse import unquote

import typer

from studycli.anki.media import IMAGES
from studycli.notes.document import Document
from studycli.source import StudyError
from studycli.ui.markdown import parser, shield

# An SVG file opens in a browser, which would run a script in it.
_OPENED = frozenset(IMAGES) - {".svg"}
MAX_AT_ONCE = 10


def pictures_in(markdown: str) -> list[str]:
    blocks = parser().parse(shield(markdown).text) if "![" in markdown else []
    return [str(each.attrs["src"]) for block in blocks for each in block.children or () if each.type == "image"]


def open_pictures(document: Document, addresses: list[str]) -> Iterator[str]:
    """Gives what to tell the learner. Nothing is fetched from the network."""
    if not addresses:
        yield "No picture is shown yet."
    for address in list(dict.fromkeys(addresses))[:MAX_AT_ONCE]:
        name = unquote(address)[:200]
        try:
            path = document.find_file(address)
        except StudyError as error:
            yield str(error)
            continue
        if not path:
            yield f"{name} is not found among the deck's own files."
        elif path.resolve().suffix.lower() not in _OPENED:
            yield f"{name} is not opened, since it is no plain picture."
        elif typer.launch(str(path.resolve())):
            yield f"Cannot start a viewer for {path}"
        else:
            yield f"Opened {name}."
