import math
from pathlib import Path
from random import Random

import pytest

from studycli.latex.readings import Reading
from studycli.latex.tokens import LatexError
from studycli.latex.tree import Op
from studycli.latex.typed.answer import printed, read_answer
from studycli.maths.slips.generate import slips
from studycli.study.grading import compare

MARKS = {"right": "+", "wrong": "-", "copied": "-", "near": "-", "unreadable": "?"}


def answer_sheet():
    sheet = {}
    for line in Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("  "):
            sheet[next(reversed(sheet))].append((line[2], line[4:]))
        elif line and not line.startswith("#"):
            assert line not in sheet
            sheet[line] = []
    return sheet


@pytest.mark.parametrize(("expected", "answers"), answer_sheet().items(), ids=list(answer_sheet()))
def test_answers_are_graded_as_marked(expected, answers):
    assert [(MARKS[compare(expected, typed).outcome], typed) for _, typed in answers] == answers


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "a", "x", "2", "3", "10"])
    form = rng.choice([r"A + B", r"A - (B)", r"(A) \cdot (B)", r"\frac{A}{B}", r"(A)^2", r"\sin(A)", r"\exp(-(A))"])
    return form.replace("A", random_formula(rng, depth - 1)).replace("B", random_formula(rng, rng.randrange(depth)))


def as_python(node):
    """Plain text that is also Python, so that Python can say what it comes to."""
    args = [f"({as_python(arg)})" for arg in node.args]
    joints = {Op.ADD: " + ", Op.PRODUCT: "*", Op.DOT: "*", Op.DIVIDE: "/", Op.POWER: "**"}
    if node.op in joints:
        return joints[node.op].join(args)
    return {Op.NEGATE: "-", Op.BRACKET: "", Op.TRANSPOSE: ""}.get(node.op, node.text) + "".join(args)


def values(node):
    points = [(0.7, 1.3, 0.4), (1.9, 0.6, 1.1), (-0.8, 0.35, -1.45)]
    names = {"sin": math.sin, "cos": math.cos, "exp": math.exp}
    try:
        return [eval(as_python(node), names | dict(zip("xya", point, strict=True))) for point in points]
    except ArithmeticError:
        return None


def differ(first, second):
    return any(abs(one - other) > 1e-7 * (1 + abs(one)) for one, other in zip(first, second, strict=True))


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.exhaustive
def test_no_slip_that_changes_the_value_is_accepted(seed):
    rng, wrong = Random(seed), []
    while len(wrong) < 4:
        tree = read_answer(random_formula(rng, 3), Reading()).parts[0]
        if tree.has(Op.SYMBOL) and values(tree):
            wrong = [slip.tree for slip in slips(tree) if values(slip.tree) and differ(values(tree), values(slip.tree))]
    latex = printed(tree)
    assert compare(latex, as_python(tree)).outcome == "right"
    for number, slipped in enumerate(rng.sample(wrong, min(8, len(wrong)))):
        typed = (printed, as_python)[number % 2](slipped)
        assert compare(latex, typed).outcome != "right", typed
        assert compare(f"u + v = {latex}", f"{typed} - v = u").outcome != "right", typed
    assert compare(rf"u + v \le {latex}", f"{printed(slipped)} - v >= u").outcome != "right"


def test_a_wrong_answer_shows_where_it_differs_and_its_repair():
    grade = compare("(1 + x)^2", "(1-x)**2")
    x = float(grade.values["x"])
    assert [float(side) for side in grade.sides] == pytest.approx([(1 + x) ** 2, (1 - x) ** 2], rel=1e-3)
    assert grade.read_as == "(1 - x)^2"
    assert grade.hint == "It would be right with the sign of $x$ flipped."


def test_a_wrong_equation_shows_a_point_that_solves_only_one():
    grade = compare("x + y = 2", "x = 3 - y")
    assert grade.sides == ("holds", "does not hold")
    assert float(grade.values["x"]) + float(grade.values["y"]) == pytest.approx(2, abs=1e-4)


@pytest.mark.parametrize(
    "typed",
    [
        "9^9^9^9",
        "(10^7)!",
        "99999999!!",
        "sum_{i=1}^{10^12} i",
        "sum_{i=1}^{9999} sum_{j=1}^{9999} i j",
        "(10^40) choose (10^20)",
        "exp(exp(exp(exp(9))))",
        "sin(10^9^9)",
        "[[1,1],[1,0]]^(10^9)",
        "(" * 400 + "x" + ")" * 400,
        "-" * 900 + "x",
        "x" + "!" * 900,
        "x/" * 450 + "x",
        "x+" * 5000 + "x",
        "sum(" * 22 + "x" + ")" * 22,
        r"\def\a{\a\a}\a",
    ],
    ids=lambda typed: typed[:24],
)
def test_work_on_an_answer_is_bounded(typed):
    assert compare("x + 1", typed).outcome in ("wrong", "near", "unreadable")


@pytest.mark.parametrize("expected", ["9^{9^{9^9}}", r"\sum_{i=1}^{10^{12}} i"])
def test_an_expected_formula_past_a_limit_is_said_to_be(expected):
    grade = compare(expected, "2")
    assert grade.outcome == "near" and "the limit of" in grade.reason


def test_scrambled_text_gets_a_grade():
    rng = Random(0)
    pieces = [*"xyz012+-*/^_()[]{}|,.=<!'\\ ²√∑", "sin", "sum", "sqrt", " choose ", "e^", r"\frac", "max", "int", "d"]
    for _ in range(300):
        typed = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        assert compare(r"\sum_i w_i q_i \le 7", typed).outcome != "right"


def test_an_expected_formula_that_cannot_be_read_is_an_error():
    with pytest.raises(LatexError, match="unknown command"):
        compare(r"\nosuch", r"\nosuch")


@pytest.mark.parametrize(
    ("expected", "typed", "is_told"),
    [
        ("1/3", "0.33", True),
        (r"\pi", "3.1", True),
        ("1/3", "0.34", False),
        ("1/3", "0.334", False),
        ("0.125", "0.13", False),
    ],
)
def test_a_number_with_too_few_digits_is_told_how_many(expected, typed, is_told):
    grade = compare(expected, typed)
    assert (grade.outcome, "3 significant digits" in grade.reason) == ("wrong", is_told)
