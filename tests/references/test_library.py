"""Every entry of the library is well formed, is confirmed, matches itself in other letters and notices its slips."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from checking import report
from comparing import compared, confirmations

from studycli.latex.lenient import UNBRACKETED, printed_leniently
from studycli.latex.printer import sign
from studycli.latex.tree import Node, Op
from studycli.maths.matching.agreement import Fit, best_match
from studycli.maths.matching.quantities import CALL
from studycli.notes.loaded import load
from studycli.references import index
from studycli.references.glossary import keywords
from studycli.references.library import FOLDER, articles
from studycli.references.lookup import as_deck
from studycli.references.search import Search

SECOND_WRITING = Path(__file__).parent / "second_writing"
SUBJECTS = sorted(file.stem for file in FOLDER.glob("*.md"))
each_subject = pytest.mark.parametrize(
    "subject", [pytest.param(each, marks=[] if each == "computing" else pytest.mark.exhaustive) for each in SUBJECTS]
)

# Letters that few results use.
OTHER_LETTERS = "ξζχυκιΞΥΨΘΛΠ"
# Each makes a slip in the text of a formula, at the first place where it can.
SLIPS = [
    (r"(?<=[\w})]) \+ ", " - "),
    (r"(?<=[\w})]) - ", " + "),
    (r"\^2(?![\w(])", "^5"),
    (r" = (?!0$|\\mathbf\{0)", " = 7 "),
    (r" \\approx ", r" \\approx 7 "),
    (r" \\(?:le|leq) ", r" \\ge "),
    (r" \\(?:ge|geq) ", r" \\le "),
    (r" = 0$", " = 7"),
    (r"\\land|\\cap", r"\\oplus"),
    (r"\\forall", r"\\exists"),
    (r"\\frac\{", r"\\frac{7 "),
    (r"^", "7 + "),
]


class SameLetters:
    def fit(self, ours, theirs):
        return Fit.CUSTOMARY if ours == theirs else Fit.UNKNOWN

    def rank(self, _):
        return None


def in_subject(subject):
    return [each for each in articles().values() if each.file.stem == subject]


def entry_of(article):
    return index.library_index().entry(article.title)


def name_of(article):
    return article.title if len(keywords(article.title)) > 1 else article.fields["Names"].split(";")[0]


def agrees_with(article, claims):
    return [each for each in claims if each.code == "agrees" and each.reference.name == article.title]


@pytest.mark.exhaustive
def test_the_index_is_up_to_date():
    assert json.loads(index.FILE.read_text("utf-8")) == index.build(), "run `python -m studycli.references.index`"


def test_no_two_entries_share_a_title():
    assert len(articles()) == sum(file.read_text("utf-8").count("\n## ") for file in FOLDER.glob("*.md"))


@each_subject
def test_a_file_is_an_ordinary_deck(subject):
    notes = load([FOLDER / f"{subject}.md"])
    assert [card.section for card in notes.cards] == [each.title for each in in_subject(subject)]
    assert not notes.errors and not notes.warnings


@each_subject
def test_an_entry_has_its_parts_and_its_formulas_can_be_read(subject):
    def faults(article):
        entry, lines = entry_of(article), article.text.partition("\nLetters:")[2].count("\n- ")
        yield from (name for name in ("Names", "Context") if not article.fields.get(name))

        yield from ["a line of its letters"] * (lines != len(article.legend))
        yield from ["a form"] * (not entry.forms)
        yield from (form.latex for form in entry.forms if not form.patterns)

    assert not {each.title: found for each in in_subject(subject) if (found := list(faults(each)))}


@cache
def second_writing(subject):
    parts = re.split(r"(?m)^## (.+)\n", (SECOND_WRITING / f"{subject}.md").read_text("utf-8"))[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def is_written_twice(article):
    """The second card is found equal to a form, and nothing on it to differ. Its question may suit two entries."""
    question, _, answer = second_writing(article.file.stem).get(article.title, "").partition("\nA:")
    for front in (question.replace("Q:", f"Q: {name_of(article)}.", 1), f"Q: {name_of(article)}"):
        claims = compared(f"{front}\nA:{answer}")
        if agrees_with(article, claims) or any(each.is_refuted for each in claims):
            return not any(each.is_refuted for each in claims)
    return False


def is_proved(article):
    claims = report(f"Q: {article.question}\nA: ${entry_of(article).forms[0].latex}$").claims
    return any(each.verdict == "verified" for each in claims) and not any(each.is_refuted for each in claims)


# The other ways have tests of their own, which go by the same field.
CONFIRMATIONS = {"second writing": is_written_twice, "checker": is_proved}
OTHER_CONFIRMATIONS = {"dimensions", "scipy", "scikit-learn", "sympy"}


@each_subject
def test_an_entry_is_confirmed_in_each_way_that_it_records(subject):
    def faults(article):
        ways = confirmations(article)
        yield from ["unconfirmed"] * (not set(ways) - {"dimensions"})
        yield from (way for way in ways if way not in OTHER_CONFIRMATIONS and not CONFIRMATIONS[way](article))

    assert not {each.title: found for each in in_subject(subject) if (found := list(faults(each)))}


@each_subject
def test_a_subject_saved_as_a_deck_raises_no_alarm(subject):
    claims = report(as_deck(in_subject(subject)), has_library=True).claims
    assert not [(each.latex, each.reason) for each in claims if each.is_refuted or each.suspect]


@each_subject
def test_a_form_is_equal_to_itself(subject):
    forms = [form for each in in_subject(subject) for form in entry_of(each).forms if form.patterns[0].used]
    matches = {form.latex: best_match(form.patterns[0], form.patterns[0], SameLetters()) for form in forms}
    assert not [latex for latex, match in matches.items() if not match or match.fault]


def in_other_letters(article):
    """A card with the entry's main form, in which each plain letter is another, and is explained."""
    entry = entry_of(article)
    form, pattern = entry.forms[0], entry.forms[0].patterns[0]
    plain = {each.base for each in pattern.used if len(each.name) == 1 and not (each.arguments or each.order)}
    marked = [each for each in pattern.quantities.values() if each.key != each.base]
    is_tied = {name for each in marked for name in (each.base[0], *"".join(each.labels))}
    is_tied |= {node.args[0].text for node in pattern.nodes if node.text.startswith(CALL)}
    meanings = {
        line["spellings"].split("$")[1]: line["meanings"].split(",")[0].replace("$", "") for line in article.legend
    }
    is_printable = not any(
        UNBRACKETED in node.text and not node.text[1:-1].strip(",∂") for side in pattern.parsed for node in side.walk()
    )
    unused = (each for each in OTHER_LETTERS if sign(each) not in article.text)
    letters = dict(zip(sorted(each for each in plain - is_tied if sign(each) in meanings), unused, strict=False))

    def renamed(node):
        if node.op is Op.SYMBOL and node.text in letters:
            return Node(Op.SYMBOL, text=letters[node.text])
        return node.with_args(*map(renamed, node.args))

    latex = f" {sign(form.written.sign)} ".join(printed_leniently(renamed(side)) for side in pattern.parsed)
    where = "; ".join(f"${sign(new)}$ is the {meanings[sign(old)]}" for old, new in letters.items())
    return (
        f"Q: {name_of(article)}\nA: ${latex}$, where {where}"
        if letters and is_printable
        else f"Q: {name_of(article)}\nA: ${form.latex}$"
    )


@each_subject
def test_an_entry_matches_itself_in_other_letters(subject):
    cards = {each: in_other_letters(each) for each in in_subject(subject) if entry_of(each).patterns[0].used}
    assert not [card for each, card in cards.items() if not any(c.code == "agrees" for c in compared(card))]


@each_subject
def test_no_slip_in_an_entrys_main_form_passes_for_that_form(subject, monkeypatch):
    monkeypatch.setattr(Search, "differing", lambda *_: None)  # Naming each slip would take most of the time.

    def unnoticed(article):
        form = entry_of(article).forms[0]
        slipped = [each for old, new in SLIPS if (each := re.sub(old, new, form.latex, count=1)) != form.latex]
        for latex in slipped[:3]:
            claims = compared(f"Q: {name_of(article)}\nA: ${latex}$")
            if (
                claims
                and all(each.code == "agrees" for each in claims)
                and all(f"“{article.title}”, `{form.latex}`" in each.reason for each in claims)
            ):
                links = len(re.findall(r"=|\\le|\\ge|\\approx|\\sim|\\mid|\\to|\\vdash|<|>", latex))
                yield from [latex] * (len(claims) >= links)

    assert not [latex for each in in_subject(subject) for latex in unnoticed(each)]
