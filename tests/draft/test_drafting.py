"""The cards that lecture notes give offline."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studycli.checker.document import check_document
from studycli.draft.drafting import Draft, replace_with_draft
from studycli.loading import keep_identities
from studycli.notes.loaded import LoadedNotes, load
from studycli.source import Source, StudyError

FOLDER = Path(__file__).parent / "lectures"
LECTURES = sorted(FOLDER.glob("*.*"))


def drafted(text, name="lecture.md"):
    return Draft(LoadedNotes().add(Source(Path(name), text)))


def cards(text):
    return {card.front: card.back for card in drafted(text).cards}


def assert_reads_back(draft):
    loaded = LoadedNotes()
    deck = loaded.add(Source(Path("deck.md"), draft.text))
    assert [(card.front, card.back) for card in deck.cards] == [(card.front, card.back) for card in draft.cards]
    report = check_document(deck)
    assert not loaded.warnings and not report.warnings
    assert not any(claim.is_refuted for claim in report.claims)


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.name)
def test_a_lecture_gives_its_deck(lecture):
    draft = Draft(load([lecture]).documents[0])
    assert draft.text == (FOLDER / "decks" / f"{lecture.stem}.md").read_text(encoding="utf-8")
    assert_reads_back(draft)


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("A graph with no cycles is called a **forest**.", "What is a forest?", "A graph with no cycles"),
        ("A set is *closed* if it holds its limit points.", "When is a set closed?", "limit points"),
        ("We call a rate vector $r$ *balanced* if\n$$r A = 0$$", "When is a rate vector $r$ balanced?", "r A"),
        ("- **Hysteresis**: the lag of a response behind its cause", "Define **Hysteresis**.", "The lag of"),
        ("Ohm's law states that current is proportional to voltage.", "State Ohm's law.", "Current is proportional"),
        ('!!! note "Rolle\'s theorem"\n    Equal ends force a flat point.', "State Rolle's theorem.", "flat point"),
        ("::: {#thm-a}\n## Rolle's theorem\nEqual ends force a flat point.\n:::", "State Rolle's theorem.", "flat"),
        ("```{prf:theorem} Rolle's theorem\n:label: a\nEqual ends give a flat.\n```", "State Rolle's theorem.", "flat"),
        ('> ```{theorem, a, name="Rolle\'s theorem"}\nEqual ends give a flat.\n```', "State Rolle's theorem.", "flat"),
        ("**Lemma.** If $n$ is even, then $n^2$ is even.", "If $n$ is even, then […]", "$n^2$ is even."),
        ("Definition: A rod is stiff if it hardly bends.", "A rod is stiff if […]", "It hardly bends."),
        ("# Caching\nKey idea. Keep each costly answer.", "What is the key idea of Caching?", "Keep each"),
        (
            "Die Zahl der Kanten an einer Ecke eines Graphen heißt der **Grad** der Ecke.",
            "**Grad**?",
            "Zahl der Kanten",
        ),
        ("**Satz (Rolle).** Gleiche Enden und die Ableitung ist null.", "Rolle?", "Gleiche Enden"),
    ],
)
def test_a_box_or_a_marked_term_is_asked(text, front, back):
    [(found_front, found_back)] = cards(text).items()
    assert found_front == front and back in found_back


@pytest.mark.parametrize(
    ("text", "front"),
    [
        ("The wake drag is given by\n@", "What is the formula for the wake drag?"),
        ("The wake drag is:\n$D = c u + w$\n", "What is the formula for the wake drag?"),
        ("For a thin plate, the wake drag is\n@", "For a thin plate, what is the formula for the wake drag?"),
        ("We define the wake drag as\n@", "What is the formula for the wake drag?"),
        ("We then meet the *wake drag*:\n@", "What is the formula for the wake drag?"),
        ("Summing (3) leads to Ward's identity\n@", "State Ward's identity."),
        ("@\nThis is known as Ward's law.", "State Ward's law."),
        ("So we have\n@\nwhich we call the *wake drag*.", "What is the formula for the wake drag?"),
        ("So\n$$D = c u + w \\tag{Ward equation}$$", "State the Ward equation."),
        ("- Ward's rule:\n@", "State Ward's rule."),
        ("## Ward's law\n@", "State Ward's law."),
        ("We now discuss detailed balance.\n@", "State detailed balance as a formula."),
        ("Let $u$ be the speed. The wake drag is\n@", "Let $u$ be the speed. What is the formula for the wake drag?"),
    ],
)
def test_a_formula_is_asked_by_its_authors_name_for_it(text, front):
    assert cards(text.replace("@", "$$D = c u + w$$")) == {front: "$$D = c u + w$$"}


def test_the_library_asks_for_what_it_knows_and_explains_the_lectures_letters():
    assert cards("The kinetic energy is\n$$T = \\frac12 m u^2$$") == {
        "What is the kinetic energy of a moving body?": (
            "$$T = \\frac12 m u^2$$\nwhere $T$ is the kinetic energy, $m$ is the mass, $u$ is the speed."
        )
    }
    [back] = cards("The kinetic energy is\n$$T = \\frac12 m u^2$$\nwhere $u$ is how fast it goes.").values()
    assert back.endswith("$$\nwhere $u$ is how fast it goes.")


@pytest.mark.parametrize(
    ("text", "front"),
    [
        (
            "## Wakes\nA plate drags fluid along, and feels\n@\nwhere $u$ is its speed.",
            r"Wakes: A plate drags fluid along, and feels: $D = \;?$ where $u$ is its speed.",
        ),
        (
            "## Nachlauf\nAuf die Platte wirkt die Kraft\n@\nDabei ist $u$ die Geschwindigkeit.",
            r"Nachlauf: Auf die Platte wirkt die Kraft: $D = \;?$ dabei ist $u$ die Geschwindigkeit.",
        ),
        ("## 尾流\n平板受到的阻力为\n@\n其中 $u$ 是速度。", r"尾流: 平板受到的阻力为: $D = \;?$ 其中 $u$ 是速度。"),
        ("## След\nНа пластину действует сила\n@", r"След: На пластину действует сила: $D = \;?$"),
        (
            "## Wakes\nPutting this into (3), we obtain a slow plate's drag:\n@",
            r"Wakes: A slow plate's drag: $D = \;?$",
        ),
        ("## Wakes\nA steady plate obeys\n$$D + c u - w = 0$$", "Wakes: A steady plate obeys: […]"),
    ],
)
def test_any_other_result_is_a_gap_in_the_authors_words(text, front):
    assert list(cards(text.replace("@", "$$D = c u + w$$"))) == [front]


def test_tex_is_read_with_its_environments_and_accents(tmp_path):
    (path := tmp_path / "cours.tex").write_text(
        "\\section{Les estimateurs}\n\\begin{definition}[Biais]\\label{b}\nLe biais d'un estimateur est d\\'efini par\n"
        "\\[ b = m - t \\]\n\\end{definition}\n"
        "\\begin{exercise}\nHint: la variance est\n\\[ v = s + t^2 \\]\n\\end{exercise}\n"
    )
    [card] = Draft(load([path]).documents[0]).cards
    assert card.front == "Les estimateurs: Definition (Biais)?"
    assert card.back == "Le biais d'un estimateur est défini par\n$$b = m - t$$"


def test_a_long_chain_is_asked_by_its_ends():
    assert list(cards("The wake drag is\n$$D = a + b = b + a = c u + w$$").values()) == ["$$D = c u + w$$"]


@pytest.mark.parametrize(
    ("text", "good", "poor"),
    [
        ("## Wakes\n$$a = b^2$$\nLEAD a slow plate feels\n@", "In calm water", "Substituting (2) shows that"),
        ("## Wakes\n$$a = b^2$$\nLEAD A slow plate feels\n@", "", "**Proof.**"),
        ("## Wakes\n$$a = b^2$$\nLEAD A slow plate feels\n@", "", "**Example 2.**"),
        ("## Wakes\n$$a = b^2$$\nLEAD a slow plate feels\n@", "If $u < 1$,", "If this holds,"),
        ("## Wakes\nThe wake drag is\n$$D = LEAD$$", "c u + w", "0.5 \\cdot 12 \\cdot 9.8"),
        ("## Wakes\nThe wake drag is\n$$D = LEAD$$", "c u + w", "w"),
        ("## Wakes LEAD\nA slow plate feels\n@", "", "$D = c u + w$"),
        ("## Wakes\nLEAD that the wake drag is\n@", "Recall", "A common mistake is to think"),
    ],
)
def test_a_poor_sign_keeps_a_formula_out_of_the_deck(text, good, poor):
    def taught(lead):
        return any("D =" in back for back in cards(text.replace("@", "$$D = c u + w$$").replace("LEAD", lead)).values())

    assert taught(good) and not taught(poor)


def test_what_ranks_low_is_listed_and_offered():
    draft = drafted("## Wakes\nThe wake drag is\n$$D = c u + w$$\nSubstituting this gives\n$$P = c u^2 + w u$$")
    assert [each.bare for each in draft.left_out] == ["P = c u^2 + w u"]
    assert [(card.front, card.line) for card in draft.others] == [(r"Wakes: $P = \;?$", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It rained. We went home.",
        "The **midterm** is a written test that takes place on Monday.",
        "# Waves\n## Announcements\nA **clicker** is a device that you must bring along daily.",
        "This matrix is called the **Jacobian**.",
        "The total error in (3) is\n$$E = a + b$$",
        "The result is\n$$y = a + b$$",
        "**Sorting** is an important topic in modern computing.",
        "**Exercise 2.** The wake drag is\n$$D = c u + w$$",
        "~~The wake drag is\n$$D = c u + w$$~~",
        "```\nA graph with no cycles is called a **forest**.\n```",
        "<!-- A graph with no cycles is called a **forest**. -->",
        "**Theorem (Ward).** Let $G$ be a finite group.",
    ],
)
def test_what_makes_none(text):
    draft = drafted(text)
    assert (draft.text, draft.cards) == ("", [])


@pytest.mark.parametrize("top", ["Announcements\n- Bring a pen.\n", "Date: 3 May\n", "# Midterm review\n"])
def test_housekeeping_does_not_swallow_the_lecture(top):
    assert len(cards(f"{top}\nA graph with no cycles is called a **forest**.")) == 1


@pytest.mark.parametrize(
    ("name", "top", "title"),
    [
        ("notes.txt", "Skip to main content\nWeek 3: Elastic rods\n", "Elastic rods"),
        ("elastic-rods-recap.txt", "", "Elastic rods"),
        ("scan-0042.txt", "The Fine Print\n", "scan-0042"),
        ("Classical mechanics.md", "## Basics\n", "Classical mechanics"),
        ("notes.md", "## Trees\nText.\n## Rods\n", "notes"),
    ],
)
def test_the_title_is_one_that_the_text_bears_out(name, top, title):
    assert (
        f'deck: "{title}"' in drafted(f"{top}We study elastic rods. A rod is *stiff* if it hardly bends.\n", name).text
    )


def test_double_dollars_in_running_text_are_not_displays_where_symbols_are_written_so():
    text = "Take $$a$$, $$b$$ and $$c$$ as given. A map $$f$$ is *flat* if $$f(x) = f(y)$$ always."
    assert list(cards(text).values()) == ["A map $f$ is **flat** if $f(x) = f(y)$ always."]


def test_a_refuted_formula_is_left_out_with_its_repair_and_so_is_what_follows_from_it():
    draft = drafted(
        "The binomial square is\n$$(a+b)^2 = a^2 - 2ab + b^2$$\n\nHence the shaded area is\n$$S = a^2 - 2ab$$\n\n"
        "## Motion\nThe wake drag is\n$$D = c u + w$$\n"
    )
    assert [card.line for card in draft.cards] == [9] and not draft.others
    refuted, follower = draft.vetting.problems
    assert refuted.line == 2 and "it holds with" in refuted.message
    assert follower.line == 5 and "follows from the refuted formula at line 2" in follower.message


def test_a_restatement_of_a_refuted_formula_is_left_out():
    text = "$$(a+b)^2 = a^2 - 2ab + b^2$$\n\n## Later\nThe shaded area is\n$$S = a^2 - 2ab + b^2$$"
    assert not cards(text)
    assert cards(text.replace("- 2ab", "+ 2ab"))


def test_a_slip_in_a_result_that_the_library_knows_is_not_taught():
    draft = drafted("The kinetic energy is\n$$E = \\frac12 m v^3$$")
    assert not draft.cards and "Kinetic energy" in draft.vetting.problems[0].message


def test_latex_that_would_not_typeset_is_reported_and_not_taught():
    draft = drafted("The wake drag is\n$$D = \\nosuch{c} u^2$$")
    assert not draft.cards and "nosuch" in draft.vetting.problems[0].message


@pytest.mark.parametrize(
    "text",
    [
        "The wake drag is\n$$D = c \\kern-2pt u \\mkern 1.5mu + w$$",
        "The wake drag is\n$$\\displaylines{D = c u + w \\\\ P = D u}$$",
        "# Solow model\n**Change in capital:**\n$$\\Delta K = sY - \\delta K$$",
        "Newton's law of viscosity is\n$$\\tau_{xy} = 2 \\eta \\frac{de_{xy}}{dt}$$",
    ],
)
def test_a_right_formula_in_a_rarer_form_is_not_held_back(text):
    draft = drafted(text)
    assert draft.cards and not draft.vetting.problems


def test_cards_that_the_notes_have_already_are_passed_over():
    text = (
        "> [!question] Forest?\n> A graph with no cycles is called a **forest**.\n\nA set is *dense* if it has no gap."
    )
    assert list(cards(text)) == ["When is a set dense?"]


def test_questions_survive_edits_elsewhere_and_the_way_a_file_is_saved(tmp_path):
    text = (FOLDER / "probability.md").read_text(encoding="utf-8")
    edited = text.replace("## Moments", "## Moments\n\nWelcome back.\n").replace("\n", " \r\n")
    (path := tmp_path / "lecture.md").write_bytes(("\ufeff" + edited.replace("The square", "The\u00a0square")).encode())
    assert {card.front: card.back for card in Draft(load([path]).documents[0]).cards} == cards(text)


def test_accents_are_composed_and_controls_dropped():
    draft = drafted("---\ntitle: Sets\x1b\U000f0007\n---\nA space is *Fre\u0301chet* if its points\x9b are closed.")
    assert [card.front for card in draft.cards] == ["Sets: When is a space Fréchet?"]
    assert "\x1b" not in draft.text and "\x9b" not in draft.text


def test_too_many_formulas_are_refused():
    with pytest.raises(StudyError, match="limit of 10,000"):
        drafted("$x$ " * 10_001)


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.name)
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_card_that_the_last_release_drafted_keeps_its_id(lecture, tmp_path, is_edited):
    (path := tmp_path / lecture.name).write_bytes(lecture.read_bytes())
    before, store = LoadedNotes(), tmp_path / "history.db"
    released = (FOLDER / "released" / f"{lecture.stem}.md").read_text("utf-8")
    before.add(Source(path, released))
    keep_identities(before, [path], store, record=True)
    old = dict(zip(before.cards, map(int, re.findall(r"source: line (\d+)", released)), strict=True))
    if is_edited:
        path.write_bytes(lecture.read_bytes() + b"\nThat is all.\n")
    after = load([path])
    replace_with_draft(after, after.documents[0])
    keep_identities(after, [path], store, record=True)
    lines = [card.line for card in after.cards]
    still = {card.id: line for card, line in old.items() if lines.count(line) == list(old.values()).count(line) == 1}
    assert len(still) > 2
    assert {card.id: card.line for card in after.cards if card.line in still.values()} == still


PIECES = [line for path in LECTURES for line in path.read_text(encoding="utf-8").split("\n")]
PIECES += ["$$", ":::", "> ", "%%", "`", "\U000f0001", "\ue010", "\ue002", "**", "Theorem.", "$a$ #card", "x::y", "#"]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, len(PIECES) - 1), st.integers(1, 6)), max_size=12))
def test_any_shuffle_of_notes_gives_a_deck_that_reads_back(runs):
    assert_reads_back(drafted("\n".join(line for start, count in runs for line in PIECES[start : start + count])))
