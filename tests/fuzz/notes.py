"""Fuzz the reading of notes, through to Anki's fields and `pin`. It needs `pip install atheris`:

    python tests/fuzz/notes.py -max_total_time=120

Options go to libFuzzer. An input is a file's text, in which each byte beyond ASCII stands for a piece of syntax, and
its first byte chooses a dialect and a vault. The seeds are the examples of the dialects' tests. Each new fault is
printed, and the run goes on.
"""

import json
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
from faults import fuzz

with atheris.instrument_imports(include=["studycli"]):
    from studycli.anki.notes import Converter
    from studycli.notes.dialects import DIALECTS
    from studycli.notes.loaded import load
    from studycli.notes.pinning import pin
    from studycli.source import StudyError

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from dialect_examples import EXAMPLES

# `~` is a space and `¶` a line break.
PIECES = [
    piece.replace("~", " ").replace("¶", "\n")
    for piece in r"""
    ¶ ¶¶ ¶>~ ¶>~>~ ¶-~ ¶~~ ¶##~ ¶#~ ¶---¶ ¶|~a~|~b~|¶|-|-|¶|~ ~| ¶>~[!question]-~ ¶Q:~ ¶A:~ ¶C:~ ¶?¶ ¶??¶ :: :::
    ~#card ¶START¶Basic¶ ¶START¶Cloze¶ ¶Back:~ ¶END¶ STARTI~[Basic]~ ~ENDI ¶Tags:~a ¶FROZEN~-~Basic:¶ ¶DELETE¶
    ¶TARGET~DECK:~A¶ ¶FILE~TAGS:~ ---¶deck:~ +++¶name~=~ tags:~[ #flashcards #flashcards/a~ #t ~^abc123
    <!--ID:~17--> ID:~1234567890123 <!--SR:!2031-01-05,4,270--> <!--SR:!fsrs,2031-01-05,4,1,5,2,1,0,0,2031-01-01-->
    <!--studycli~abc--> <!-- --> %% given~ {{c1:: {{c2:: {{c1,2:: }} {{c1::a}} {2: == ==a== ;; ** [a] [[ ]]
    ![[a.png|9]] ![ ]( [sound:a.mp3] [latex] [$] https://a.b/ $ $$ $x$ ¶$$¶ \( \) \[ \] \\ \$ \begin{align}
    \end{align} \text{ \frac{a}{b} \left( \right) ^{ \href{a}{b} \require{a} \def\a{\a} \newcommand{\b}[1]{#1#1} \b
    \hr ef \style ` ¶```¶ ¶```math¶ <script> </script> <img~src=x~onerror=y> <a~href="javascript:x"> </a> <b~title="
    "> </b> <svg~onload=x> <div> </div> <code> javascript:x &#92; &lt; &#xe002; é 字 ？
    """.split()  # noqa: SIM905
] + list("\u00a0\u2028\x85\u0301\ue000\ue001\ue002\ue003\u2e00\ufdd0\ufeff")
PLUGINS = {
    "obsidian-to-anki-plugin": {
        "Defaults": {"CurlyCloze": True, "CurlyCloze - Highlights to Clozes": True, "Add Obsidian Tags": True},
        "CUSTOM_REGEXPS": {"Basic": r"^(.*[^\n:]):{2}([^\n:].*)", "Cloze": r"((?:.+\n)*(?:.*\{.*)(?:\n.+)*)"},
    },
    "obsidian-spaced-repetition": {"multilineCardEndMarker": "---", "convertBoldTextToClozes": True},
}
CHOICES = [(folder, dialect) for folder in ("plain", "vault") for dialect in (*[None] * 6, *DIALECTS)]


class Inert(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "svg", "iframe", "style", "object", "embed"), "a live tag"
        for name, value in attributes:
            assert not name.startswith("on") and "{{c" not in (value or ""), "a live attribute"
            assert name != "href" or value.lower().startswith(("http", "mailto")), "a live link"


def read(path, content, dialect):
    path.write_bytes(content.encode())
    return load([path], dialect)


def cards(loaded):
    return [(card.id, card.deck, card.section, card.tags, card.front, card.back) for card in loaded.cards]


def check_reading(loaded, text):
    lines = range(1, text.count("\n") + 2)
    assert all(each.line in lines for each in (*loaded.cards, *loaded.warnings)), "a line outside the file"
    assert len({card.id for card in loaded.cards}) == len(loaded.cards), "two cards with one id"
    assert all(note.cards for note in loaded.notes), "a note without cards"
    assert all(card.front.strip() and card.back.strip() for card in loaded.cards), "an empty side"
    shown = json.dumps(cards(loaded), ensure_ascii=False)
    assert set(re.findall("[\ue000-\ue005\ufdd0\ufdd1]", shown)) <= set(text), "a mask on a card"


def check_export(loaded):
    converted = Converter()
    converted.add(loaded.documents[0], loaded.notes)
    for note in converted.notes:
        for field in note.fields:
            Inert().feed(field)
            assert not re.search("[\x1f\ue000-\ue004\u2e00\u2e01\u2e06-\u2e08]", field), "a mask in a field"
            for formula in re.findall(r"(?s)\\[([].*?\\[])]", field):
                assert not re.search(r"\\(href|require|style)(?![a-zA-Z])", formula), "a live command"
        if note.origin.cloze:
            numbers = set(map(int, re.findall(r"\{\{c(\d+)::", note.fields[0])))
            is_warned_of = any("blank in Anki" in warning.message for warning in converted.warnings)
            assert numbers == set(note.cards) or is_warned_of, "a deletion that Anki does not get"


def check_pinning(loaded, path, dialect):
    saved = path.read_bytes()
    try:
        pin(loaded.documents[0])
    except StudyError:
        assert path.read_bytes() == saved, "a refusal that changes the file"
        return
    pinned = load([path], dialect)
    assert cards(pinned) == cards(loaded), "pinning changes the cards"
    assert all(note.id_is_written for note in pinned.notes), "a note left unpinned"


def check(path, text, dialect):
    loaded = read(path, text, dialect)
    check_reading(loaded, text)
    check_export(loaded)
    spaced = read(path, text.replace("\n", " \n"), dialect)
    assert cards(spaced) == cards(loaded), "trailing spaces change the cards"
    from_windows = read(path, "\ufeff" + text.replace("\n", "\r\n"), dialect)
    assert cards(from_windows) == cards(loaded), "CRLF or a BOM changes the cards"
    check_pinning(from_windows, path, dialect)


def prepare(root):
    for plugin, settings in PLUGINS.items():
        (folder := root / "vault/.obsidian/plugins" / plugin).mkdir(parents=True)
        (folder / "data.json").write_text(json.dumps({"settings": settings}))
    for name in ("plain", "seeds"):
        (root / name).mkdir()
    for number, (text, _) in enumerate(EXAMPLES.values()):
        (root / f"seeds/{number}").write_bytes(b"\0" + text.encode("ascii", "replace"))


def make(data):
    folder, dialect = CHOICES[sum(data[:1]) % len(CHOICES)]
    text = "".join(PIECES[(byte - 128) % len(PIECES)] if byte > 127 else chr(byte) for byte in data[1:])
    # A NUL is refused, and `check` adds its own BOM and carriage returns.
    return folder, re.sub("[\0\r]", "", text).lstrip("\ufeff"), dialect


def main(root):
    prepare(root)
    options = [*sys.argv[1:], str(root / "seeds"), "-max_len=160", "-timeout=60"]
    fuzz(lambda case: check(root / case[0] / "note.md", *case[1:]), make, options)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
