import subprocess
import sys
from collections import Counter
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from studycli.deck import Cloze, Deletion, Note, NoteKind
from studycli.notes.loaded import LoadedNotes, load
from studycli.source import Source, Span
from studycli.study.exercises import Exercises
from studycli.study.grading import compare
from studycli.ui.formulas import to_unicode


def callout(front, back):
    return f"> [!question] {front}\n" + "".join(f"> {line}\n" for line in back.split("\n")) + "\n"


def document(text):
    return LoadedNotes().add(Source(Path("notes.md"), text))


def card_of(front, back, before=""):
    notes = document(before + callout(front, back))
    return Exercises(notes, ()), notes.cards[-1]


def typed(front, back, before=""):
    exercises, card = card_of(front, back, before)
    return exercises.typed(card)


@pytest.mark.parametrize(
    ("front", "back", "shown", "answer"),
    [
        ("Kinetic energy?", r"$E = \frac12 m v^2$, where $m > 0$ is the mass.", r"E = \boxed{?}", "mv^2/2"),
        (r"What is $\frac{d}{dx} e^x$?", "$e^x$", r"\boxed{?}", "exp(x)"),
        ("Seven eights?", "56.", r"\boxed{?}", "56"),
        ("How many pairs in 20?", r"$\binom{20}{2} = 190$", r"$$\boxed{?}$$", "20 choose 2"),
        ("Roots of $ax^2+bx+c$?", r"$$x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}$$", "x =", "(-b+-sqrt(b^2-4ac))/(2a)"),
        ("State Pythagoras.", "$a^2 + b^2 = c^2$", "in terms of $a$, $b$, $c$.", "c^2 - a^2 = b^2"),
        ("Markov's inequality?", r"For $a > 0$: $P(X \ge a) \le \frac{E[X]}{a}$", "For $a > 0$:", "P(X>=a) <= E[X]/a"),
        ("Cost of merge sort?", r"$O(n \log n)$", r"\boxed{?}", "O(n log n)"),
        ("Free fall?", r"$g \approx 9.81 \text{ m/s}^2$", r"\boxed{?}\text{ m/s}^2", "9.81 m/s^2"),
        ("Its speed?", r"$v = 9.8 \times 3 = 29.4 \text{ m/s}$", r"\boxed{?}\text{ m/s}", "29.4m/s"),
        ("The target?", r"$y = r + \gamma \max_a Q(s, a)$", "y =", "gamma max_b Q(s,b) + r"),
        ("The normal equations?", r"$X^\top X \hat{w} = X^\top y$", "Give an equation.", "X'(Xw - y) = 0"),
        ("The best weight?", r"$w^* = \sum_n a_n x_n$", "w^{*} =", "w = sum a_n x_n"),
        (
            r"On 2D inputs, square $\mathbf{x}^\top \mathbf{z}$.",
            r"$(\mathbf{x}^\top \mathbf{z})^2$",
            "?",
            "(x1z1+x2z2)^2",
        ),
        (r"What is $\int \sin 2x \, dx$?", r"$\sin^2 x + C$", "?", "C - cos(2x)/2"),
        ("Variance?", r"$\mathrm{Var}(X) = E[(X-\mu)^2] = E[X^2] - \mu^2$", r"\mathrm{Var}(X) =", "E[(X-mu)^2]"),
        ("The gradient of $L$?", r"Set it to zero: $$\nabla_w L = w - 2v = 0$$", r"L = \boxed", "w-2v"),
        ("Derive the minimiser.", "$$2w - 2y = 0$$\nand so\n$$w = y + 0$$", "w =", "y"),
        (
            "The hard-margin problem?",
            r"$\min_{\mathbf{w}} \frac12 \|\mathbf{w}\|^2$ subject to $y_n \mathbf{w}^\top \mathbf{x}_n \ge 1$",
            r"subject to $y_n",
            "min w.w/2 s.t. y_n w.x_n >= 1",
        ),
    ],
)
def test_the_key_is_what_the_question_asks_for(front, back, shown, answer):
    exercise = typed(front, back)
    assert shown in exercise.prompt
    assert exercise.key not in exercise.prompt.removeprefix(front)
    assert [exercise.grade(text).outcome for text in (answer, exercise.key, "q + 17")] == ["right", "right", "wrong"]


