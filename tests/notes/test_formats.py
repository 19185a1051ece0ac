"""TeX, notebooks, Quarto, R Markdown, tables and standard input."""

import json

import pytest

import studycli as api
from studycli.notes.formats.escaping import unescaped
from studycli.notes.loaded import load

RIGHT, WRONG = "(a+b)^2 = a^2 + 2ab + b^2", "(a+b)^2 = a^2 + ab + b^2"


def verdicts(path):
    return [(each.file.rpartition("/")[2], each.line, each.verdict.value) for each in api.check(path).claims]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells], "nbformat": 4})


def test_tex_is_read_without_its_comments_and_listings(write, tmp_path):
    lines = [
        r"\documentclass{article} \newcommand{\sq}[1]{(#1)^2} \begin{document}",
        f"% ${WRONG}$",
        rf"50\% of us know ${RIGHT}$ % but not ${WRONG}$",
        rf"\begin{{verbatim}} ${WRONG}$ \end{{verbatim}} \iffalse ${WRONG}$ \fi",
        r"\begin{theorem}[Square] \begin{equation} \sq{a+b} = a^2 + ab + b^2 \label{x} \end{equation} \end{theorem}",
        rf"\end{{document}} ${WRONG}$",
    ]
    write("a.tex", "\r\n".join(lines))
    assert verdicts(tmp_path) == [("a.tex", 3, "verified"), ("a.tex", 5, "refuted")]


def test_a_theorem_s_name_names_its_formula(write, tmp_path):
    write("a.tex", r"\begin{theorem}[Bayes' rule] \[P(A \mid B) = \frac{P(B \mid A) P(B)}{P(A)}\] \end{theorem}")
    assert verdicts(tmp_path) == [("a.tex", 1, "refuted")]


def test_tex_takes_in_the_files_of_its_folder_and_no_others(write, tmp_path):
    main = r"\documentclass{book} \input{defs} \begin{document} \input{parts/one} \input{../secret} \end{document}"
    write("book/main.tex", main)
    write("book/defs.tex", r"\newcommand{\sq}[1]{\ifmmode (#1)^2 \else square \fi}")
    for name in ("one", "unused"):
        write(f"book/parts/{name}.tex", "\n$\\sq{a+b} = a^2 + ab + b^2$ \\input{main}")
    write("secret.tex", f"${WRONG}$")
    assert verdicts(tmp_path / "book/main.tex") == [("one.tex", 2, "refuted")]
    assert verdicts(tmp_path / "book/parts/unused.tex")[0] == ("unused.tex", 2, "refuted")
    assert ["`../secret` is not found within" in str(each) for each in load([tmp_path / "book/main.tex"]).warnings] == [
        True
    ]


def test_the_cards_of_the_flashcards_class(write, tmp_path):
    card = r"\begin{flashcard}[Identity]{The \emph{square} of $a+b$} It is \[" + WRONG + r"\] \end{flashcard}"
    write(
        "sums.tex", f"\\documentclass{{flashcards}}\n\\begin{{document}}\n%{card}\n{card}\n\\begin{{flashcard}}{{Open}}"
    )
    loaded = load([tmp_path])
    assert [(each.line, each.section, each.front, each.back) for each in loaded.cards] == [
        (4, "Identity", "The *square* of $a+b$", f"It is $${WRONG}$$")
    ]
    assert [each.line for each in loaded.warnings] == [5] and api.check(tmp_path).summary.cards_refuted == 1


def test_a_notebook_is_checked_by_cell(write, tmp_path, studycli):
    cells = (
        ("markdown", ["# Title\n", f"${RIGHT}$"]),
        ("code", f"x = '${WRONG}$'"),
        ("markdown", f"Q: It?\nA: ${WRONG}$"),
    )
    write("a.ipynb", notebook(*cells))
    assert verdicts(tmp_path) == [("a.ipynb", 1, "verified"), ("a.ipynb", 3, "refuted")]
    assert "cell: 3" in studycli("check", ".").stdout and len(api.cards(tmp_path)) == 1


@pytest.mark.parametrize(
    ("content", "cause"), [("{}", "damaged"), ('{"cells": [', "cut off"), ('{"nbformat": 3}', "3")]
)
def test_a_bad_notebook_is_refused(write, tmp_path, content, cause):
    write("a.ipynb", content)
    assert [cause in each for each in load([tmp_path]).errors] == [True]


@pytest.mark.parametrize("name", ["a.qmd", "a.Rmd"])
def test_quarto_and_r_markdown_are_found_and_their_code_is_not_read(write, tmp_path, name):
    write(name, f"---\ntitle: A\n---\n```{{r}}\nd$x = 1; e$y\n```\n$$\n{WRONG}\n$$ {{#eq-a}}\n")
    assert verdicts(tmp_path) == [(name, 8, "refuted")]


def test_a_rendered_file_keeps_its_ids_beside_its_source(write, tmp_path):
    write("a.md", "Q: One?\nA: 1\n")
    (alone,) = load([tmp_path]).cards
    write("a.Rmd", "Q: One?\nA: 1\n")
    assert [card.file.name for card in load([tmp_path]).cards if card.id == alone.id] == ["a.md"]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_has_a_note_in_each_row(write, tmp_path, separator):
    write("a.csv", f'\ufeffFront{separator}Back\r\n"Expand, then\r\ntidy"{separator}\\({WRONG}\\)\r\n')
    assert [card.front for card in api.cards(tmp_path / "a.csv")] == ["Expand, then\ntidy"]
    assert verdicts(tmp_path / "a.csv") == [("a.csv", 1, "refuted")]


