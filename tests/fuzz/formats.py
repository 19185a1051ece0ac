"""Fuzz the other files that we parse, drafting, and a model's replies. It needs `pip install atheris`:

    python tests/fuzz/formats.py KIND -max_total_time=120

The kinds are those of `KINDS`, and the other options go to libFuzzer. An input is a text, in which each byte beyond
ASCII stands for a piece of its kind's syntax. Only `StudyError` may be raised. Each new fault is printed.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
from faults import fuzz

with atheris.instrument_imports(include=["studycli.notes", "studycli.draft", "studycli.config"]):
    from studycli.config import Configs
    from studycli.draft.drafting import Draft
    from studycli.draft.model.excerpts import excerpts
    from studycli.draft.model.replies import read_reply
    from studycli.draft.model.server import NoReplyError
    from studycli.notes.formats.anki import protobuf
    from studycli.notes.loaded import load
    from studycli.source import StudyError

# `~` is a space, `¶` a line break, `→` a tab, and `§` parts the fields of a deck or the cells of a notebook.
MATHS = r"~ ¶ ¶¶ $ $$ $x$ $a=b$ $$E=mc^2$$ \( \) \[ \] { } [ ] \\ é 字 "
TEX = r"""% \% \begin{document} \end{document} \documentclass{flashcards} \begin{flashcard} \end{flashcard} {Q} [T]
    \begin{theorem} \end{theorem} \begin{align} \end{align} \begin{verbatim} \end{verbatim} \verb| \iffalse \else \fi
    \input{note} \input{ \newcommand{\a}[1]{#1} \def\b{\b} \a \b \item \begin{itemize} \end{itemize} \emph{ \section{
    \label{ \ref{a} \textbf{ \'e \newtheorem{a}{A} \footnote{ \begin{tabular} & \end{tabular} \url{ """
ANKI = r"""§ {{Front}} {{Back}} {{cloze:Front}} {{#Back}} {{^Back}} {{/Back}} {{FrontSide}} {{type:Back}} {{hint: {{ }}
    {{c1:: {{c2:: :: <hr~id=answer> <br> <div> </div> <b> </b> <img~src= <script> </script> <!-- --> <ol><li> <table>
    <tr><td> <sup> <pre> [$] [/$] [latex] [/latex] <anki-mathjax> </anki-mathjax> &nbsp; &#0; &#xd800; [sound: """
TABLE = r"""→ , ; " "" #separator:tab¶ #separator: #html:true¶ #columns: #guid~column: #notetype~column: #deck~column:
    #tags~column: #notetype:Cloze¶ 0 1 2 99999999999999999999 """
SETTINGS = r"""§ ¶ exclude~=~[" against~=~[" ignore~=~[" "] ", exam~=~ 2031-01-05 "2031-13-05" retention~=~ nan 0.8 -1
    new-per-day~=~ ** ! [! \\ \u0000 \u001b / ../ // C: [table]¶ { } ''' """
LECTURE = r"""¶#~ ¶##~ ¶>~ ¶-~ **Theorem.**~ **Definition~1.**~ **term** ~is~called~ ~is~defined~as~ Let~ ~where~ ,~ .~
    ~is~the~ The~energy~is~ We~get~ If~ ~then~ ~if~and~only~if~ ¶$$¶ \begin{aligned} \end{aligned} &= \tag{1} \text{
    \boxed{ \frac{a}{b} \newcommand{\a}{b} \a :: ? == {{c1:: <!-- --> %% ` ¶```{theorem}¶ ¶```¶ ¶:::¶ ![a](b) ¶Q:~ """
REPLY = r"""§ F1 F2 F9 S1 S2 [F1] [F2: What~is~ $u$ $D$ $c~u$ $u_0$ \Delta ** :: <!-- ? where~ </think> """
SOURCE = "Let $u$ be the speed, with $u > 0$. The drag is\n$$D = c u + w$$\nA *wake* is the fluid that it drags."


def read(path, text):
    path.write_text(text, "utf-8")
    loaded = load([path])
    assert len({card.id for card in loaded.cards}) == len(loaded.cards), "two cards with one id"
    assert all(card.front.strip() for card in loaded.cards), "an empty question"
    json.dumps([(card.front, card.back) for card in loaded.cards], ensure_ascii=False).encode()
    return loaded


def notebook(folder, text):
    cells = [{"cell_type": "markdown", "source": each.splitlines(keepends=True)} for each in text.split("§")]
    read(folder / "note.ipynb", json.dumps({"nbformat": 4, "cells": cells}))


def deck(folder, text):
    front, back, question, answer, *_ = [*text.split("§"), "b", "{{Front}}", "{{Back}}"]
    fields = [{"name": name, "ord": number} for number, name in enumerate(("Front", "Back"))]
    template = {"name": "Card", "ord": 0, "qfmt": question, "afmt": answer}
    model = {"crowdanki_uuid": "m", "name": "M", "type": int("cloze:" in question), "flds": fields, "tmpls": [template]}
    note = {"guid": "g", "note_model_uuid": "m", "fields": [front, back]}
    read(folder / "deck.json", json.dumps({"name": "D", "note_models": [model], "notes": [note]}))


def settings(folder, text):
    key, parted, value = text.partition("§")
    key = ("exclude", "against", "ignore", "exam")[len(key) % 4]
    (folder / "studycli.toml").write_text(f"{key} = [{json.dumps(value)}]" if parted else text, "utf-8")
    config = Configs().of(folder)
    config.excludes(folder / "a" / "b.md")
    assert all(each.resolve().is_relative_to(folder.resolve()) for each in config.against), "a path outside"


def lecture(folder, text):
    for document in read(folder / "lecture.md", text).documents:
        draft = Draft(document)
        assert not draft.cards or not draft.vetting.faults(draft.cards), "a deck that `check` finds fault with"
        excerpts(draft.lecture)


def reply(folder, text):
    question, where, *answer = [*text.split("§"), "F2"]
    card = {"question": question, "where": where, "answer": answer or ["F2"]}
    draft = Draft(read(folder / "lecture.md", SOURCE).documents[0])
    with suppress(NoReplyError):
        draft.chosen = read_reply(json.dumps({"cards": [card]}), excerpts(draft.lecture)[0]).proposals
        assert len(draft.vetting.read_back(draft.cards).cards) == len(draft.cards), "words that are card syntax"


def message(_, text):
    with suppress(ValueError):
        [each.text(1) for each in protobuf.Message(text.encode("latin-1")).messages(1)]


KINDS = {
    "tex": (MATHS + TEX, lambda folder, text: read(folder / "note.tex", text)),
    "notebook": (f"{MATHS} {LECTURE} § ¶A:~", notebook),
    "deck": (MATHS + ANKI, deck),
    "table": (MATHS + ANKI + TABLE, lambda folder, text: read(folder / "note.csv", text)),
    "protobuf": ("", message),
    "settings": (SETTINGS, settings),
    "lecture": (MATHS + LECTURE, lecture),
    "reply": (MATHS + REPLY, reply),
}


def main(folder):
    syntax, try_out = KINDS[sys.argv[1]]
    pieces = [each.translate(str.maketrans("~¶→", " \n\t")) for each in syntax.split()]

    def make(data):
        return "".join(pieces[byte % len(pieces)] if byte > 127 and pieces else chr(byte) for byte in data)

    def run(text):
        with suppress(StudyError):
            try_out(folder, text)

    fuzz(run, make, [*sys.argv[2:], "-max_len=80", "-len_control=0", "-timeout=60"])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