@pytest.mark.parametrize(
    ("front", "back"),
    [
        ("Capital of France?", "Paris."),
        ("Why is a variance not negative?", r"It is a mean of squares: $E[(X-\mu)^2] \ge 0$."),
        ("The axioms of a norm?", "- $N(x) \\ge 0$\n- $N(x+y) \\le N(x) + N(y)$"),
        ("What is a learning rate?", r"The size of a step. It is often decayed, so that $\eta = 1/t$ or so."),
        ("What of a slack constraint?", "If $f(x) < 0$, its multiplier is zero."),
        ("The penalty?", r"$$c = \begin{cases} 0 & \max_i f_i \le 0 \\ \infty & \text{otherwise} \end{cases}$$"),
        (r"Solve $\sqrt{x + 2} = x$.", "$x = 2$ or $x = -1$, but only $x = 2$ fits."),
        ("Solve $3x = 1$.", "$x = 1/3$ or $0.33$"),
        ("Solve $e^x = 4$.", r"$x = \ln 4$ or $x = 2 \ln 2$"),
        ("Its eigenvalues?", r"$\lambda = 1$, $\lambda = 3$"),
        ("What is a union?", r"$A \cup B$"),
        ("Is $y = 2x + 1$ a line?", "$y = 2x + 1$ is one."),
    ],
)
def test_a_card_with_no_one_formula_for_its_answer_is_not_asked(front, back):
    exercises, card = card_of(front, back)
    assert (exercises.typed(card), exercises.choice(card, Random(0)), exercises.spot(card, Random(0))) == (None,) * 3


@pytest.mark.parametrize(
    ("front", "back", "whole", "other"),
    [
        ("Solve $x^2 = 4$.", "$x = 2$ or $x = -2$", "x = ±2", "x = 2"),
        ("Solve $x^2 = 4$.", "$x = 2, -2$", "x = -2 or x = 2", "2"),
        ("Solve $x^2 = 4$.", r"$$x = 2 \quad\text{or}\quad x = -2$$", "-2, 2", "-2"),
        ("Solve $x^2 = a^2$.", "$x = a$ and $x = -a$.", "±a", "a"),
        ("The roots of $x^3 - x$?", "$x = 0$, $x = 1$ or $x = -1$", "1, 0, -1", "0, 1"),
        ("Solve $x^2 - 5x + 6 > 0$.", "$x < 2$ or $x > 3$", "x > 3 or x < 2", "x < 2"),
        ("Solve $x > 0$, $x^2 < 4$.", "$0 < x < 2$", "0 < x < 2", "-2 < x < 2"),
        ("Electric power?", "$P = VI$ or $P = I^2 R$", "VI", "V/I"),
    ],
)
def test_all_the_solutions_that_a_card_lists_are_wanted(front, back, whole, other):
    exercise = typed(front, back)
    assert (exercise.grade(whole).outcome, exercise.grade(other).outcome) == ("right", "wrong")


@pytest.mark.parametrize(
    ("front", "back", "copies", "answer"),
    [
        ("Expand $(a+b)^2$.", "$a^2 + 2ab + b^2$", ["(a+b)^2", "(b+a)(a+b)", "1*(a+b)^2 + 0"], "b^2+a^2+2ba"),
        ("What is $17 + 25$?", "$42$", ["25+17"], "42"),
        ("Solve $2x + 1 = 7$.", "$x = 3$", ["2x+1=7", "2x - 6 = 0", "x"], "x = 3"),
        ("Solve $x^2 = 4$.", r"$x = \pm 2$", ["x^2=4", "x^2 - 4 = 0"], "x = 2 or x = -2"),
        ("Solve $|x - 2| < 3$.", "$-1 < x < 5$", ["|x-2|<3", "3 > abs(-2 + x)"], "x in (-1, 5)"),
        ("Solve $|x| < 1$.", "$-1 < x < 1$", ["|x|<1", "1 > |x|"], "x > -1 and x < 1"),
        ("Solve $2x - 6 > 0$.", "$x > 3$", ["2x-6>0"], "3 < x"),
        ("Put $x^2 < 1$ another way.", "$|x| < 1$", ["x^2<1"], "-1<x<1"),
        (r"For which $r$ does $\sum_n r^n$ converge?", "$-1 < r < 1$", [], "|r|<1"),
        (r"With $f(x) = x^3$, what is $f'(x)$?", "$f'(x) = 3x^2$", ["f'(x)"], "f'(x) = 3x*x"),
    ],
)
def test_the_question_typed_back_is_no_answer(front, back, copies, answer):
    exercise = typed(front, back)
    assert [exercise.grade(text).outcome for text in (*copies, answer)] == ["copied"] * len(copies) + ["right"]


