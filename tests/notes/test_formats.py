"""TeX, notebooks, Quarto, R Markdown, tables and standard input."""

import json

import pytest

import studycli as api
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
