import multiprocessing
import time
from pathlib import Path

import pytest
from checking import findings, refuted, report, verdicts

from studycli.checker import parallel, proofreader
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source


def test_a_refutation_has_a_place_a_counterexample_and_a_repair():
    note = "Intro.\n\n$$\n\\begin{aligned}\n(t-3)^2 &= (t-3)(t-3) \\\\\n&= t^2 + 6t + 9\n\\end{aligned}\n$$"
    first, second = report(note).claims
    assert (first.line, second.line, second.end_line) == (5, 6, 6)
    t = float(second.counterexample["t"])
    assert [float(side) for side in second.sides] == pytest.approx([(t - 3) ** 2, (t + 3) ** 2], rel=1e-5)
    assert second.repair == "holds with the sign of `6 t` flipped"
    assert Source(Path("note.md"), note).text_at(second.span) == "6t"


def test_an_approximation_that_is_off_in_a_written_digit_gives_the_exact_value():
    (finding,) = findings(r"$\binom{40}{4} + 2 \approx 91,391$")
    assert (finding.verdict, finding.remark) == ("verified", "the exact value is 91,392")
    assert verdicts(r"$\binom{40}{5} \approx 91,390$") == ["refuted"]


def test_verified_says_how_and_under_what():
    assert findings(r"$(t+1)^2 = t^2 + 2t + 1$")[0].reason == "proved exactly"
    assert findings(r"$\sum_{k=0}^\infty q^k = \frac{1}{1-q}$")[0].assumptions == ("|q| < 1",)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{t} - \frac{1}{t + 1} = (t^2 + t)^{-1}",
        r"0.1 + \frac15 = 30\%",
        r"\sqrt{18} = 3\sqrt{2}",
        r"(1 + i)^2 = 2i",
        r"\begin{cases} 1 & \frac12 = \frac24 \\ 0 & \text{otherwise} \end{cases} = \frac12 + \frac12",
    ],
)
def test_what_is_proved(latex):
    assert [finding.reason for finding in findings(f"${latex}$")] == ["proved exactly"]


def test_declared_shapes_that_cannot_fit_are_refuted():
    note = r"Let $M \in \mathbb{R}^{r \times c}$ and $u \in \mathbb{R}^r$. Put $s = M u$."
    (finding,) = refuted(note)
    assert "a matrix of size r×c cannot be multiplied by a column vector of length r" in finding.reason
    assert not refuted(note.replace("M u", "M^T u"))


CARD = r"""> [!question]- With $\psi(\mathbf{u}) = (u_1^2, \sqrt{2} u_1 u_2, u_2^2)$, what is $\psi(\mathbf{u})^\top \psi(\mathbf{v})$?
> $\psi(\mathbf{u})^\top \psi(\mathbf{v}) = u_1^2 v_1^2 + 2 u_1 u_2 v_1 v_2 + u_2^2 v_2^2 = (\mathbf{u}^\top \mathbf{v})^2$"""  # noqa: E501


def test_an_answer_is_checked_with_the_definitions_of_its_question():
    assert verdicts(CARD) == ["stated", "verified", "verified"]


@pytest.mark.parametrize(
    ("old", "new"), [(r"\sqrt{2}", "2"), ("(u_1^2", "(u_1^3"), ("+ 2 u_1", "+ 5 u_1"), ("})^2$", "})^3$")]
)
def test_editing_a_card_changes_its_verdict(old, new):
    assert refuted(CARD.replace(old, new))[0].counterexample


LECTURE = r"""We study
$$\min_{v} \max_{\beta} J(v, \beta) = \min_{v} \max_{\beta} v^T v - \sum_k \beta_k (c_k^T v - 2)$$
Swapping the order,
$$\max_{\beta} \min_{v} v^T v - \sum_k \beta_k (c_k^T v) - 2$$
and $\frac{\partial J}{\partial v} = 2v - \sum_k \beta_k c_k = 0$. Multiplied out, it is
$$\max_{\beta} \min_{v} v^T v - v^T \sum_k \beta_k c_k + 2 \sum_k \beta_k$$
This leaves
$$\max_{\beta} 2 \sum_k \beta_k - \frac14 \sum_k \sum_{k'} \beta_k \beta_k' c_k c_k'$$"""


def test_an_objective_is_compared_with_the_last_sound_one():
    claims = report(LECTURE).claims
    judged = [(claim.line, claim.verdict) for claim in claims if claim.verdict != "stated"]
    assert judged == [(4, "refuted"), (5, "verified"), (6, "verified"), (8, "refuted")]
    assert refuted(LECTURE)[0].repair == "holds with `- 2` inside the bracket"
    assert not refuted(LECTURE.replace("v) - 2$$", "v - 2)$$").replace("c_k c_k'", "c_k^T c_k'"))