@pytest.mark.parametrize(
    ("front", "back", "answer", "reason"),
    [
        ("Complete the square in $x^2+6x+5$.", "$(x+3)^2 - 4$", "(x+1)(x+5)", "a sum is wanted"),
        ("Factorise $x^3 - x$.", "$x(x-1)(x+1)$", "x^2 (x - 1) + x (x - 1)", "a product is wanted"),
        ("With $f(x) = e^x$, what is $f(a) f(b)$?", "$f(a) f(b) = e^{a+b}$", "f(a+b)", "still has `f`"),
        (r"What is $\int \sin 2x \, dx$?", r"$\sin^2 x + C$", "-cos(2x)/2", "lacks the constant, `+ C`"),
        ("An antiderivative of $x^2$?", r"$\frac{x^3}{3} + C$", "x^3/3", "lacks the constant"),
        ("A pendulum's period?", r"$T = 2\pi\sqrt{L/g}$", "2pi sqrt(l/g)", "has `L`, and no `l`"),
        ("Where is $x^2 - 1$ negative?", "$-1 < x < 1$", "x^2 - 1 < 0", "not solved for `x`"),
        ("Solve $|x| < 1$.", "$-1 < x < 1$", "|x| < 1 and x < 5", "not solved for `x`"),
        ("Solve $x^2 < 1$.", "$|x| < 1$", "x^2 - 1 < 0", "not solved for `x`"),
        ("The roots of $x^2 - 4$?", r"$x = \pm 2$", "|x| = 2", "not solved for `x`"),
        ("The roots of $x^2 - 4$?", r"$x = \pm 2$", "(x-2)(x+2) = 0", "not solved for `x`"),
    ],
)
def test_an_answer_that_is_neither_right_nor_wrong_is_told_why(front, back, answer, reason):
    grade = typed(front, back).grade(answer)
    assert grade.outcome == "near" and reason in grade.reason


LABELS = r"<!-- given $y_n \in \{-1, 1\}$, $u_n \in \mathbb{R}$ for $n = 1, \dots, 4$ -->" + "\n\n"
KERNEL = r"<!-- given $\mathbf{x}, \mathbf{z} \in \mathbb{R}^2$, $k(\mathbf{x}, \mathbf{z})$ is a kernel -->" + "\n\n"
EXAMPLE = "<!-- given $N = 2$, $t > 0$ -->\n\n"
OPTIMUM = r"<!-- given $c \in \mathbb{R}$; solve $\min_w (w - c)^2 + w^2$ -->" + "\n\n"


@pytest.mark.parametrize(
    ("setting", "back", "answers"),
    [
        (LABELS, "$b = y_n - u_n$", {"1/y_n - u_n": "right", "1 - u_n": "wrong"}),
        ("", "$b = y_n - u_n$", {"1/y_n - u_n": "wrong"}),
        (KERNEL, r"$s = 1 - k(\mathbf{x}, \mathbf{z})$", {"1 - k(z,x)": "right", "1 - k(x,x)": "wrong"}),
        (KERNEL, r"$s = \mathbf{x}^\top \mathbf{z}$", {"x1 z1 + x2 z2": "right", "x1 z1": "wrong"}),
        (LABELS, "$s = \\max(0, 9 - u_n)$", {"9 - u_n": "near", "max(0, 9 y_n^2 - u_n)": "right"}),
        (EXAMPLE, "$s = N^2 t$", {"2 N t": "near"}),
        (OPTIMUM, "$J = (w - c)^2 + w^2$", {"c^2/2": "near", "c^2": "wrong"}),
        (OPTIMUM, "$2w - c = 0$", {"c - 2w = 0": "right", "c^2 = 4 w^2": "near", "2w - c <= 0": "wrong"}),
        (OPTIMUM, "$J(w) = (w - c)^2 + w^2$", {"c^2/2": "wrong"}),
    ],
)
def test_answers_are_graded_in_the_cards_setting(setting, back, answers):
    exercise = typed("What is it?", back, setting)
    assert {text: exercise.grade(text).outcome for text in answers} == answers


@pytest.mark.parametrize(
    ("key", "answer", "hint"),
    [
        (r"\exp(-\frac{|x|^2}{2s^2})", "exp(-|x|^2/s^2)", "Yours has $s^2$ in place of $2 s^2$."),
        (r"\sum_n \phi(x_n)^2", "sum_m k(x_m, x_m)", "The expected formula has no $k$."),
        ("A + B + C", "A + B", "Yours lacks $+ C$."),
        ("x^2", "(1 + x)^2", "It would be right with $+ 1$ left out."),
    ],
)
def test_a_hint_is_put_as_a_person_would_put_it(key, answer, hint):
    assert compare(key, answer).hint == hint


