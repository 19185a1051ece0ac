"""The screens on which the machine grades: type the key, choose it, spot an error, or work a drill."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from studycli.deck import Card
from studycli.latex.expansion import Macro
from studycli.study.modes import Mode
from studycli.ui import quiz_screen as screen
from studycli.ui.console import out, styled
from studycli.ui.grades import render_grade
from studycli.ui.keys import ENTER, Keyboard
from studycli.ui.sides import CardSide

if TYPE_CHECKING:
    from studycli.study.drills.problem import Drill
    from studycli.study.exercises import Exercises, Typed
    from studycli.study.exercises.choice import Choice

# An answer with more characters than this beside its key has more to know than the exercise tests.
_MUCH_MORE = 120
_LINE_HINTS = (":u", "undo"), (":q", "stop"), ("?", "keys")


class ExerciseResult(NamedTuple):
    is_right: bool
    # What was typed, in LaTeX, if it was wrong and is worth remembering.
    wrong: str = ""


class Asker(NamedTuple):
    keys: Keyboard
    macros: dict[str, Macro]
    # Does what a key such as `u` stands for.
    obey: Callable[[str], None]

    def type(self, exercise: "Typed | Drill") -> ExerciseResult:
        from studycli.study.grading import Mark

        screen.hints(("Type", "the answer"), ("Enter", "give up"), *_LINE_HINTS)
        tries: list[str] = []
        while text := self._line(tries):
            grade = exercise.grade(text)
            if text == "q" and grade.outcome is not Mark.RIGHT:
                self.obey(text)
            out.print(render_grade(grade))
            if grade.outcome in (Mark.RIGHT, Mark.WRONG):
                return ExerciseResult(bool(grade), "" if grade else grade.read_as)
            screen.say("That does not count." + " The up arrow brings it back." * self.keys.is_terminal, "dim")
            tries.append(text)
        return ExerciseResult(False)

    def work(self, drill: "Drill") -> ExerciseResult:
        """Ask a drill. Its numbers will not come again, so a wrong answer is not kept."""
        result = self.type(drill)
        out.print()
        out.print(CardSide(drill.working, self.macros))
        return ExerciseResult(result.is_right)

    def think(self) -> None:
        """For a card to recall among exercises. An answer that is typed out of habit must not act as keys."""
        screen.hints(("Enter", "to reveal"), *_LINE_HINTS)
        if self._line() == "q":
            self.obey("q")

    def _line(self, tries: Sequence[str] = ()) -> str:
        """The next line that is no command. Those are obeyed on the way."""
        while (text := self.keys.line(tries)) == "?" or (text.startswith(":") and len(text) == 2):
            self.obey(text[-1].lower())
        return text

    def pick(self, choice: "Choice") -> ExerciseResult:
        from rich.table import Table

        numbered, right = {str(number): formula for number, formula in enumerate(choice.options, 1)}, choice.right
        table = Table.grid(padding=(1, 0), expand=True)
        table.add_column(width=2, vertical="middle", style="bold")
        table.add_column(ratio=1)
        for number, formula in numbered.items():
            table.add_row(f"{number})", CardSide(f"$${formula}$$", self.macros))
        out.print()
        out.print(table)
        screen.hints((f"1-{len(numbered)}", "pick"), ("Enter", "give up"), *screen.COMMON_HINTS)
        while (key := self.keys.key().lower()) not in (*numbered, ENTER):
            self.obey(key)
        is_right = key == str(right + 1)
        verdict = ("Right", "bold green") if is_right else ("Wrong" if key else "Given up", "bold red")
        out.print(styled(verdict, f": it is {right + 1}", f", not {key}." if key and not is_right else "."))
        remark = choice.remarks[int(key) - 1] if choice.remarks and key in numbered else ""
        if said := remark or choice.explanation:
            out.print(CardSide(said, self.macros))
        return ExerciseResult(is_right)


class Posed(NamedTuple):
    mode: Mode
    prompt: str
    ask: Callable[[Asker], ExerciseResult]
    is_partial: bool


def pose(
    exercises: "Exercises", card: Card, mode: Mode, rng: Random, wrong_answers: Sequence[str] = ()
) -> Posed | None:
    def is_partial(*keys: str) -> bool:
        return not card.cloze and len(card.answer) - sum(map(len, keys)) > _MUCH_MORE

    if mode is Mode.TYPE and (typed := exercises.typed(card)):
        return Posed(mode, typed.prompt, lambda asker: asker.type(typed), is_partial(typed.key))
    if mode is Mode.CHOICE and (choice := exercises.choice(card, rng, wrong_answers)):
        return Posed(mode, choice.prompt, lambda asker: asker.pick(choice), is_partial(choice.options[choice.right]))
    if mode is Mode.SPOT and (spot := exercises.spot(card, rng)):
        return Posed(mode, spot.prompt, lambda asker: asker.pick(spot), is_partial(spot.prompt, *spot.options))
    if mode is Mode.DRILL and (drill := exercises.drill(card, rng)):
        return Posed(mode, drill.prompt, lambda asker: asker.work(drill), is_partial(drill.working))
    return None