@pytest.mark.parametrize(
    "before",
    ["Let $f$ be square integrable.", "Here $f$ is symmetric.", "Let $T$ be a square matrix.", r"Take $\|T\|$."],
)
def test_fourier_coefficients_are_not_taken_for_matrices(before):
    coefficient = r"$c_n = \frac1T \int_0^T f(t) e^{-2 \pi i n t / T} dt$"
    parseval = r"$\frac1T \int_0^T |f(t)|^2 dt = \sum_{n=-\infty}^{\infty} |c_n|^2$"
    last, plain = (findings(f"{text}\n\n{coefficient}\n\n{parseval}")[-1] for text in (before, ""))
    assert last.reason == plain.reason and last.verdict == "unchecked" and "shapes" not in last.reason


def test_the_norm_of_a_function_is_not_that_of_a_vector():
    (finding,) = findings(r"$\|f\|^2 = \frac1T \int_0^T |f(t)|^2 dt$")
    assert finding.reason == "the norm or inner product of a function such as `f` is not evaluated"


@pytest.mark.parametrize(
    ("latex", "repair"),
    [
        (r"\int e^{2x} dx = e^{2x} + C", r"`\frac{e^{2 x}}{2}` in place of `e^{2 x}`"),
        (r"\int e^{2x} dx = \frac14 e^{2x} + C", r"`\frac{1}{2} e^{2 x}` in place of `\frac{1}{4} e^{2 x}`"),
        (
            r"\int x e^{2x} dx = \frac12 x e^{2x} - \frac12 e^{2x}",
            r"`\frac{1}{4} e^{2 x}` in place of `\frac{1}{2} e^{2 x}`",
        ),
        (r"\int 2x \, dx = 2x^2 + C", "`x^2` in place of `2 x^2`"),
        (r"\int x e^{3x} dx = 3x e^{3x} - e^{3x}", r"the whole result multiplied by `\frac{1}{9}`"),
        (r"\frac{d}{dx} \sqrt{x} = \frac{1}{\sqrt{x}}", r"`\frac{1}{2 \sqrt{x}}` in place of `\frac{1}{\sqrt{x}}`"),
    ],
)
def test_a_repair_is_made_to_the_answer_and_worded_simply(latex, repair):
    assert [finding.repair for finding in findings(f"${latex}$")] == [f"holds with {repair}"]


def test_stopping_early_does_not_wait_for_the_workers():
    results, start = parallel.in_parallel(time.sleep, [0, 60, 60, 60], [1, 0, 0, 0], jobs=2), time.monotonic()
    assert next(results) == (0, None)
    with pytest.raises(KeyboardInterrupt):
        results.throw(KeyboardInterrupt)
    assert time.monotonic() - start < 30 and not multiprocessing.active_children()


def test_the_nearest_definition_wins():
    note = "Let $g(t) = t^2$.\n\n# Next\n\nLet $g(t) = t^3$. Then $g'(t) = 3t^2$."
    assert findings(note)[-1].assumptions == ("g as defined by line 5",)


def test_one_bad_formula_does_not_hide_the_others():
    result = report("$\\nosuch{x} = 1$\n\n$\\frac{1}{2 = 3$\n\n$a = b and\n\n$2 + 2 = 5$")
    assert [(claim.line, claim.verdict) for claim in result.claims] == [
        (1, "unchecked"),
        (3, "unchecked"),
        (5, "unchecked"),
        (7, "refuted"),
    ]
    assert list(map(str, result.warnings)) == [
        "note.md:1: unknown command `\\nosuch`",
        "note.md:3: the closing `}` is missing",
    ]


@pytest.mark.parametrize("comment", ["<!-- waive: a trap -->", "%% waive: a trap %%"])
def test_a_waiver_covers_its_own_card_only(comment):
    note = f"> [!question] One\n> $2 + 2 = 5$\n> {comment}\n\n> [!question] Two\n> $2 + 3 = 6$"
    assert [(each.verdict, each.waiver) for each in findings(note)] == [("unchecked", "a trap"), ("refuted", None)]


@pytest.mark.parametrize(
    ("note", "verdict", "warning"),
    [
        ("$2 + 2 = 5$ <!-- waive -->", "refuted", "a waiver needs a reason, so this one is ignored"),
        ("$2 + 2 = 4$ <!-- waive: a trap -->", "verified", "this waiver covers nothing refuted or unchecked"),
    ],
)
def test_a_useless_waiver_is_reported(note, verdict, warning):
    assert (verdicts(note), [each.message for each in report(note).warnings]) == ([verdict], [warning])


def test_verdicts_are_the_same_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(proofreader, "PARALLEL_FROM", 0)
    documents = [LoadedNotes().add(Source(Path(f"{n}.md"), text)) for n, text in enumerate([LECTURE, CARD, "$1+1=3$"])]
    alone = proofreader.Proofreader().reports(documents, jobs=1)
    assert proofreader.Proofreader().reports(documents, jobs=2) == alone
    assert proofreader.Proofreader().reports(documents[::-1], jobs=1) == alone[::-1]