def test_a_counterexample_comes_from_the_setting():
    values = typed("What is it?", r"$s = \mathbf{x}^\top \mathbf{z}$", KERNEL).grade("2 x.z").values
    assert [value.count(",") for value in values.values()] == [1, 1]


def test_a_family_is_shown_apart_from_its_namesake():
    setting = r"<!-- given $u_n \in \mathbb{R}$ for $n = 1, \dots, 4$, $u \in \mathbb{R}$ -->" + "\n\n"
    assert set(typed("What is it?", r"$s = u \sum_n u_n$", setting).grade("u").values) == {"u", "u_1…"}


def test_no_option_or_planted_step_is_right_in_the_setting():
    notes = document(LABELS + callout("Simplify.", "$$y_n^3 u_n + 1 = y_n u_n + y_n^2 = y_n u_n + 1$$"))
    exercises, card = Exercises(notes, ()), notes.cards[0]
    exercise = exercises.typed(card)
    for seed in range(8):
        choice, spot = exercises.choice(card, Random(seed)), exercises.spot(card, Random(seed))
        others = [option for place, option in enumerate(choice.options) if place != choice.right]
        planted = spot.options[spot.right].rpartition("=")[2]
        assert {exercise.grade(text).outcome for text in (*others, planted)} == {"wrong"}


def test_the_constant_of_integration_is_never_the_slip():
    exercises, card = card_of(r"What is $\int x \cos x \, dx$?", r"$x \sin x + \cos x + C$")
    assert all(option.endswith("+ C") for n in range(8) for option in exercises.choice(card, Random(n)).options)


@pytest.mark.parametrize("back", [r"$\frac{1}{36}$", r"$v = 9.8 \times 3 = 29.4$", r"$s = \mathbf{x}^\top \mathbf{z}$"])
def test_a_key_that_no_options_could_hide_is_only_typed(back):
    exercises, card = card_of("What is it?", back)
    assert exercises.typed(card) and exercises.choice(card, Random(0)) is None


def test_the_shapes_and_macros_of_the_notes_apply():
    exercise = typed("Transpose the matrix product $AB$.", r"$\T{(AB)} = \T{B} \T{A}$", r"$\def\T#1{#1^\top}$" + "\n\n")
    assert r"\T" not in exercise.prompt + exercise.key
    assert [exercise.grade(text).outcome for text in ("B'A'", "A'B'")] == ["right", "wrong"]


def test_the_macros_of_a_preamble_apply(tmp_path):
    (tmp_path / "preamble.sty").write_text(r"\def\half#1{\frac{#1}{2}}")
    (tmp_path / "a.md").write_text(callout("The mean?", r"$m = \half{a + b}$"))
    (notes,) = load([tmp_path]).documents
    assert Exercises(notes, ()).typed(notes.cards[0]).grade("a/2 + b/2").outcome == "right"


@pytest.mark.parametrize(("hidden", "in_maths"), [("mc^2", True), ("$E = mc^2$", False)])
def test_the_key_of_a_cloze_is_its_deletion(hidden, in_maths):
    text = "At rest, $E = mc^2$."
    deletions = (
        Deletion(1, Span(text.index(hidden), text.index(hidden) + len(hidden)), in_maths=in_maths),
        Deletion(2, Span(3, 7)),
    )
    cloze = Cloze(text, tuple(sorted(deletions, key=lambda deletion: deletion.span)))
    formula, word = Note(Path("n.md"), 1, Span(0, 1), "d", None, (), NoteKind.CLOZE, cloze, text, "", "n").cards
    exercises = Exercises(document(""), refuted=())
    exercise = exercises.typed(formula)
    assert "mc" not in exercise.prompt and r"\boxed{?}" in exercise.prompt
    assert [exercise.grade(text).outcome for text in ("c^2 m", "E = mc^2", "mc")] == ["right", "right", "wrong"]
    assert exercises.typed(word) is None


def test_a_refuted_card_is_never_asked():
    steps = "$$(a+b)^2 = (a+b)(a+b) = a^2 + ab + ba + b^2 = a^2 + {}ab + b^2$$"
    notes = document(callout("Expand.", steps.format(2)) + callout("Expand again.", steps.format(3)))
    exercises, rng = Exercises(notes, {notes.cards[1].id}), Random(0)
    sound, wrong = ([exercises.typed(c), exercises.choice(c, rng), exercises.spot(c, rng)] for c in notes.cards)
    assert all(sound) and not any(wrong)