@pytest.mark.parametrize(
    "text", [f"Q: Expand\nA: ${WRONG}$\n", f"```markdown\nQ: Expand\nA: ${WRONG}$\n```\n", f"Expand\t\\({WRONG}\\)\n"]
)
def test_cards_can_be_piped_in(studycli, text):
    result = studycli("check", "-", "--format", "json", input=text)
    assert (result.returncode, json.loads(result.stdout)["summary"]["cards_refuted"]) == (1, 1)


@pytest.mark.parametrize("command", [["quiz"], ["pin"], ["export", "-o", "out.apkg"]])
def test_what_needs_a_file_refuses_a_pipe(studycli, command):
    result = studycli(*command, "-", input="Q: One?\nA: 1\n")
    assert result.returncode == 2 and "standard input" in result.stderr


def test_pin_refuses_a_notebook_that_is_named_and_passes_over_one_that_is_found(write, sums, studycli, tmp_path):
    write("a.ipynb", before := notebook(("markdown", "Q: One?\nA: 1")))
    named, found = studycli("pin", "a.ipynb"), studycli("pin", ".")
    assert (
        (named.returncode, found.returncode) == (2, 0) and "not pinned" in named.stderr and "not pinned" in found.stderr
    )
    assert "Wrote 2 ids" in found.stdout and (tmp_path / "a.ipynb").read_text() == before


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\newcommand{\be}{\begin{equation}} \def\ee{\end{equation}}", r"\be @ \ee"),
        (r"\newcommand{\bea}{\begin{eqnarray}} \def\eea{\end{eqnarray}}", r"\bea 1 + 1 &=& 3 \\ \eea"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}}", r"\begin{eq}@\end{eq}"),
        ("", r"\begin{math}@\end{math}"),
        ("", r"\begin{IEEEeqnarray*}{rCl}@\end{IEEEeqnarray*}"),
        ("", r"\begin{empheq}[box=\fbox]{align}@\end{empheq}"),
        ("", r"\ensuremath{@}"),
        (r"\let\ifdraft\iffalse", "$@$"),
        ("", r"\iffalse \ifx a b \fi $2 + 2 = 5$ \fi \lstinline|$x| $@$"),
        (r"\newcommand{\n}{1}", r"$\n + 1 = 3$ \renewcommand{\n}{2}"),
        (r"\newcommand{\n}{2}", r"\renewcommand{\n}{1} $\n + 1 = 3$"),
    ],
)
def test_each_way_into_maths_is_read_in_tex(write, tmp_path, preamble, body):
    write(
        "a.tex", rf"\documentclass{{a}} {preamble} \begin{{document}} {body.replace('@', '1 + 1 = 3')} \end{{document}}"
    )
    assert verdicts(tmp_path) == [("a.tex", 1, "refuted")]


def test_a_tex_card_keeps_its_code_and_its_units(write, tmp_path):
    write("a.tex", r"\begin{flashcard}{What is \verb|f($)|?} \SI{3}{\metre} \end{flashcard}")
    assert [(each.front, each.back) for each in api.cards(tmp_path)] == [("What is ` f($) `?", r"$\SI{3}{\metre}$")]


@pytest.mark.parametrize(
    ("table", "sides"),
    [
        ("# My cards\n# of primes below 10\t4\n", ["# of primes below 10", "4"]),
        ("Sum,$f(x,y)=x+y$\n", ["Sum", "$f(x,y)=x+y$"]),
        ("Is $5 much?,No: $6 is\n", ["Is $5 much?", "No: $6 is"]),
        ("a &lt; b?,yes &amp; so\n", ["a < b?", "yes & so"]),
        ("a<b and c>d,one<br>two\n", ["a<b and c>d", "one\ntwo"]),
        ("Q&A and P&L,AT&T<br>R&D\n", ["Q&A and P&L", "AT&T\nR&D"]),
        ("#deck:Maths\n#separator:comma\n#columns:Front,Back,Tags\nOne,Two,tag\n", ["One", "Two"]),
        ("My cards\nBack,Front\nTwo,One\n", ["One", "Two"]),
        ("sep=;\nOne, two;Three\n", ["One, two", "Three"]),
        ("id,question,answer\n7,One,Two\n", ["One", "Two"]),
    ],
)
def test_a_table_as_people_write_it(write, tmp_path, table, sides):
    write("a.csv", table)
    assert [[unescaped(each.front), unescaped(each.back)] for each in api.cards(tmp_path / "a.csv")] == [sides]


def test_a_quotation_that_is_never_closed_is_an_error(write, tmp_path):
    write("a.tsv", 'One\t1\nTwo\t"To be\nThree\t3\n')
    assert ["a.tsv:2: a quotation mark" in each for each in load([tmp_path / "a.tsv"]).errors] == [True]


@pytest.mark.parametrize("cards", [f"Q: Expand\nA: ${WRONG}$", f"Expand\t${WRONG}$"])
def test_cards_in_a_chat_are_checked_and_its_programs_are_not(studycli, cards):
    chat = f"Here you are:\n```\n{cards}\n```\nGood luck!\n```python\nx = 1\n```\n"
    summary = json.loads(studycli("check", "-", "--format", "json", input=chat).stdout)["summary"]
    assert (summary["cards"], summary["cards_refuted"]) == (1, 1)


@pytest.mark.parametrize("answer", ["x^2+2x+", r"\foo{x}", "x2+2x+1"])
def test_a_task_whose_answer_cannot_be_read_is_not_verified(write, tmp_path, answer):
    write("a.md", f"Q: Expand $(x+1)^2$\nA: ${answer}$\n")
    assert not api.check(tmp_path, strict=True).passed


def test_a_card_in_a_notebook_ends_at_a_code_cell(write, tmp_path):
    write("a.ipynb", notebook(("markdown", "Q: One?\nA: 1"), ("code", "x"), ("markdown", "More words")))
    assert [each.back for each in api.cards(tmp_path)] == ["1"]
