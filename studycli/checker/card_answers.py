"""Whether the answer of a card rests on a check. `A = 2πr² = 2r²π` has a true link and a wrong answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from studycli.checker.findings import Claim, OpenAnswer, Verdict
from studycli.checker.forms import form_fault
from studycli.checker.yes_or_no import ASKS_WHETHER, NO, YES, opening_of
from studycli.deck import Card, CardId, Deletion, NoteKind
from studycli.latex.notation import ORDERS
from studycli.latex.tree import PRODUCTS, Node, Op, number
from studycli.maths.calls import is_label
from studycli.maths.names import BAR
from studycli.maths.numbers.decimals import literal
from studycli.maths.subjects.connectives import complemented
from studycli.maths.subjects.probability_notation import MEANINGS, applications
from studycli.notes.comments import keyword_at
from studycli.notes.regions import RegionKind
from studycli.prose.cues import pattern, phrases, words
from studycli.prose.roles import Role, role_of
from studycli.prose.sentences import Statement, wording
from studycli.prose.tasks.question import letters_of, shape_of
from studycli.prose.text import Prose

_CONCLUSION, _NEEDS = phrases("conclusion"), words("needs")
_DIGITS, _IS_A_NUMBER = re.compile(r"[-−]?\d[\d.,/]*"), pattern("is_a_number")
_UNCHECKED_TOPIC = phrases("topic_unchecked")
_WORDS_OF_A_REMARK = 6
# A front with more words than this tells a story, and does not just spell out a sum.
_WORDS_OF_A_SUM = 14
_SETTLE = "say what it should be with an `expect` comment, or waive it with `<!-- waive: reason -->`"
# These were compared with something, or belong to a problem that was solved.
_HARMLESS = frozenset(
    ("restated", "restated-in-setting", "same-sides", "only-brackets", "trait-spelled-out", "premise-repeated")
) | {
    "posed",
    "answer-name",
    "case",
    "constraint",
    "objective-name",
    "solved-problem",
    "condition-met",
    "objective-defined",
}


def _has(*ops: Op) -> Callable[[Node], bool]:
    return lambda node: node.op in ops


def _is_function(*names: str) -> Callable[[Node], bool]:
    return lambda node: node.op is Op.FUNCTION and node.text in names


def _applies(*meanings: str, letters: str) -> Callable[[Node], bool]:
    """Whether a node is one of some operators of probability, or a letter that is customary for it."""
    return lambda node: node.op is Op.SYMBOL and (MEANINGS.get(node.text) in meanings or node.text in letters)


def _complements(signs: str) -> Callable[[Node], bool]:
    return lambda node: bool((inner := complemented(node)) and set(inner.bare.text) & set(signs))


def _is_second_derivative(node: Node) -> bool:
    is_nested = node.op is Op.DERIVATIVE and (node.args[1] != number(1) or node.args[2].has(Op.DERIVATIVE, Op.PRIME))
    return is_nested or (node.op is Op.PRIME and node.text == "′′")


# What a question may ask for in words, and how a formula shows that it is about that.
_TOPICS: list[tuple[re.Pattern[str], Callable[[Node], bool]]] = [
    (phrases("topic_second_derivative"), _is_second_derivative),
    (phrases("topic_derivative"), _has(Op.DERIVATIVE, Op.PRIME, Op.LIMIT)),
    (phrases("topic_integral"), _has(Op.INTEGRAL)),
    (phrases("topic_determinant"), lambda node: node.op is Op.BARS or node.text == "det"),
    (phrases("topic_conjugate"), lambda node: BAR in node.text or node.text == "*"),
    (phrases("topic_variance"), _applies("variance", "covariance", "deviation", letters="σs")),
    (phrases("topic_covariance"), _applies("covariance", "correlation", letters="σΣ")),
    (phrases("topic_deviation"), lambda node: node.op is Op.ROOT or _applies("deviation", letters="σs")(node)),
    (phrases("topic_mean"), _applies("mean", letters="μ")),
    (phrases("topic_divergence"), lambda node: node.text == "div" or _is_second_derivative(node)),
    (phrases("topic_curl"), lambda node: node.text in ("curl", "rot")),
    (phrases("topic_union"), _complements("∪⋃")),
    (
        phrases("topic_intersection"),
        lambda node: _complements("∩⋂")(node) or ("∩" in node.text and node.has(Op.NUMBER)),
    ),
    (_UNCHECKED_TOPIC, lambda _: False),
    (phrases("topic_sine"), _is_function("sin", "sinh", "arcsin", "arsinh")),
    (phrases("topic_cosine"), _is_function("cos", "cosh", "arccos", "arcosh")),
]


def _unreduced(tree: Node) -> Node:
    """The `a` of `a mod n`, which a congruence is about."""
    return (tree.args[0] if tree.op is Op.MODULO else tree).bare


@dataclass
class Tested:
    """The statements that were put to a test other than that of their own links."""

    # Those whose definitions a link used that was verified in a setting, and whether a setting solves one's problem.
    in_setting: set[Statement]
    is_solved: Callable[[Statement], bool]
    # Those that were verified as the answer to a task, and those whose definitions a verified link used.
    answers: set[Statement] = field(default_factory=set)
    definitions: set[Statement] = field(default_factory=set)
    # Those that a card asks about, and rightly says are false.
    denied: set[Statement] = field(default_factory=set)
    # Those that agree with a reference: the one that their card asks for, or another.
    as_asked: set[Statement] = field(default_factory=set)
    unasked: set[Statement] = field(default_factory=set)


def open_answers(prose: Prose, claims: Sequence[Claim], tested: Tested) -> dict[CardId, OpenAnswer]:
    """The cards that have a verified claim and no refuted one, and yet are only partly checked."""
    by_card: dict[CardId | None, list[Claim]] = {}
    for claim in claims:
        by_card.setdefault(claim.card, []).append(claim)
    found = {}
    for note in prose.document.notes:
        card = note.cards[0]
        verdicts = {claim.verdict for claim in by_card.get(card.id, ())}
        is_passing = Verdict.VERIFIED in verdicts and Verdict.REFUTED not in verdicts
        if is_passing and (fault := _CardAnswer(prose, card, by_card[card.id], tested).fault()):
            found[card.id] = fault
    return found


class _CardAnswer:
    def __init__(self, prose: Prose, card: Card, claims: Sequence[Claim], tested: Tested) -> None:
        self.prose, self.card, self.claims, self.tested = prose, card, claims, tested
        statements = prose.main_statements(card)
        # Either side of a two-way note may be the answer.
        self.asked = [] if card.kind is NoteKind.TWO_WAY else prose.question_of(card)
        self.answered = statements[len(self.asked) :]
        self.opening = opening_of(card)

    def fault(self) -> OpenAnswer | None:
        last = self.answered[-1:] or [each for each in self.tested.answers if each.card is self.card]
        if self._is_expected() or self._says_rightly():
            return None
        if not self.tested.answers.isdisjoint(last):
            return None
        if recalled := [each for each in self.answered or self.asked if each in self.tested.as_asked]:
            return self._beside(recalled)
        in_words = self._at(self.card.line, "its answer is in words, which are not checked", _SETTLE)
        if self._answers_in_words() or self._hides_a_number():
            return in_words
        # A reason is no answer.
        checked = [each for each in self.answered if self._is_checked(each) and role_of(each) is not Role.RECALLED]
        for statement in self.answered:
            if statement not in checked and self._is_loose(statement, checked):
                return self._open(statement)
        if not self.tested.answers.isdisjoint(self.answered) and not _UNCHECKED_TOPIC.search(shape_of(self.card.front)):
            return None
        if not checked:
            unchecked = next((each for each in self.answered if each.signs and not self._is_checked(each)), None)
            return self._open(unchecked) if unchecked else in_words
        if self.tested.unasked.issuperset(checked):
            reason = "it is a known result, but its question does not name that one"
            return self._at(checked[0].line, reason, f"name the result in the question; or {_SETTLE}")
        if self._sets_up_a_sum(checked[0]):
            reason = "its arithmetic is right, but whether that answers the question is not checked"
            return self._at(checked[0].line, reason, f"put the sum in the question; or {_SETTLE}")
        faults = list(map(form_fault, checked))
        if all(faults):
            remedy = f"give it in the form asked for; or {_SETTLE}"
            return self._at(checked[-1].line, f"its answer is equal, but {faults[-1]}", remedy)
        if missing := self._unanswered(checked):
            remedy = "start the answer from what is asked, as in `… = …`"
            return self._at(checked[0].line, f"nothing verified in its answer is about {missing}", remedy)
        return None

    def _sets_up_a_sum(self, statement: Statement) -> bool:
        """Whether it works with numbers that the question gives only in its words."""
        first = statement.trees[0]
        if self.card.kind is not NoteKind.BASIC or not first or letters_of(first) or literal(first):
            return False
        asked = [tree for each in self.asked for tree in each.trees if tree]
        is_in_words = all(literal(each) or is_label(each) for each in asked)
        return is_in_words and len(shape_of(self.card.front).split()) > _WORDS_OF_A_SUM

    def _beside(self, recalled: list[Statement]) -> OpenAnswer | None:
        """What else may be a part of an answer that has the result asked for. A formula amid prose is a remark."""
        checked = [each for each in self.answered if each in recalled or self._is_checked(each)]
        for statement in self.answered:
            items = statement.sentence.items
            is_remark = sum(isinstance(item, str) and item.isalpha() for item in items) >= _WORDS_OF_A_REMARK
            is_remark &= role_of(statement) is not Role.CONCLUDED
            is_remark &= not any(
                each in recalled and each.region is statement.region for each in statement.sentence.statements
            )
            is_range = all(claim.code in ("bound", "list") for claim in self._own(statement)) and bool(statement.signs)
            if statement in recalled and not self._is_checked(statement) and self._own(statement):
                return self._open(statement)
            if statement not in checked and not (is_remark or is_range) and self._is_loose(statement, checked):
                return self._open(statement)
        return None

    def _at(self, line: int, reason: str, remedy: str) -> OpenAnswer:
        return OpenAnswer(str(self.prose.document.source.path), line, reason, remedy)

    def _own(self, statement: Statement) -> list[Claim]:
        start, end = statement.chain.span
        return [claim for claim in self.claims if start <= claim.offsets.start < end]

    def _is_expected(self) -> bool:
        """Whether a comment says what the card is to be tested by."""
        scanned = self.prose.document.scan
        comments = (each for each in scanned.within(self.card.span) if each.kind is RegionKind.COMMENT)
        return any(keyword_at(scanned.text, each.inner.start) == "expect" for each in comments)

    def _says_rightly(self) -> bool:
        """Whether its yes or no to "Is it true that A = B?" is verified, and any equation that it gives after that."""
        is_asked = self.opening in YES and ASKS_WHETHER.fullmatch(shape_of(self.card.front))
        is_right = (is_asked and all(map(self._is_checked, self.asked[:1]))) or not self.tested.denied.isdisjoint(
            self.asked
        )
        return is_right and not any(
            self._is_loose(each, self.asked) for each in self.answered if not self._is_checked(each)
        )

    def _answers_in_words(self) -> bool:
        """Whether it opens with yes or no, or draws a conclusion from its last formula: "..., so the least is 3"."""
        if not self.answered or self.card.kind is not NoteKind.BASIC:
            return False
        last = self.answered[-1]
        rest, following = wording(last.sentence.items[last.position + 1 :]), last.sentence.following
        after = following.text if following and following.card is self.card else ""
        is_concluded = _CONCLUSION.search(rest) or _CONCLUSION.match(after) or _IS_A_NUMBER.search(after)
        return bool(is_concluded) or self.opening in YES | NO

    def _hides_a_number(self) -> bool:
        """Whether a cloze deletes a number that stands outside its formulas."""

        def marked(deletion: Deletion, text: str) -> str:
            return "\0" if _DIGITS.fullmatch(text) and not deletion.in_maths else text

        return self.card.cloze is not None and "\0" in self.card.cloze.rewrite(marked)

    def _is_checked(self, statement: Statement) -> bool:
        own = self._own(statement)

        is_sound = all(claim.verdict is Verdict.VERIFIED or claim.code in _HARMLESS for claim in own)
        return is_sound and any(claim.verdict is Verdict.VERIFIED for claim in own)

    def _is_loose(self, statement: Statement, checked: list[Statement]) -> bool:
        """Whether it may be the answer or a part of it, unlike a condition, a reason or the name of a symbol."""
        role, tree = role_of(statement), statement.trees[0]
        if (role.is_assumed and role is not Role.SOUGHT) or self._serves_setting(statement):
            return False
        if statement.signs:
            is_declaration = statement.signs in ("∈", ":→") or all(
                claim.code in _HARMLESS for claim in self._own(statement)
            )
            is_declaration |= statement.signs.strip(ORDERS + "≠") == "" and self._follows(statement, checked)
            is_step = statement in self.tested.definitions and self._is_about_question(statement)
            return not (is_declaration or is_step or self._is_solution(statement))
        if tree and (is_label(tree) or tree.op is Op.LIST):
            return False
        sides = [side.bare for each in (*self.asked, *checked) for side in each.trees if side]
        is_result = role is Role.CONCLUDED or statement is self.answered[0]
        known = sides if is_result else [node for side in sides for node in side.walk()]
        return not tree or tree.bare not in known

    def _follows(self, statement: Statement, checked: list[Statement]) -> bool:
        """Whether it is a range with only commas between it and a checked statement, as the `n ≠ -1` of a rule is."""
        before = reversed(statement.sentence.items[: statement.position])
        run = takewhile(lambda item: item == "," or item in _NEEDS or isinstance(item, Statement), before)
        return all(claim.code == "bound" for claim in self._own(statement)) and any(item in checked for item in run)

    def _is_solution(self, statement: Statement) -> bool:
        """Whether it is an `x = 2` whose value was put into the question."""
        return statement in self.tested.answers and statement.signs == "="

    def _serves_setting(self, statement: Statement) -> bool:
        return statement in self.tested.in_setting or self.tested.is_solved(statement)

    def _is_about_question(self, definition: Statement) -> bool:
        """Whether a definition only names something of the question, on the way to the answer."""
        asked = [node for each in self.asked for tree in each.trees if tree for node in tree.walk()]
        return definition.trees[-1] in asked

    def _open(self, statement: Statement) -> OpenAnswer:
        claim = next((each for each in self._own(statement) if each.verdict is not Verdict.VERIFIED), None)
        latex = claim.latex if claim else self.prose.quote(statement.chain.span)
        remedy = f'if it is not the answer, open it with "let" or "where"; or {_SETTLE}'
        return self._at(claim.line if claim else statement.line, f"`{latex}` in its answer is not checked", remedy)

    def _unanswered(self, checked: list[Statement]) -> str | None:
        """The formula or the operation that the question asks about, if no verified statement has it."""
        nodes = [node for each in checked for tree in each.trees if tree for node in tree.walk()]
        written = [tree.bare for each in self.asked for tree in each.trees if tree]
        # A term or a factor of something larger is not what that is about.
        wholes = (
            node
            for node in nodes
            if node.op not in (Op.ADD, *PRODUCTS) or all(arg.bare in written for arg in node.args)
        )
        operands = {arg.bare for node in wholes if node.bare is node for arg in node.args}
        operands |= {found.operand.bare for node in nodes[:1] for found in applications(node)}
        operands |= {tree.bare for each in checked for tree in each.trees if tree}
        subjects = [each for each in self.asked if self._is_subject(each) and not self._serves_setting(each)]
        is_met = (
            each in self.tested.definitions or any(tree and _unreduced(tree) in operands for tree in each.trees)
            for each in subjects
        )
        if subjects and not any(is_met):
            return f"`{self.prose.quote(subjects[0].chain.span)}`"
        named = [each for each in self.asked if not each.signs and (tree := each.trees[0]) and tree.op is Op.SYMBOL]
        shown = {name for each in checked for tree in each.trees if tree for name in letters_of(tree)}
        if named and shown and shown.isdisjoint(name for tree in written for name in letters_of(tree)):
            return f"`{self.prose.quote(named[0].chain.span)}`"
        front = shape_of(self.card.front) if self.card.kind is NoteKind.BASIC else ""
        asked = ((cue.search(front), is_about) for cue, is_about in _TOPICS)
        return next((f'"{found[0]}"' for found, is_about in asked if found and not any(map(is_about, nodes))), None)

    def _is_subject(self, statement: Statement) -> bool:
        """Whether a formula of the question is to be worked on or solved."""
        tree, role = statement.trees[0], role_of(statement)
        if statement.signs:
            return role is Role.SOUGHT and statement.signs == "=" and bool(tree and not is_label(tree))
        is_point = tree and (tree.op is Op.LIST or (tree.text.startswith("(,") and all(map(literal, tree.args))))
        return bool(tree and tree.args and not is_label(tree) and not is_point)
