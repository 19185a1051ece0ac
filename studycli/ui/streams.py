"""The standard streams, set up so that no text can fail to be read or written."""

import codecs
import io
import os
import sys


def prepare_streams() -> None:
    """Output keeps the encoding of the user's locale, and what that lacks is spelled out, whoever prints it."""
    codecs.register_error("spell", _spell_out)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a legacy code page, whatever will read it.
            is_guess = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_guess else None, errors="spell")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    from studycli.ui.ascii import spell
    from studycli.ui.letterforms import unbold

    assert isinstance(error, UnicodeEncodeError)
    return unbold(spell(error.object[error.start : error.end])), error.end
