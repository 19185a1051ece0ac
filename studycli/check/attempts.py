"""Try a link under each sensible reading."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from studycli.latex.notation import ORDERS
from studycli.latex.readings import Reading, readings
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Op
from studycli.maths.context import Context
from studycli.maths.errors import Clash, OverBudget, Undecided, Undefined
from studycli.maths.names import INDEX_LETTERS
from studycli.maths.trials.proof import prove
from studycli.maths.trials.results import Result, Status
from studycli.maths.trials.testing import PATIENCE, run
from studycli.maths.trials.trial import Link, Trial
from studycli.maths.values.arithmetic import TOO_LARGE
from studycli.maths.values.budget import Budget

WORK_PER_READING = 80_000
# Of the other readings, how many to try in the hope of verifying, and how many before refuting.
HOPEFUL_READINGS = 3
CAUTIOUS_READINGS = 16
# Gives the link as it is parsed under a reading.
Parse = Callable[[Reading], Link]


@dataclass(slots=True)
class Attempt:
    reading: Reading
    context: Context
    link: Link | None
    outcome: Result | Exception

    @property
    def result(self) -> Result | None:
        return self.outcome if isinstance(self.outcome, Result) else None

    @property
    def status(self) -> Status | None:
        return self.result.status if self.result else None

    @property
    def is_over_budget(self) -> bool:
        return isinstance(self.outcome, OverBudget)


def attempt(parse: Parse, context: Context, reading: Reading | None = None, patience: int = PATIENCE) -> Attempt:
    reading, link = reading or Reading(), None
    outcome: Result | Exception
    try:
        link = parse(reading)
        outcome = _tested(Trial(link, context, reading, Budget(WORK_PER_READING)), patience)
    except (LatexError, Undecided, Undefined, Clash) as error:
        outcome = error
    except OverflowError:
        outcome = OverBudget(TOO_LARGE)
    return Attempt(reading, context, link, outcome)


def thoroughly(quick: Result) -> Result | None:
    """Test on, past the first counterexample."""
    with suppress(Undecided, Undefined, OverflowError):
        return _tested(quick.trial.again(Budget(WORK_PER_READING)), PATIENCE)
    return None


def _tested(trial: Trial, patience: int) -> Result:
    result = Result(trial, Status.UNRELATED) if _is_unrelated(trial) else run(trial, patience)
    if result.status is Status.HOLDS:
        prove(result)
    return result


def _is_unrelated(trial: Trial) -> bool:
    """Whether too much would have to cancel for the link to be worth evaluating."""
    if any(condition.text == "=" for condition in trial.conditions) or trial.link.sign in ORDERS:
        return False
    left, right = (names - INDEX_LETTERS for names in trial.symbols)
    has_lone_function = any(name.endswith(")") for name in left ^ right)
    is_mutual = bool(left - right and right - left)
    return (is_mutual and len(left ^ right) > 2) or (has_lone_function and (is_mutual or Op.INTEGRAL in trial.ops))


def attempts(parse: Parse, context: Context, likely_only: bool, made: Sequence[Attempt] = ()) -> Iterator[Attempt]:
    """Each is dropped at its first counterexample. Those that were `made` before are not made again."""
    for reading in readings(HOPEFUL_READINGS if likely_only else CAUTIOUS_READINGS, likely_only):
        earlier = (each for each in made if each.context is context and each.reading.picks == reading.picks)
        tried = next(earlier, None) or attempt(parse, context, reading, patience=1)
        reading.asked |= tried.reading.asked
        yield tried
        if tried.is_over_budget:
            return