FORMULAS = [
    r"k(\mathbf{x}, \mathbf{z}) = (1 + \mathbf{x}^\top \mathbf{z})^p",
    r"f(x) = \frac{1}{\sigma \sqrt{2\pi}} e^{-\frac{(x - \mu)^2}{2\sigma^2}}",
    r"S = \frac{a(1 - r^n)}{1 - r}",
    r"s = v_0 t + \frac12 a t^2",
    r"T = 2\pi \sqrt{\frac{L}{g}}",
    r"\frac{d}{dx} x^n = n x^{n-1}",
    r"\cos(a + b) = \cos a \cos b - \sin a \sin b",
    r"P(k) = \frac{\lambda^k e^{-\lambda}}{k!}",
    r"s^2 = \frac{1}{n-1} \sum_{i=1}^n (x_i - m)^2",
    r"V = \frac43 \pi r^3",
    r"\sigma(t) = \frac{1}{1 + e^{-t}}",
    r"h(\mathbf{x}) = \sum_n a_n y_n \mathbf{x}_n^\top \mathbf{x} + b",
]


@pytest.fixture(scope="module")
def choices():
    notes = document("".join(callout(f"Formula {n}?", f"$${latex}$$") for n, latex in enumerate(FORMULAS)))
    exercises, rng = Exercises(notes, ()), Random(1)
    made = [(exercises.typed(card), exercises.choice(card, rng)) for _ in range(8) for card in notes.cards]
    assert sum(choice is None for _, choice in made) < 4
    return [(exercise, choice) for exercise, choice in made if choice]


def test_only_the_right_option_is_right_and_no_two_are_equal(choices):
    for exercise, choice in choices[: len(FORMULAS)]:
        assert [exercise.grade(option).outcome == "right" for option in choice.options] == [
            place == choice.right for place in range(4)
        ]
        assert all(compare(*pair).outcome == "wrong" for pair in combinations(choice.options, 2))


def likeness(option, options):
    return sum(SequenceMatcher(None, option, other).ratio() for other in options)


STRATEGIES = {
    "first": lambda option, options: -options.index(option),
    "longest": lambda option, _: len(option),
    "shortest": lambda option, _: -len(option),
    "most like the others": likeness,
    "least like the others": lambda option, options: -likeness(option, options),
    "fewest minus signs": lambda option, _: -option.count("−"),
    "fewest digits": lambda option, _: -sum(map(str.isdigit, option)),
    "most symbols, then shortest": lambda option, _: (len(set(filter(str.isalpha, option))), -len(option)),
    "most symbols": lambda option, _: len(set(filter(str.isalpha, option))),
}


def test_no_simple_strategy_finds_the_right_option(choices):
    wins = Counter()
    for _, choice in choices:
        options = [to_unicode(option) for option in choice.options]
        for name, score in STRATEGIES.items():
            scores = [score(option, options) for option in options]
            wins[name] += (scores[choice.right] == max(scores)) / scores.count(max(scores)) / len(choices)
    print({name: round(share, 2) for name, share in wins.items()})
    assert max(wins.values()) < 0.38


def test_a_rescaled_objective_is_no_wrong_option():
    exercises, card = card_of("The problem?", r"$\min_{\mathbf{w}} \frac12 \|\mathbf{w}\|^2$")
    assert exercises.typed(card) and exercises.choice(card, Random(0)) is None


def test_the_planted_step_is_the_first_that_does_not_follow():
    back = r"""$$\begin{aligned} (x + y)^2 - (x - y)^2 &= x^2 + 2xy + y^2 - (x - y)^2 \\
        &= x^2 + 2xy + y^2 - (x^2 - 2xy + y^2) \\ &= 2xy + 2xy \\ &= 4xy \end{aligned}$$"""
    exercises, card = card_of("Simplify a difference of squares.", back)
    spots = [exercises.spot(card, Random(seed)) for seed in range(12)]
    assert {spot.right for spot in spots} == {0, 1, 2, 3}
    for spot in spots:
        start, *lines = " ".join(spot.options).split(" = ")
        assert [compare(start, line).outcome for line in lines[: spot.right + 1]] == ["right"] * spot.right + ["wrong"]


def test_a_card_of_several_screens_is_only_recalled():
    exercises, card = card_of("Add them.", f"$${' + '.join('x' * 1500)} = 1500 x = 750 x + 750 x$$")
    assert (exercises.typed(card), exercises.choice(card, Random(0)), exercises.spot(card, Random(0))) == (None,) * 3


def test_a_derivation_that_cannot_be_verified_is_not_asked():
    exercises, card = card_of("The power in a resistor?", "$$P = VI = I^2 R = V^2 / R$$")
    assert exercises.typed(card) and "step" not in exercises.spot(card, Random(0)).prompt


def test_the_study_package_loads_without_numpy():
    code = "import sys, studycli.study, studycli.ui.grades; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
