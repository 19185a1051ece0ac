"""Evaluate statements case by case: in each usable instance of a setting, and for each value of their indices."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from studycli.latex.tree import Op
from studycli.maths.errors import BREAKDOWNS, Undecided, Undefined, Unusable, broken_down
from studycli.maths.setting.evaluator import SettingEvaluator
from studycli.maths.setting.formula import WORK_PER_INSTANCE, Formula
from studycli.maths.setting.instances import Instance, Setting
from studycli.maths.values.arithmetic import TOO_LARGE_FOR_FLOATS, Value
from studycli.maths.values.evaluate import Key

T = TypeVar("T")
# So many, that a case which comes up half the time is next to never missed. Costly formulas make do with the second.
INSTANCES, COSTLY_INSTANCES = 16, 6
COSTLY = 12_000
# With fewer usable instances than this, nothing is concluded.
MIN_INSTANCES = 3
# How often a formula may have no value before the search is given up.
MAX_UNDEFINED = 12


@dataclass(frozen=True)
class Case:
    instance: Instance
    indices: dict[str, int]
    # Of each statement. None if rounding leaves it in doubt.
    truths: tuple[bool | None, ...]
    # Of the last statement, if it has two.
    sides: tuple[Value, ...]
    values: dict[Key, Value]


def in_instances(
    formula: Formula, setting: Setting, work: Callable[[SettingEvaluator], T], wanted: int = INSTANCES
) -> Iterator[T]:
    """Do some work in each usable instance. Raises `Undecided` if too few turn up."""
    done, undefined, spent, reason = 0, 0, 0, "no instance meets the setting's conditions"
    for instance in setting.instances():
        try:
            if not instance.meets_conditions:
                continue
            evaluator = formula.at(instance)
            result = work(evaluator)
        except Unusable as error:
            reason = str(error)
        except (Undefined, OverflowError) as error:
            undefined, reason = undefined + 1, str(error) if isinstance(error, Undefined) else TOO_LARGE_FOR_FLOATS
        except BREAKDOWNS as error:
            raise Undecided(broken_down(error)) from error
        else:
            yield result
            done, spent = done + 1, spent + WORK_PER_INSTANCE - evaluator.budget.left
            if (
                done == wanted
                or (done >= COSTLY_INSTANCES and spent > COSTLY)
                or not (setting.is_random or formula.draws_values)
            ):
                return
        if undefined > MAX_UNDEFINED or not (setting.is_random or formula.draws_values):
            break
    if done < min(wanted, MIN_INSTANCES):
        raise Undecided(reason)


def cases(formula: Formula, setting: Setting) -> Iterator[Case]:
    """The formula's trees are statements."""

    def evaluate(evaluator: SettingEvaluator) -> list[Case]:
        found, last = [], evaluator.trees[-1]
        has_sides = last.op is Op.RELATION and len(last.text) == 1 and last.text != "∈"
        for indices in evaluator.each_case():
            sides = tuple(map(evaluator, last.args)) if has_sides else ()
            truths = (*map(evaluator.truth, evaluator.trees[:-1]), evaluator.truth(last, sides))
            found.append(Case(evaluator.point.instance, indices, truths, sides, evaluator.point.symbols))
        return found

    for found in in_instances(formula, setting, evaluate):
        yield from found
