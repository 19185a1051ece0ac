"""A card counts as verified only if its answer is."""

from pathlib import Path

import pytest

from studycli.checker.report import report_on
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source


def strictly(front, back):
    return report_on([LoadedNotes().add(Source(Path("note.md"), f"Q: {front}\nA: {back}\n"))], strict=True)


@pytest.mark.parametrize(
    ("front", "back", "reason"),
    [
        ("The volume of the lid?", r"$V = \frac{2}{3} \pi r^3 = \frac{2 \pi r^3}{3}$", "in its answer is not checked"),
        ("The slope of the cube?", r"$\frac{d}{dx} x^3 = 3x^2$, so it is $3x$", "`3x` in its answer"),
        ("Two doubles?", r"$\sin 2x = 2 \sin x \cos x$ and $\cos 2x = 2 \cos x$", r"`\cos 2x = 2 \cos x`"),
        ("Is it true that $(a + b)(a - b) = a^2 - b^2$?", "No, not for matrices.", "in words"),
        (
            "A shop sells 3 pens at 40 pence and 2 pads at 90 pence. What do they cost together, in pence?",
            r"$3 \cdot 90 + 2 \cdot 40 = 350$",
            "whether that answers the question",
        ),
        ("Is 57 prime?", "Yes, since $57 = 56 + 1$.", "in words"),
        ("The least value of $x^2 - 2x$?", "$x^2 - 2x = (x - 1)^2 - 1$, so it is 1.", "in words"),
        ("What does $(a - b)^3$ come to?", "$(a + b)^2 = a^2 + 2ab + b^2$", "about `(a - b)^3`"),
        ("What is the area of a disc of radius $r$?", "$(a + b)^2 = a^2 + 2ab + b^2$", "about `r`"),
        ("Give the integral of the cube.", r"$\frac{d}{dx} x^3 = 3x^2$", 'about "integral of"'),
        ("Is $(a + b)(a - b) = a^2 - b^2$?", "Correct answer: no.", "in words"),
        ("The zeros of $x^2 - 9$?", "$x^2 - 9 = (x - 3)(x + 3)$. They are 3 and 9.", "in words"),
        ("How does $x^2$ change?", r"$\frac{d}{dx} 5x^2 = 10x$", "about `x^2`"),
        ("Please fully factorise this.", "$x^2 - 9 = x^2 - 3^2$", "not a product"),
        ("Simplify $4x + x$.", "$x + 4x$", "like terms"),
        ("Expand the square.", "$(x + 2)^2 = (x + 2)(2 + x)$", "not multiplied out"),
        ("Factorise this.", "$4x^2 - 4 = (2x - 2)(2x + 2)$", "factorised further"),
        ("Simplify the root.", r"$\sqrt{72} = 3 \sqrt{8}$", "out of its root"),
        (r"Put $\frac{18}{24}$ in lowest terms.", r"$\frac{18}{24} = \frac{9}{12}$", "common factor"),
        ("Give $e$ to three decimal places.", r"$e \approx 2.72$", "not rounded to three"),
        (r"Give the exact value of $\sin 1$.", r"$\sin 1 \approx 0.841$", "not exact"),
        ("Write it in scientific notation.", r"$1200 = 12 \times 10^2$", "scientific"),
    ],
)
def test_a_true_link_does_not_verify_a_card(front, back, reason):
    report = strictly(front, back)
    (shortfall,) = report.shortfalls
    assert reason in shortfall.reason and shortfall.remedy
    assert not report.summary.cards_verified
    assert report.summary.cards_partly_checked == bool(report.summary.verified)


@pytest.mark.parametrize(
    ("front", "back"),
    [
        ("The power rule?", r"$\int x^n dx = \frac{x^{n+1}}{n+1} + C$, $n \neq -1$"),
        ("The slope of the sigmoid?", r"Let $s(x) = \frac{1}{1 + e^{-x}}$. Then $s'(x) = s(x)(1 - s(x))$."),
        ("Is it true that $(a + b)(a - b) = a^2 - b^2$?", "Yes."),
        ("Differentiate $x^3$.", r"$\frac{dy}{dx} = 3x^2$"),
        ("Factorise $4x^2 - 4$.", "$4(x - 1)(x + 1)$"),
        ("Give $e$ to three decimal places.", r"$e \approx 2.718$"),
        ("Solve $x^2 - 3x + 2 = 0$.", "$(x - 1)(x - 2) = 0$, so $x = 1$ or $x = 2$"),
        ("Scale factor from 3 to 12?", "$12/3 = 4$"),
        ("Factorise it.", "$4x + 6 = 2(2x + 3)$. Check: $2(2x + 3) = 4x + 6$."),
        ("Give $e$ to ② decimal places.", r"$e \approx 2.72$"),
        ("Solve $x^3 = 4x$.", "$x = 0, 2, -2$"),
        ("Résoudre $x^2 = 9$.", "$x = 3$ ou $x = -3$"),
        ("The inverse of a product of matrices?", "$(AB)^{-1} = B^{-1} A^{-1}$"),
        ("The modulus of a complex number?", r"$|z|^2 = z \bar{z}$"),
    ],
)
def test_a_card_whose_answer_is_checked_passes(front, back):
    report = strictly(front, back)
    assert report.passed and report.summary.cards_verified == 1


def test_a_partly_checked_card_can_be_waived():
    report = strictly("The area?", r"$A = \pi r^2 = r^2 \pi$ <!-- waive: a definition -->")
    assert report.passed and not report.warnings and not report.summary.cards_verified


def test_a_cloze_that_deletes_a_number_in_words_is_partly_checked():
    def summary(note):
        return report_on([LoadedNotes().add(Source(Path("note.md"), note))]).summary

    assert summary("The square of 4 is {{c1::8}}, as $4 + 4 = 8$.\n").cards_partly_checked == 1
    assert summary("Twice four: $4 + 4 = {{c1::8}}$.\n").cards_verified == 1


@pytest.mark.parametrize("gap", [r"\;?", "?", ""])
def test_a_gap_in_the_question_is_no_condition_on_the_answer(gap):
    assert strictly(f"Squares: $(a + b)^2 ={gap}$", "$(a + b)^2 = a^2 - 2ab + b^2$").summary.refuted == 1
