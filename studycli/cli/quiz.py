from datetime import UTC, datetime
from typing import Annotated

import typer

from studycli.cli.loading import finish, read_notes, refuse_piped, require_cards
from studycli.cli.options import (
    Against,
    Database,
    Deck,
    Dialect,
    Exam,
    NewPerDay,
    NoCache,
    NoConfig,
    NoLibrary,
    Paths,
    Retention,
    ReviewsPerDay,
    Tag,
)
from studycli.cli.workspace import Workspace
from studycli.study.modes import Mode


def quiz(
    paths: Paths,
    mode: Annotated[Mode, typer.Option(help="How to ask. `auto` picks what suits each card.")] = Mode.AUTO,
    deck: Deck = None,
    tag: Tag = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="Only cards with all these words.")] = None,
    leeches: Annotated[bool, typer.Option("--leeches", help="Only cards that you keep forgetting.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most this many cards.")] = None,
    new_per_day: NewPerDay = None,
    reviews_per_day: ReviewsPerDay = None,
    exam: Exam = None,
    retention: Retention = None,
    cram: Annotated[bool, typer.Option("--cram", help="Drill every card, and leave the schedule alone.")] = False,
    unsuspend: Annotated[bool, typer.Option("--unsuspend", help="Bring back suspended and buried cards.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Shuffle cards and options, repeatably.")] = None,
    against: Against = None,
    no_library: NoLibrary = False,
    dialect: Dialect = None,
    db: Database = None,
    no_cache: NoCache = False,
    no_config: NoConfig = False,
) -> None:
    """Study the cards that are due, then the new ones. Each answer is saved as you give it."""
    from studycli.cli.quiz_notes import QuizNotes
    from studycli.store.database import connect
    from studycli.store.history import History
    from studycli.study import seeding
    from studycli.study.fitting import refit_if_due
    from studycli.study.plan import Options
    from studycli.study.scheduling import Scheduler
    from studycli.study.selection import bring_back, only_leeches, select
    from studycli.study.session import Session
    from studycli.ui.console import out, plural
    from studycli.ui.quiz import run_quiz

    workspace = Workspace(paths, dialect, db, no_cache, no_config, against, no_library)
    day = workspace.exam_day(exam)
    limits = workspace.daily_limits(new_per_day, reviews_per_day)
    refuse_piped(paths, "a quiz reads its keys from there")
    notes = QuizNotes(lambda: read_notes(workspace, to_study=True))
    require_cards(notes.loaded, paths, "quiz")
    proofreader = workspace.proofreader(notes.loaded.documents)
    cards = select(notes.loaded.cards, deck, tag, search)
    with connect(db, verify=False) as database:
        history, now = History(database, seeding.suspended_in(notes.loaded.past)), datetime.now(UTC)
        scheduler = Scheduler(workspace.setting("retention", retention), history.last_fit()[1], day)
        seeding.seed(history, cards, notes.loaded.past, scheduler)
        if leeches:
            cards = only_leeches(cards, history)
        if unsuspend:
            out.print(f"Brought back {plural(bring_back(cards, history, now), 'card')}.")
        run_quiz(
            Session(cards, history, now, Options(*limits, limit, seed, cram, scheduler)),
            notes,
            mode,
            proofreader,
        )
        if (fit := refit_if_due(history)) and fit.is_better:
            out.print("The scheduler is now fitted to your own answers, which it predicts better.", style="dim")
    finish(notes.loaded)
