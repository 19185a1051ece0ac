"""Cards that set a task, and the claims that their answers make."""

from studycli.prose.sentences import Statement
from studycli.prose.tasks import matrices, named, pairs, sequences, solving, worked
from studycli.prose.tasks.question import Question, TaskAnswer
from studycli.prose.text import Prose

# The first that finds its task on a card gives the claims.
_READERS = (
    sequences.differential_equation,
    sequences.recurrence,
    solving.answers,
    matrices.answers,
    worked.answers,
    pairs.answers,
    named.answers,
)


def answers(prose: Prose, statement: Statement) -> list[TaskAnswer]:
    """The claims that a card makes by answering its front, if this is its last statement."""
    card, following = statement.card, prose.statements[statement.number + 1 : statement.number + 2]
    is_last = not any(each.card is card for each in following)
    if not card or card.cloze or not (prose.main_statements(card)[-1:] == [statement] if card.remark else is_last):
        return []
    question = Question(prose, card)
    return next(filter(None, (list(read(question)) for read in _READERS)), []) if question.answered else []
