import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studycli.cli.loading import refuse_piped
from studycli.cli.saving import refuse_to_overwrite, save
from studycli.notes.document import ANKI
from studycli.notes.loaded import LoadedNotes, load
from studycli.source import Source, StudyError

if TYPE_CHECKING:
    from studycli.draft.drafting import Draft
    from studycli.draft.model.server import Server

# How many formulas that were left out are shown. The rest are given by their lines alone.
_MAX_SHOWN = 30


def draft(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", readable=False, help="Lecture notes, as Markdown, text, TeX or a notebook."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.md", help="Where to save the deck, or else it is printed."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file if it exists.")] = False,
    review: Annotated[bool, typer.Option("--review", help="Show each card, to keep, edit or drop.")] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Send the notes to this model at $OPENAI_BASE_URL, to write the questions."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0.1, max=86_400, help="How long to wait for each reply of the model."),
    ] = 300,
) -> None:
    """Draft a deck from lecture notes."""
    from studycli.draft.drafting import NOTHING_FOUND, Draft
    from studycli.draft.model.server import Server
    from studycli.ui.console import note, plural, warn

    server = None if model is None else Server(model, timeout)
    refuse_piped([file] if review else [], "the review reads its keys from there")
    loaded = _read(file)
    earlier = _earlier_review(file, output, force, review)
    if loaded.cards:
        note(f"{file}: it has {plural(len(loaded.cards), 'card')} already; only the rest of it is drafted")
    drafted = Draft(loaded.documents[0])
    if server:
        _ask_model(drafted, server)
    count, text = len(drafted.cards), drafted.text
    warn([*loaded.warnings, *drafted.vetting.problems])
    if review and (drafted.cards or drafted.others):
        _review(drafted, output, earlier)
        return
    if not count:
        note(f"{file}: {'the model chose no card' if server else NOTHING_FOUND}, so there is no deck")
    elif output:
        save(text, output)
    else:
        _print(text)
    _list_left_out(drafted)
    if count:
        note(f"drafted {plural(count, 'card')}" + (f" into {output}" if output else "; `-o FILE.md` saves them"))


def _read(file: Path) -> LoadedNotes:
    if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise StudyError(f"{file}: this is a folder; name one file of notes")
    loaded = load([file])
    if loaded.errors:
        raise StudyError(loaded.errors[0])
    if loaded.documents[0].format == ANKI:
        raise StudyError(f"{file}: this is an Anki deck already; `studycli quiz` and `studycli check` take it as it is")
    return loaded


def _earlier_review(file: Path, output: Path | None, force: bool, review: bool) -> str:
    """The deck of a review that goes on. Any other file is overwritten only by force."""
    from studycli.draft.review import is_reviewed

    if output and output.suffix.lower() in (".apkg", ".colpkg"):
        raise StudyError(f"{output}: a draft is Markdown; name a .md file, and `studycli export` makes a package of it")
    if output and not output.parent.is_dir():
        raise StudyError(f"{output}: cannot write it: there is no such folder")
    if not (output and output.exists()):
        return ""
    if file.exists() and output.samefile(file):
        raise StudyError(f"{output}: the deck would replace the notes that it is drafted from; name another file")
    if not force and output.is_file() and is_reviewed(text := Source.read(output).text):
        if not review:
            raise StudyError(f"{output}: you have reviewed it; pass --review to go on, or --force to overwrite it")
        return text
    refuse_to_overwrite(output, force)
    return ""


def _text_of(deck: Path) -> str:
    return Source.read(deck).text if deck.exists() else ""


def _print(deck: str) -> None:
    # It is a file's content, which must not be simplified to suit the terminal's encoding.
    typer.echo(deck.encode("utf-8", "replace"), nl=False)


def _ask_model(drafted: "Draft", server: "Server") -> None:
    from studycli.draft.model import choose_with_model
    from studycli.ui.console import note, warn

    warn(
        choose_with_model(
            drafted, server, lambda done, count: note(f"asking {server.host}: section {done + 1} of {count}")
        )
    )


def _review(drafted: "Draft", output: Path | None, earlier: str) -> None:
    from studycli.draft.review import DeckFile, Review
    from studycli.ui.console import note, plural
    from studycli.ui.review import review_cards

    file = DeckFile(partial(_text_of, output), partial(save, output=output)) if output else None
    review = Review(drafted, earlier, file)
    try:
        review_cards(review)
    finally:
        if review.kept and not output:
            _print(review.text)
    place = f"{' more' * bool(earlier)} in {output}" if output and review.position else ""
    left = len(review.best) + len(review.others) - review.position
    rest = f"; the same command offers the other {left}" if left and output else ""
    note(f"kept {plural(len(review.kept), 'card')}{place}{rest}" if left or review.position else "all is reviewed")


def _list_left_out(drafted: "Draft") -> None:
    from studycli.ui.console import err, note, plural, styled
    from studycli.ui.formulas import to_unicode

    lecture = drafted.lecture
    lines = {lecture.source.line_at(each.span.start): each for each in drafted.left_out}
    if lines:
        note(f"left out {plural(len(lines), 'displayed formula')}; `--review` offers any that can make a card")
    for line, formula in list(lines.items())[:_MAX_SHOWN]:
        shown = " ".join(to_unicode(formula.ends.bare, lecture.markup.macros).split())
        err.print(styled((f"  line {line}: ", "dim"), shown), no_wrap=True, overflow="ellipsis")
    if rest := list(lines)[_MAX_SHOWN:]:
        err.print(styled((f"  and lines {', '.join(map(str, rest))}", "dim")))
