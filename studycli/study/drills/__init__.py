"""Small problems with fresh numbers, made from a card's own formula."""

from random import Random

from studycli.deck import Card
from studycli.latex.expansion import Macro
from studycli.references.catalogue import References
from studycli.study.drills.formulas import formulas_of
from studycli.study.drills.problem import Drill, problem_for
from studycli.study.drills.tasks import with_other_coefficients


def make_drill(card: Card, macros: dict[str, Macro], references: References, rng: Random) -> Drill | None:
    if task := with_other_coefficients(card, macros, rng):
        return task
    formulas = formulas_of(card, macros, references)
    rng.shuffle(formulas)
    return next(filter(None, (problem_for(each, rng) for each in formulas)), None)
