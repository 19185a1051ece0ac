import io
import re
import subprocess
import sys
from pathlib import Path
from random import Random
from textwrap import dedent

import pyte
import pytest
from rich.cells import cell_len

from studycli.latex.expansion import definitions_in
from studycli.notes.loaded import load
from studycli.ui.console import Terminal
from studycli.ui.sides import CardSide, one_line


def printed(markdown, width=80, encoding="utf-8", macros=None, style="", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\n")
    Terminal(file=stream, width=width, _environ={}, **options).print(CardSide(markdown, macros or {}), style=style)
    return stream.buffer.getvalue().decode(encoding)


def lines(text):
    return [line.rstrip() for line in dedent(text).strip("\n").split("\n")]


def cells(markdown, **options):
    screen = pyte.Screen(80, 5)
    pyte.Stream(screen).feed(printed(markdown, force_terminal=True, color_system="standard", **options))
    return {cell.data: cell for cell in screen.buffer[0].values()}


DRAWINGS = {
    r"x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}": """
                  ________
            −b ± √b² − 4ac
        x = ──────────────
                  2a
    """,
    r"\min_{w \ge 0} \sum_{i=1}^n \left\|\frac{w}{2}\right\|^2": """
             n  ║w║²
        min  ∑  ║─║
        w≥0 i=1 ║2║
    """,
    r"\begin{cases} 1 & \text{若 } x > 0 \\ \text{零} & \text{else} \end{cases}": """
        ⎧ 1   若 x > 0
        ⎨
        ⎩ 零  else
    """,
    r"\left[\begin{array}{rr|r} 1 & 20 & 3 \\ -4 & 5 & 6 \end{array}\right]^{-1}": """
        ⎡ 1  20 │ 3⎤⁻¹
        ⎢       │  ⎥
        ⎣−4   5 │ 6⎦
    """,
    r"\begin{aligned} f(x) &= a \\ &\le b \end{aligned}": """
        f(x) = a
             ≤ b
    """,
    r"\underbrace{a + b + c}_{s} \overset{?}{=} e^{\alpha t}": """
                  ?  αt
        a + b + c = e
        ╰───┬───╯
            s
    """,
    r"\boxed{\binom{n}{k}}": """
        ┌─────┐
        │ ⎛n⎞ │
        │ ⎜ ⎟ │
        │ ⎝k⎠ │
        └─────┘
    """,
}


@pytest.mark.parametrize("latex", DRAWINGS)
def test_display_maths_is_drawn_in_two_dimensions(latex):
    assert lines(printed(f"$${latex}$$")) == lines(DRAWINGS[latex])


def test_a_drawing_in_ascii():
    assert lines(printed(r"$$\alpha \le \sum_{i=1}^n \left(\frac{x_i}{2}\right)$$", encoding="ascii")) == [
        "          n  /x_i\\",
        "alpha <= sum |---|",
        "         i=1 \\ 2 /",
    ]


def test_a_long_formula_breaks_at_relations_and_then_at_operators():
    assert lines(printed("$$y = (a + b)(c + d) = ac + ad + bc + bd + 100 = z$$", 25)) == [
        "y = (a + b)(c + d)",
        "  = ac + ad + bc + bd",
        "    + 100",
        "  = z",
    ]


def test_a_case_that_is_too_wide_moves_its_condition_down_whole():
    assert lines(
        printed(r"$$f = \begin{cases} a + b + c + d & \text{if } x > 0 \\ 0 & \text{else} \end{cases}$$", 28)
    ) == [
        "    ⎧ a + b + c + d",
        "f = ⎨     if x > 0",
        "    ⎪",
        "    ⎩ 0   else",
    ]


def test_a_small_inline_formula_stays_whole_in_its_line():
    assert lines(printed(r"It is clear that $\frac{a}{b} + c = d$, so.", 24)) == [
        "It is clear that",
        "a/b + c = d, so.",
    ]


@pytest.mark.parametrize("markdown", [r"So $@$, and on.", "So $$@$$, and on.", "So\n$$@$$\n, and on."])
def test_a_lifted_formula_takes_its_punctuation_along(markdown):
    shown = lines(printed(markdown.replace("@", r"\begin{aligned}a&=b\\&=c\end{aligned}")))
    assert shown == ["So", "", "    a = b", "      = c,", "", "and on."]


def test_a_formula_that_runs_into_the_next_sentence_is_lifted():
    assert lines(printed("It is: $a = b$ Now go on.")) == ["It is:", "    a = b", "Now go on."]


@pytest.mark.parametrize("width", [20, 35, 50])
@pytest.mark.parametrize(
    "frame", ["- one\n  1. $$@$$", "> > $@$", "|a|b|\n|-|-|\n|$@$|$$@$$|", "|a|b|c|d|\n|-|-|-|-|\n|$@$|$@$|"]
)
def test_formulas_fit_within_lists_quotes_and_tables(frame, width):
    shown = printed(frame.replace("@", "+".join(rf"\frac{{x}}{{{n}}}" for n in range(12))), width)
    assert max(map(cell_len, shown.split("\n"))) <= width
    assert shown.count("x") == 12 * frame.count("@")


def test_a_list_item_with_a_tall_formula_stands_clear_of_the_next():
    assert lines(printed("- a $$\\min_q$$\n- b\n- c")) == ["• a", "", "      min", "       q", "", "• b", "• c"]


def test_markdown():
    markdown = (
        "# Head\n\n![](a/my%20cat.png) `$x$` [site](http://a.b)\n\n|k|v|\n|-|-:|\n|$x^2$|100|\n\n```\nif a:\n\tb\n```"
    )
    assert lines(printed(markdown)) == [
        *("Head", "", "[image: my cat.png] $x$ site (http://a.b)", ""),
        *("k     v", "───────", "x²  100", ""),
        *("  if a:", "      b"),
    ]


def test_chinese_wraps_between_characters_but_not_before_a_full_stop():
    assert lines(printed("一二三四五。六$x+y$七", 10)) == ["一二三四", "五。六", "x + y七"]


@pytest.mark.parametrize("options", [{}, {"no_color": True}, {"encoding": "ascii"}])
def test_only_a_vector_is_bold_even_in_a_bold_question(options):
    shown = cells(r"Q $\mathbf{v} + s$", style="bold", **options)
    assert [shown[letter].bold for letter in "Qvs"] == [True, True, False]


def test_without_styles_a_vector_keeps_its_bold_letter():
    assert printed(r"$\mathbf{v} + v$") == "𝐯 + v\n"


@pytest.mark.parametrize(
    ("markdown", "mark"),
    [(r"$x = \boxed{?}$", "?"), (r"$x^{{[...]}}$", "."), (r"$x = {[\text{h}]}$", "h"), ("x is [...]", ".")],
)
def test_a_blank_stands_out_without_colour(markdown, mark):
    shown = cells(markdown, no_color=True)
    assert shown[mark].reverse and shown["["].reverse and not shown["x"].reverse


def test_escapes_and_markup_are_text():
    markdown = "\x1b[2J &#27;[1m [red]a[/red] $\\text{\x1b[0m}$ `\x9b` ![](%1b.png) [a](%1b)\n```\n\x1b]0;\x07\n```"
    shown = printed(markdown)
    assert "[red]a[/red]" in shown and not set("\x1b\x9b\x07") & set(shown)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{1+" * 55 + "x" + "}" * 55,
        r"\frac{1}{" * 500 + "x" + "}" * 500,
        ("{" + "(" * 50) * 50 + "x" + (")" * 50 + "}") * 50,
        "e^{" * 55 + "x_q" + "}" * 55,
        r"\begin{pmatrix}" + "1&" * 2000 + r"1\\" * 2000 + r"x\end{pmatrix}",
        r"\def\a{\a\a}\a x",
    ],
    ids=["deep", "too deep", "deep in two ways", "tower", "huge", "endless"],
)
def test_work_is_bounded(latex):
    shown = printed(f"$${latex}$$", 50)
    assert "x" in shown and max(map(cell_len, shown.split("\n"))) <= 50


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("width", [80, 50])
def test_the_decks_fit_and_show_no_latex(width, encoding):
    for card in load([Path(__file__).parents[2] / "decks"], None).cards:
        macros = definitions_in(Path(card.file).read_text("utf-8"))
        for side in (card.front, card.back):
            shown = printed(side, width, encoding, macros)
            assert max(map(cell_len, shown.split("\n"))) <= width
            assert not re.search(r"\\[a-z]{3}|\$", shown), shown


def test_one_line():
    assert one_line("What is\n$$\\frac{a}{b}$$") == "What is a/b"


def test_showing_a_card_loads_no_heavy_library():
    code = "import sys, studycli.ui.sides; sys.exit('numpy' in sys.modules or 'sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_side_without_markup_looks_as_it_would_if_it_were_parsed(monkeypatch):
    rng = Random(0)
    pieces = [*"a字1.)(:!?|=+-#>'\" \t\xa0]@/", "$x^2$", r"$$\frac12$$", "www.b.c", "word "]
    sides = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(400)]
    shown = list(map(printed, sides))
    monkeypatch.setattr("studycli.ui.sides._MARKUP", re.compile(""))
    assert shown == list(map(printed, sides))
