"""What the rules make of lecture notes."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studycli.checker.document import check_document
from studycli.draft.drafting import draft_deck
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source, StudyError

LECTURES = Path(__file__).parent / "lectures"


def drafted(text):
    return draft_deck(LoadedNotes().add(Source(Path("lecture.md"), text)))


def cards(text):
    return {card.front: card.back for card in drafted(text).cards}


def assert_reads_back(draft):
    loaded = LoadedNotes()
    deck = loaded.add(Source(Path("deck.md"), draft.text))
    assert [(card.front, card.back) for card in deck.cards] == [(card.front, card.back) for card in draft.cards]
    report = check_document(deck)
    assert not loaded.warnings and not report.warnings
    assert not any(claim.is_refuted for claim in report.claims)


@pytest.mark.parametrize(
    "lecture", sorted(LECTURES.glob("*.txt")) + sorted(LECTURES.glob("*.md")), ids=lambda p: p.name
)
def test_a_lecture_gives_its_deck(lecture):
    draft = draft_deck(LoadedNotes().add(Source.read(lecture)))
    assert draft.text == (LECTURES / "decks" / f"{lecture.stem}.md").read_text(encoding="utf-8")
    assert_reads_back(draft)


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("A graph with no cycles is called a **forest**.", "What is a forest?", "A graph with no cycles"),
        ("A set is *closed* if it holds its limit points.", "When is a set closed?", "limit points"),
        ("It has a *leaf*, i.e., a vertex with exactly one neighbour.", "What is a leaf?", "A vertex with exactly"),
        ("Ohm's law states that current is proportional to voltage.", "State Ohm's law.", "Current is proportional"),
        (
            "The kinetic energy is\n$$E = m v^2 / 2$$\nfor $v > 0$.",
            "What is the formula for the kinetic energy?",
            "for $v > 0$.",
        ),
        (
            "The kinetic energy is:\n$E = m v^2 / 2$\n",
            "What is the formula for the kinetic energy?",
            "$$E = m v^2 / 2$$",
        ),
        ("## Bias\n$$\\operatorname{Bias}(T) = E[T] - t$$", "What is the formula for the Bias?", "E[T] - t"),
        ("Matrix is called singular if it has no inverse.", "When is a matrix singular?", "no inverse"),
        (
            "A series is said to diverge if its partial sums have no limit.",
            "When is a series said to diverge?",
            "partial sums",
        ),
        ("A graph with no cycles is called a _**forest**_.", "What is a forest?", "A graph with no cycles"),
        (
            "## Definition of a bridge\nAn edge is a bridge if its removal disconnects the graph.",
            "Define **bridge**.",
            "disconnects",
        ),
        ("$$F = m a$$\nThis is known as Newton's law.", "State Newton's law.", "F = m a"),
        ("We now discuss detailed balance.\n$$p P = q Q$$", "State detailed balance as a formula.", "p P = q Q"),
        ("- Product rule: $(uv)' = u'v + uv'$.", "State the product rule.", "u'v + uv'"),
        ("**Lemma.** If $n$ is even, then $n \\bmod 2 = 0$.", "If $n$ is even, what is $n \\bmod 2$?", "= 0"),
        ('!!! note "Rolle\'s theorem"\n    Equal ends force a flat point.', "State Rolle's theorem.", "flat point"),
        ("::: {#thm-a}\n## Rolle's theorem\nEqual ends force a flat point.\n:::", "State Rolle's theorem.", "flat"),
        ("Why is ice slippery in winter? Because its surface melts.", "Why is ice slippery in winter?", "melts"),
        ("Noble gases are inert because their shells are full.", "Why are Noble gases inert?", "shells are full"),
        ("So\n$$\\int_0^1 x e^x \\, dx = 1.$$", "Evaluate $\\int_0^1 x e^x \\, dx$.", "= 1$$"),
        ("$$g(x) = (x+1)^2 = x^2 + 2x + 1$$", "From $g(x) = (x+1)^2$, what comes next, on multiplying out?", "2x + 1"),
    ],
)
def test_what_makes_a_card(text, front, back):
    found = cards(text)
    assert list(found) == [front]
    assert back in found[front]


@pytest.mark.parametrize(
    ("text", "question", "back"),
    [
        ("## Algorithm\nWe repeat\n$$x_t = x_{t-1} - a g_t$$", "What is the update rule for $x_t$?", "- a g_t"),
        (
            "We keep the mean flux $m$. It comes to\n$$m = a / b$$",
            "What is the formula for the mean flux?",
            "a / b",
        ),
        ("If $X$ is finite, then\n$$S(X) = \\log n$$", "If $X$ is finite, what is $S(X)$?", "log n"),
        ("We then meet the *drag force*:\n$$F = c v$$", "What is the formula for the drag force?", "$$F = c v$$"),
        (
            "Since order counts, the number of round seatings is\n$$(n-1)!$$",
            "What is the formula for the number of round seatings?",
            "!",
        ),
        (
            "Ignoring drag, the impact speed is\n$$v = g t$$",
            "Ignoring drag, what is the formula for the impact speed?",
            "g t",
        ),
        ("If $X$ is a coin, then:\n\n* $m = p$,\n* $v = p q$.", "If $X$ is a coin, what are $m$ and $v$?", "p q"),
        ("A graph is bipartite iff all cycles are even.", "A graph is bipartite if and only if …", "All cycles"),
        ("When $s$ has no items, we say that a list $s$ is *empty*.", "When is a list $s$ empty?", "no items"),
        (
            "We reach the polar form. The wave speed now is\n$$v = a b$$",
            "In the polar form, what is the formula for the wave speed?",
            "a b",
        ),
        (
            "So\n$$y = a + r_i$$\nwhere the fitted errors are\n$$r_i = y_i - a$$",
            "What is the formula for the fitted errors?",
            "y_i - a",
        ),
        (
            "Let $g(x) = (x+1)^2$.\n$$g(x) = (x+1)^2 = x^2 + 2x + 1 = x(x+2) + 1$$",
            "Show that $g(x) = x(x+2) + 1$.",
            "x^2 + 2x",
        ),
        (
            "The idea of caching is to keep costly answers for later calls.",
            "What is the key idea of caching?",
            "To keep",
        ),
        ("We need Euclid's lemma. It says that primes divide a factor.", "State Euclid's lemma.", "Primes divide"),
    ],
)
def test_what_makes_a_card_in_a_chapter(text, question, back):
    [(front, found)] = cards(f"# Relaxation\n\n{text}").items()
    assert front.endswith(question) and back in found


@pytest.mark.parametrize(
    ("text", "question", "back"),
    [
        ("This gives the shooting method,\n$$u_{k+1} = u_k - r_k$$", "update rule of the shooting method?", "- r_k"),
        ("Summing leads to Ward's identity\n$$a + b = c d$$", "State Ward's identity.", "c d"),
        ("$$a^2 + b = c d$$\nThis is Ward's identity, and it always holds.", "State Ward's identity.", "c d"),
        ("For any loop, $a + b \\le c$ (**Ward's bound**).", "For any loop, state Ward's bound.", "\\le c"),
        ("Bulk modulus\n$$K = p / s$$", "formula for the Bulk modulus?", "p / s"),
        ("## Clipping\nWe apply *clipping* to each step, as follows:\n$$g = \\min(a, b)$$", "for clipping?", "min"),
        ("We squash it by the ramp:\n$$\\operatorname{ramp}(x) = \\max(x, 0)$$", "{ramp}(x)$?", "max"),
        ("## Ward's lemma\n> Every finite tree has a leaf.", "State Ward's lemma.", "has a leaf"),
        ("**Corollary.** Every finite simple tree is planar.", "Every finite simple tree is …", "planar"),
        ("We call a rate vector $r$ balanced if\n$$r A = 0$$", "When is a rate vector $r$ balanced?", "r A"),
        ("We say that a walk returns at time $t$ if $s_t = s_0$.", "say that a walk returns at time $t$?", "s_0"),
        ("Creep resistance means that a loaded part keeps its shape.", "meant by **creep resistance**?", "loaded"),
        ("The girth of a graph is the length of its shortest cycle.", "What is the girth of a graph?", "shortest"),
        ("- **Hysteresis** ($h$): lag of a response behind its cause", "Define **Hysteresis**.", "Lag of"),
        ("Glass is *brittle*, meaning that it breaks before it bends.", "meant by **brittle**?", "Glass is"),
        ("Rods vary, and a rod is *stiff* if it hardly bends.", "When is a rod stiff?", "A rod is"),
        ("de Ward's theorem states that every tree has a leaf.", "State de Ward's theorem.", "has a leaf"),
        ("$$s = E / m$$\nThis is the *specific energy* of a fuel.", "formula for the specific energy?", "E / m"),
        ("So we have\n$$s = E / m$$\nwhich we call the *specific energy*.", "for the specific energy?", "E / m"),
        ("A rod is [*stiff*]{.index} if it hardly bends^[Or not at all.].", "When is a rod stiff?", "hardly bends."),
        ('A rod is <mark class="a">stiff</mark> if it hardly bends.', "When is a rod stiff?", "hardly bends."),
        (":::: {.exercise}\nTry.\n::::\nA rod is *stiff* if it hardly bends.", "When is a rod stiff?", "bends"),
    ],
)
def test_names_and_terms_are_found_wherever_they_stand(text, question, back):
    [(front, found)] = cards(f"# Relaxation\n\n{text}").items()
    assert front.lower().endswith(question.lower()) and back in found


@pytest.mark.parametrize(
    ("text", "good", "poor"),
    [
        ("LEAD Ward's identity,\n$$a + b = c d$$", "We arrive at", "By"),
        ("We arrive at Ward's test:\n$$LEAD$$", "u_{k+1} = u_k - r_k", "n - 1 = 2^s d"),
        ("## Ward's method\nLEAD has the update\n$$u_{k+1} = u_k / c$$", "Each step", "The Babylonian method"),
        ("The LEAD is\n$$g = a / b + c / d$$", "total heat loss", "gradient of $g$ at $a$"),
        ("LEAD the heat loss is\n$$L = a / b$$", "So", "For example,"),
        ("## Sorting\nSorting is LEAD that puts records in rising order.", "a process", "a popular topic"),
        ("A *random sample* is a sample that LEAD.", "gives each unit an equal chance", "is random"),
        ("The *scaled load* is\n$$s = LEAD$$", "x / y", "y"),
        ("A **spanning tree** is a tree that spans LEAD.", "each vertex through edges without closing loops", "graphs"),
        ("LEADSo the *drag force* is $F = c v$.", "", "".join(f"$$y_{i} = x^{i}$$\n\n" for i in range(5))),
        ("So\n$$\\int_0^1 LEAD$$", "x e^x \\, dx = 1", "100 x^3 \\, dx = 25"),
    ],
)
def test_a_name_is_believed_only_on_evidence(text, good, poor):
    assert cards(text.replace("LEAD", good))
    assert not cards(text.replace("LEAD", poor))


def test_a_stated_name_wins_over_a_heading():
    text = (
        "## Ward's method\nWe iterate\n$$u_{k+1} = u_k / c$$\nIn general we get Ward's method:\n$$u_{k+1} = u_k - r_k$$"
    )
    assert "- r_k" in cards(text)["What is the update rule of Ward's method?"]


@pytest.mark.parametrize(
    ("name", "top", "title"),
    [
        ("notes.txt", "Skip to main content\nWeek 3: Elastic rods\n", "Elastic rods"),
        ("elastic-rods-recap.txt", "", "Elastic rods"),
        ("scan-0042.txt", "The Fine Print\n", "scan-0042"),
    ],
)
def test_the_title_is_one_that_the_text_bears_out(name, top, title):
    text = f"{top}We study elastic rods. A rod is *stiff* if it hardly bends.\n"
    assert f'deck: "{title}"' in draft_deck(LoadedNotes().add(Source(Path(name), text))).text


def test_double_dollars_in_running_text_are_not_displays_where_symbols_are_written_so():
    text = "Take $$a$$, $$b$$ and $$c$$ as given. A map $$f$$ is *flat* if $$f(x) = f(y)$$ always."
    assert list(cards(text).values()) == ["A map $f$ is **flat** if $f(x) = f(y)$ always."]


@pytest.mark.parametrize(
    ("before", "is_carried"),
    [
        ("We apply the drive force $F$.", True),
        ("We apply the drive force $F$.\n$$a = b^2$$\nAlso\n$$c = d^2$$\n", False),
        ("Here $F$ is the drive force.\n$$a = b^2$$\nAlso\n$$c = d^2$$\n", True),
    ],
)
def test_a_name_given_in_passing_does_not_last(before, is_carried):
    found = cards(f"{before} The *tensile stress* is\n$$s = F / A$$")
    assert ["drive force" in back for back in found.values()] == [True] * is_carried


def test_a_letter_that_is_tried_out_in_two_ways_brings_neither():
    once = "Let $v = a t$.\n## Energy\nThe *kinetic energy* is\n$$E = m v^2$$"
    assert "a t" in next(iter(cards(once).values()))
    assert not cards(f"{once}\nLater let $v = b / t$.")


def test_each_named_row_of_a_display_is_a_card():
    rows = r"(f + g)' &= f' + g' && \text{Sum rule} \\ (f g)' &= f' g + f g' && \text{Product rule}"
    assert cards(f"$$\\begin{{aligned}} {rows} \\end{{aligned}}$$") == {
        "State the sum rule.": "$(f + g)' = f' + g'$",
        "State the product rule.": "$(f g)' = f' g + f g'$",
    }


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It rained. We went home.",
        "The **midterm** is a written test that takes place on Monday.",
        "# Waves\n## Announcements\nA **clicker** is a device that you must bring.",
        "This matrix is called the **Jacobian**.",
        "The total error in (3) is\n$$E = a + b$$",
        "The result is\n$$y = a + b$$",
        "The mean height of $X$ is\n$$m = a + b$$",
        "**Sorting** is an important topic in computing.",
        "Why is ice slippery in winter? Let us find out.",
        "**Exercise 2.** The kinetic energy is\n$$E = m v^2$$",
        "~~The kinetic energy is\n$$E = m v^2$$~~",
        "```\nA graph with no cycles is called a **forest**.\n```",
        "<!-- A graph with no cycles is called a **forest**. -->",
        "# Descent\n## Steps\nFor example, take\n$$x \\leftarrow x - a y$$",
        "# Waves\n## Damping\nIf the medium is thin, we compute it as follows:\n$$A_t = A_0 e^{-b t}$$",
        "# Paths\n## Counting\nWe obtain the formula\n$$d[n] = d[n-1] + d[m]$$",
        "# Waves\n## Damping\nIt has the following form:\n$$A = e^{-b t}$$",
        "# Waves\nWe keep the mean flux $m$. Where the sources are apart then\n$$m = a + b$$",
        "# Waves\nWhen the medium is thin we get the *drag force*, and this is\n$$F = c v$$",
        "The coin is fair. Then the expected gain is\n$$G = a / 2$$",
        "We pick some $r > 1$ at will. The scaled residue is\n$$s = x r$$",
        "# Stiff systems\nStiff systems are a much more delicate matter than others.",
        "One benefit of caching is that slow disks stay idle during repeated reads.",
        "When $n = 0$, we say that a list is *empty*.",
        "# Weights\n- All weights are equal, i.e., $w_i = 1 / m$.",
        "$$P(A) \\approx h q(x)$$\nThis is called the local density.",
        "So far so good.\n$$y = 3 x^2$$\nThen\n$$\\int_0^1 3x^2 \\, dx = 1.$$",
        "$$\\int_0^1 h(x) \\, dx = 1$$",
        "$$a + b = c d$$(ward-balance-equation)",
        "Points are in the set if and only if they satisfy the curve equation.",
        "- **Annealing**: The noise can keep a search out of shallow dips.",
        "Copper wiring is used for carrying current because of low resistance.",
        "- **Merge sort:** O(n log n)\n- **Bubble sort:** O(n × n)",
        "- **Leaves:** Each leaf usually holds a single record.",
        "- **Branches:** The links between levels are labelled with a key.",
        "Summing from the top (the first) is called forward order.",
        "- **Wireless:** Employs radio waves, as phones do.\n- **Voice:** Pulse codes, packets.",
        "- **Metric:** A function on pairs of points that has the following properties.",
        "**Ward's conjecture**: Suppose you halve each even number in turn.",
        "- Assertion:\n$$\\cos(w n) = \\cos(w n + 2 \\pi k n)$$",
        "There are two kinds of errors:\n1. Rounding, from storage\n2. Truncation -",
    ],
)
def test_what_makes_none(text):
    draft = drafted(text)
    assert (draft.text, draft.cards) == ("", ())


@pytest.mark.parametrize(
    "top",
    ["Announcements\n- Bring a pen.\n", "Date: 3 May\n", "# Midterm review\n", "# Graphs\n## Counting problems\n"],
)
def test_housekeeping_does_not_swallow_the_lecture(top):
    assert len(cards(f"{top}\nA graph with no cycles is called a **forest**.")) == 1


def test_the_first_of_several_sections_is_not_the_title():
    draft = drafted("## Trees\nText.\n## Sets\nA set is *closed* if it holds its limit points.\n")
    assert "Trees" not in draft.text and 'deck: "lecture"' in draft.text


def test_a_refuted_formula_is_left_out_with_its_repair_and_so_is_what_follows_from_it():
    draft = drafted(
        "The binomial square is\n$$(a+b)^2 = a^2 - 2ab + b^2$$\n\n"
        "Hence the shaded area is\n$$S = a^2 - 2ab$$\n\n"
        "## Motion\nThe kinetic energy is\n$$E = m v^2 / 2$$\n"
    )
    assert [card.line for card in draft.cards] == [9]
    refuted, follower = draft.left_out
    assert refuted.line == 2 and "it holds with" in refuted.message
    assert follower.line == 5 and "follows from the refuted formula at line 2" in follower.message


def test_a_formula_whose_shapes_do_not_fit_is_left_out_with_its_repair():
    shapes = r"Let $A \in \mathbb{R}^{m \times n}$ and $B \in \mathbb{R}^{n \times p}$."
    draft = drafted(f"{shapes}\n\nThe transposed product is\n$$(AB)^T = A^T B^T$$")
    assert not draft.cards
    assert "shapes do not fit" in draft.left_out[0].message and "`B^T A^T`" in draft.left_out[0].message


def test_a_restatement_of_a_refuted_formula_is_left_out():
    text = "$$(a+b)^2 = a^2 - 2ab + b^2$$\n\n## Later\nThe shaded area is\n$$S = a^2 - 2ab + b^2$$"
    assert not cards(text)
    assert cards(text.replace("- 2ab", "+ 2ab"))


def test_a_question_has_the_definition_that_it_takes_to_answer_it():
    found = cards("Let $J(w) = (w - c)^2$.\n\n$$\\frac{dJ}{dw} = 2(w - c) = 0$$\n$$\\iff w = c$$")
    assert found == {
        "What does setting $\\frac{dJ}{dw}$ to zero give, where $J(w) = (w - c)^2$?": (
            "$$\\frac{dJ}{dw} = 2(w - c) = 0$$\n$$\\iff w = c$$"
        )
    }


def test_a_reused_letter_does_not_bring_its_old_meaning():
    found = cards("## One\nLet $m = a + b$.\n## Two\nLet $m = a b$.\n## Three\nThe kinetic energy is\n$$E = m v^2$$")
    assert list(found.values()) == ["$$E = m v^2$$"]


@pytest.mark.parametrize(
    ("before", "where"),
    [
        ("We weigh the rest mass $m$.", "\nwhere $m$ is the rest mass."),
        ("There is a damped model where we introduce $m$.", "\nwhere $m$ comes from the damped model."),
        ("We throw a ball of mass $m$.", "\nwhere $m$ is the mass of the ball."),
        ("The rest mass is often denoted as $m$.", "\nwhere $m$ is the rest mass."),
        ("Here $m$ is the ball's mass.", "\nwhere $m$ is the ball's mass."),
    ],
)
def test_a_letter_is_explained_as_the_text_did(before, where):
    assert list(cards(f"{before} The kinetic energy is\n$$E = m v^2$$").values()) == [f"$$E = m v^2$${where}"]


@pytest.mark.parametrize(
    ("text", "good", "poor"),
    [
        ("## Ward's theorem\nIts LEAD is this one:\n$$a b > c$$", "statement", "hypothesis"),
        ("**Theorem (Ward).** Let $G$ be a finite groupLEAD.", ", then $G$ has a chief series", ""),
        (
            "## Ward's method\nThe recurrence LEAD\n$$u_{n+1} = u_n + h$$",
            "goes on with",
            "starts with",
        ),
        ("## Ward's method\nThe recurrence has\n$$u_{n+1} = u_{n+2} LEAD$$", "+ h", "= 0"),
        ('!!! note "Spectral LEAD"\n    One has\n    $$r = a + b$$', "gap", "approach"),
        ('!!! note "Spectral gap"\n    One has\n    $$r = a + b$$\n    LEAD', "", "Roots move. " * 4),
        ("> If the roots of $q$ are the LEAD, then the spline fits smoothly.", "knots of a spline", "knots $t_i$"),
        ("- $m$ is a divisor of $n$ if and only if LEAD.", "no remainder is left", "$n \\bmod m = 0$"),
        ("Sort the edges of LEAD by rising weight. We call this the *greedy order*.", "a graph", "$G$"),
        ("LEADSort the graph edges by rising weight. We call this the *greedy order*.", "", "2. "),
        (
            "LEAD\n\nA *trial plot* is a field that receives the fertiliser.",
            "Crops need fertiliser.",
            "Imagine that you sell a fertiliser.",
        ),
    ],
)
def test_a_card_is_left_out_if_it_is_partial_or_leans_on_its_place(text, good, poor):
    assert cards(text.replace("LEAD", good))
    assert not cards(text.replace("LEAD", poor))


def test_a_quoted_theorem_keeps_what_it_supposes():
    [front] = cards("> Suppose $G$ is a finite graph. If all degrees are even, then a closed tour exists.")
    assert "Suppose $G$ is a finite graph. If all degrees are even" in front


@pytest.mark.parametrize(
    "lead",
    [
        "The formal expression of *kinetic energy* is",
        "Arguably the easiest to measure is the *kinetic energy*, which is defined as",
    ],
)
def test_filler_is_on_neither_side(lead):
    [(front, back)] = cards(f"{lead}\n$$E = m v^2$$").items()
    assert (front.replace(" the ", " "), back) == ("What is formula for kinetic energy?", "$$E = m v^2$$")


@pytest.mark.parametrize(("body", "is_carried"), [("a t^2", True), ("\\tilde{g}(t)", False)])
def test_a_letter_is_not_explained_by_a_mere_renaming(body, is_carried):
    found = cards(f"Write $v = {body}$.\n## Energy\nThe *kinetic energy* is\n$$E = m v^2$$")
    assert [body in back for back in found.values()] == [True] * is_carried


def test_a_question_names_the_variant_that_its_answer_holds_for():
    found = cards("There is a damped model where we introduce $m$. The kinetic energy is\n$$E = m v^2$$")
    assert list(found) == ["What is the formula for the kinetic energy? Use the damped model."]


def test_a_verb_is_not_taken_for_a_name():
    found = cards("We pick, or let the rival pick $x$. The kinetic energy is\n$$E = m x^2$$")
    assert list(found.values()) == ["$$E = m x^2$$"]


def test_a_term_is_asked_once_in_a_deck():
    first = "## Graphs\nA graph with no cycles is called a **forest**.\n"
    second = "## Storage\nA union of disjoint rooted trees is called a **forest**."
    assert len(cards(second)) == len(cards(first + second)) == 1


def test_a_key_idea_has_what_is_added_to_it():
    [back] = cards("# Caching\nKey idea. Keep each answer.\n\nMoreover, old answers can go.\n\nTea is served.").values()
    assert back == "Keep each answer.\nMoreover, old answers can go."


def test_latex_that_would_not_typeset_is_reported_and_not_taught():
    draft = drafted("The kinetic energy is\n$$E = \\nosuch{m} v^2$$")
    assert not draft.cards
    assert "nosuch" in draft.left_out[0].message


def test_cards_that_the_notes_have_already_are_passed_over():
    text = (
        "> [!question] Forest?\n> A graph with no cycles is called a **forest**.\n\nA set is *dense* if it has no gap."
    )
    assert list(cards(text)) == ["When is a set dense?"]


def test_questions_survive_edits_elsewhere_and_the_way_a_file_is_saved(tmp_path):
    text = (LECTURES / "probability.md").read_text(encoding="utf-8")
    edited = text.replace("## Moments", "## Moments\n\nWelcome back.\n").replace("\n", " \r\n")
    (path := tmp_path / "lecture.md").write_bytes(("\ufeff" + edited.replace("The square", "The\u00a0square")).encode())
    draft = draft_deck(LoadedNotes().add(Source.read(path)))
    assert {card.front: card.back for card in draft.cards} == cards(text)


def test_accents_are_composed_and_controls_dropped():
    draft = drafted("---\ntitle: Sets\x1b\U000f0007\n---\nA space is *Fre\u0301chet* if its points\x9b are closed.")
    assert [card.front for card in draft.cards] == ["Sets: When is a space Fréchet?"]
    assert "\x1b" not in draft.text and "\x9b" not in draft.text


def test_too_many_formulas_are_refused():
    with pytest.raises(StudyError, match="limit of 10,000"):
        drafted("$x$ " * 10_001)


PIECES = [line for path in sorted(LECTURES.glob("*.*")) for line in path.read_text(encoding="utf-8").split("\n")]
PIECES += ["$$", ":::", "> ", "%%", "`", "\U000f0001", "\ue010", "\ue002", "**", "Theorem.", "$a$ #card", "x::y", "#"]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, len(PIECES) - 1), st.integers(1, 6)), max_size=12))
def test_any_shuffle_of_notes_gives_a_deck_that_reads_back(runs):
    assert_reads_back(drafted("\n".join(line for start, count in runs for line in PIECES[start : start + count])))


def test_a_file_name_that_is_written_as_a_title_is_the_title():
    text = "## Basics\nThe kinetic energy is\n$$E = m v^2 / 2$$"
    draft = draft_deck(LoadedNotes().add(Source(Path("Classical mechanics.md"), text)))
    assert [card.front for card in draft.cards] == ["Classical mechanics: What is the formula for the kinetic energy?"]


def test_a_label_that_says_what_is_being_done_names_no_result():
    assert not cards("**Applying initial conditions:**\n$$y = A \\cos t + B$$")


def test_a_step_that_follows_a_formula_is_no_condition():
    text = "The kinetic energy is\n$$E = m v^2 / 2$$\nsuch that, with a steady pull, we have:\n$$E = m (gt)^2 / 2$$"
    assert cards(text) == {"What is the formula for the kinetic energy?": "$$E = m v^2 / 2$$"}


@pytest.mark.parametrize(
    ("text", "front"),
    [
        ("A group is called *simple* if it has no proper normal subgroup.", "When is a group simple?"),
        ("- **Sample space** Ω: The set of all the outcomes of an experiment.", "Define **Sample space**."),
        ("- **Pitch:** Number of threads per inch.", "Define **Pitch**."),
        (
            "## Example\nSuppose we roll a die.\n## Words\n- **Trial:** A single run of an experiment with chance.",
            "Define **Trial**.",
        ),
        ("- **Example:** a die.\n- **Trial:** A single run of an experiment with chance.", "Define **Trial**."),
        ("Now take a graph G. A graph with no cycles is called a **forest**.", "What is a forest?"),
        ("```{prf:theorem} Rolle's theorem\n:label: a\nEqual ends force a flat point.\n```", "State Rolle's theorem."),
        ("::: {.theorem}\n## Rolle's theorem:\nEqual ends force a flat point.\n:::", "State Rolle's theorem."),
        ("We need a **cut** - i.e. a partition of the vertices into two parts.", "What is a cut?"),
        ("# 🌲 Graphs\nA set of disjoint trees is called a **forest**.", "Graphs: What is a forest?"),
        ("### **Part 1: Graphs**\nA set of disjoint trees is called a **forest**.", "Graphs: What is a forest?"),
        ("**Definition**: A tree is a **(rooted) heap (RH)** if each parent is the least.", "Define **heap**."),
    ],
)
def test_a_question_is_found_through_labels_and_ornament(text, front):
    assert list(cards(text)) == [front]


def test_a_criterion_is_not_cut_off_from_a_further_condition():
    criterion = "A closed trail covers every edge if and only if all degrees are even."
    assert cards(criterion)
    assert not cards(f"{criterion} In addition, the graph must be connected.")


def test_a_definition_keeps_all_of_its_where_clause():
    text = "A **staircase** is a sum of runs, where each run is sorted, and they are in order of length."
    assert "in order of length" in cards(text)["What is a staircase?"]
