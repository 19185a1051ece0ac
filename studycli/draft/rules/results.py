"""Displayed formulas that the text gives a name to, before them, after them or in a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.formulas import Formula
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import CLOSE, DISPLAY, INLINE, OPEN, TERM, plain
from studycli.draft.proposal import (
    QUALIFIER,
    Proposal,
    Topic,
    ask,
    gloss,
    is_teaching,
    is_whole,
    qualified,
    setup,
    with_article,
)

_SETTING = r"(?:(?P<setting>(?:for(?! example| instance)|given|if|when|in|with|under|assuming|setting) .+?)(?:,| then|, then) )??"
_ADVERB = r"(?:(?:then|now|thus|therefore|simply|just|also|usually|often|formally|typically) )?"
_AS = (
    r"(?: (?:by|as|via|to be|through|using|with))?(?: follows| the (?:following(?: \w+)?|formula|equation|expression))?"
)
_IS = rf"""(?:(?:is|are|can be|may be) {_ADVERB}(?P<how>defined|given|expressed|written|computed|calculated){_AS}
    |is|are|(?:is|are) equal to|equals|reads|(?:has|takes) the(?: following)? form|looks like)"""
_NAME = r"(?P<name>(?:the|an?|our|\S+['’]s?) .+?)"
_LEADS = [
    english.pattern(rf"{_SETTING}{lead}(?: {_ADVERB.replace(' )?', ')')})?[:,]?$")
    for lead in (
        rf"{_NAME},? {_ADVERB}{_IS}",
        rf"(?P<name>{TERM}.*?),? {_IS}",
        rf"(?:we (?:can )?)?(?P<how>define|compute|calculate|express) {_NAME} (?:as|by|via|to be)(?: follows)?",
    )
]
_IN_LINE = english.pattern(rf"{_SETTING}{_NAME} {_IS} (?P<answer>(?P<formula>{INLINE})(?:,? where .+|\.))$")
_LABELLED_LINE = english.pattern(
    rf"(?P<label>[^:]{{3,50}}):{CLOSE}? (?P<answer>(?P<formula>{INLINE})(?:,? (?:where|for|if) .+|\.?))$"
)
_CALLED = r"(?:called|known as|termed|referred to as)"
_INTRODUCED = english.pattern(
    rf""".*\b(?:{_CALLED}|gives(?: us)?|yields|obtain|arrive at|get|have|leads to|satisf(?:y|ies)|obeys?|use)
    [ ](?P<name>(?:the |an? )?[^,:;]+?)(?: instead)?["”]?[:,.]?$"""
)
_MARKED = english.pattern(
    rf"""\b(?:(?:define|introduce|as|called|is|compute|calculate) )(?P<name>(?:the |an? )?{TERM})
    (?P<rest>[^{OPEN}]{{0,80}})$"""
)
_NAMED_AFTER = english.pattern(
    rf"""[ ,]*(?:(?:which|this(?: (?!is)\w+)?) )?(?:is (?:also )?(?P<called>{_CALLED} )?|{_CALLED} )
    (?P<name>(?:the|an?|\S+['’]s?) [^,.;:]+)(?P<more>, which [^.;]+)?[.,]?$"""
)
_ANNOUNCED = english.pattern(
    r"\b(?:we(?:'ll| will| now)? (?:now )?(?:discuss|introduce|define|state)|satisfies) (?P<name>[\w' -]+)[.:]"
)
_PROBLEM = english.pattern(
    r"\b(?:the|an?|our) (?P<name>(?:[\w-]+ ){1,3}?(?:form|formulation|problem|program(?:me)?))\b"
)
_RESTATED = english.pattern(r"\b(?:rewrite|express|restate|recast) (?P<name>the [\w -]+?) (?P<how>as an? [\w-]+)[,.]")
_RESTATING = english.pattern(r"we (?:can |now )*(?:rewrite|express|restate|recast) (?:this|it) as:?$")
# How many sentences back the name of a formula may stand.
REACH = 6
MAX_LATEX = 450


@dataclass(frozen=True)
class Named:
    name: str
    # Where the formula starts in its sentence.
    end: int
    setting: str = ""
    # The words mark it as a name, so that it need not be long to be one.
    is_certain: bool = False


def named_before(sentence: Sentence) -> Named | None:
    """The name in a lead such as "For n > 0, the variance is given by"."""
    display = re.search(DISPLAY, sentence.text)
    lead = english.without_opener(sentence.text[: display.start()]).strip() if display else ""
    for found in filter(None, (pattern.match(lead) for pattern in _LEADS)):
        if display and english.is_noun_phrase(name := found["name"], 18):
            is_certain = (found["how"] or "").startswith("define") or OPEN in english.head(name) or OPEN in name[:5]
            return Named(name, display.start(), found["setting"] or "", is_certain)
    return None


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in filter(is_teaching, lecture.sentences):
        display = re.search(DISPLAY, sentence.text)
        if not display and sentence.role is None:
            yield from _in_line(lecture, sentence)
        is_worked = sentence.role is Role.EXAMPLE and (sentence.box or not sentence.section.topic)
        if not display or sentence.role is Role.THEOREM or is_worked:
            continue
        formula, lead = lecture.markup.formulas[display[0]], sentence.text[: display.start()].strip()
        if formula.continues or len(formula.bare) > MAX_LATEX or not _is_general(formula):
            continue
        if formula.is_problem:
            proposal = _problem(lecture, sentence, display.start())
        elif formula.signs:
            proposal = (
                _from_lead(lecture, sentence, lead, display.start())
                or _from_sequel(lecture, sentence, lead, display.start())
                or _from_afar(lecture, sentence, lead, display.start())
            )
        else:
            continue
        if proposal and is_whole(proposal.answer) and not english.dangles(proposal.question):
            yield proposal


def _in_line(lecture: Lecture, sentence: Sentence) -> Iterator[Proposal]:
    """ "The running time of merge sort is $...$." The name has to be full, since nothing else marks it out."""
    if (found := _LABELLED_LINE.match(sentence.text)) and _is_name(label := plain(found["label"]), 5):
        formula = lecture.markup.formulas[found["formula"]]
        is_label = english.names_result(label) or OPEN in found["label"]
        if is_label and formula.signs and _is_general(formula) and is_whole(found["answer"]):
            name = with_article(lecture.in_running_text(label))
            yield Proposal(
                f"State {name}." if english.names_result(name) else ask(name), found["answer"], sentence, name
            )
    found = _IN_LINE.match(sentence.body)
    if not found or not english.is_noun_phrase(name := found["name"]) or not is_whole(sentence.body):
        return
    formula = lecture.markup.formulas[found["formula"]]
    is_full = len(english.telling(name)) > 1 and (found["how"] or " of " in name) and not re.search(INLINE, name)
    if is_full and _is_general(formula) and not formula.is_name:
        question = f"{setup(lecture, sentence, found['answer'])} {ask(name, found['setting'] or '')}".strip()
        if not english.dangles(question):
            yield Proposal(question, found["answer"], sentence, plain(name))


def _is_general(formula: Formula) -> bool:
    """A calculation with particular numbers, or one of many steps, is no result to learn."""
    numbers = re.findall(r"(?<![\w^{])(?:\d*\.\d+|[3-9]|\d\d+)", re.sub(r"\\[dt]?frac ?\d\d", "", formula.bare))
    return bool(formula.symbols) and len(numbers) < 3 and all(len(chain.relations) < 4 for chain in formula.chains)


def _card(lecture: Lecture, sentence: Sentence, named: Named, more: str = "") -> Proposal | None:
    answer = qualified(lecture, sentence, named.end)
    if answer is None:
        return None
    given = setup(lecture, sentence, answer)
    if "corresponding" in named.name and not given + named.setting:
        return None
    introduced = lecture.markup.symbols_in(given + named.setting)
    objects = "".join(re.findall(rf"\b(?:of|for|to|on|at|and) ({INLINE})", named.name))
    if not named.is_certain and not set(lecture.markup.symbols_in(objects)) <= set(introduced):
        return None  # "The mean of X" depends on what X was.
    is_law = english.names_result(named.name) and not named.setting and "the formula for" not in named.name
    question = f"State {with_article(named.name)}." if is_law else ask(named.name, named.setting)
    topic = Topic.NONE if sentence.role is Role.PROOF else Topic.SECTION
    return Proposal(f"{given} {question}".strip(), f"{answer}\n{more}", sentence, plain(named.name), topic)


def _from_lead(lecture: Lecture, sentence: Sentence, lead: str, end: int) -> Proposal | None:
    if named := named_before(sentence):
        known = english.telling(named.name)
        if sentence.role in (Role.PROOF, Role.EXAMPLE):
            # A proof's own quantities mean nothing outside it, but it may recall a general fact.
            is_general = named.is_certain or (len(known) > 2 and re.search(r" of (?:the|an?) ", named.name))
            is_general = is_general and not named.setting and sentence.body == sentence.text
        else:
            is_heading = english.content(named.name) == english.content(sentence.section.topic)
            is_full = len(known) > 1 or len(english.content(english.head(named.name))) > 1
            is_general = named.is_certain or is_heading or is_full
        return _card(lecture, sentence, named) if known and is_general else None
    if sentence.role is Role.PROOF:
        return None
    label = re.sub(r" \(.*\)", "", plain(lead)).rstrip(":. ")
    if (sentence.marker or lead.startswith(OPEN)) and english.is_noun_phrase(label, 6) and english.content(label):
        return _labelled(lecture, sentence, Named(with_article(lecture.in_running_text(label)), end, is_certain=True))
    formula = lecture.markup.formulas[sentence.text[end]]
    lead = lead or "".join(other.text for other in lecture.before(sentence) if not other.has_display)
    if (found := _INTRODUCED.match(lead)) and (new := _introduced(found["name"], formula, sentence)):
        return _card(lecture, sentence, Named(with_article(new), end, is_certain=True))
    if (found := _MARKED.search(lead)) and formula.introduces and _is_name(name := plain(found["name"]), 5):
        is_defining = found[0].startswith("define") or len(english.words(found["rest"])) < 3
        if is_defining and end and is_whole(text := english.capitalised(sentence.body)):
            return Proposal(ask(with_article(name)), text + gloss(lecture, sentence), sentence, name, Topic.LECTURE)
        if is_defining and not re.match(r"(?i)(?:if|when|otherwise)\b", sentence.body):
            return _card(lecture, sentence, Named(with_article(name), end, is_certain=True))
    return None


def _is_name(text: str, longest: int) -> bool:
    return english.is_noun_phrase(text, longest) and bool(english.telling(text))


def _introduced(phrase: str, formula: Formula, sentence: Sentence) -> str | None:
    """The name in "we arrive at the ...", if it is that of a law, is emphasised, or is that of a new quantity."""
    name = re.sub(r'"|(?<=^the )following ', "", phrase)
    if not _is_name(name, 7) or not _is_name(english.head(name), 5) or re.match("an? ", name):
        return None
    is_quantity = formula.introduces and name.startswith("the ") and len(english.telling(english.head(name))) > 1
    is_law = english.names_result(name) and (name == phrase.replace('"', "") or sentence.section.topic)
    is_law = is_law and len(formula.sides) < 3
    return name if is_law or is_quantity or re.fullmatch(rf"the {TERM}", name) else None


def _labelled(lecture: Lecture, sentence: Sentence, named: Named) -> Proposal | None:
    """A label in a list, such as "Weighted sum", is often too slight to ask by. The left side then helps."""
    proposal, formula = _card(lecture, sentence, named), lecture.markup.formulas[sentence.text[named.end]]
    if (
        not proposal
        or formula.signs != "="
        or not formula.sides
        or formula.introduces
        or re.search("['’]s? ", named.name)
    ):
        return proposal
    label = english.capitalised(named.name.removeprefix("the "))
    return replace(proposal, question=f"{label}. What does {lecture.markup.add(formula.sides[0])} equal?")


def _from_sequel(lecture: Lecture, sentence: Sentence, lead: str, end: int) -> Proposal | None:
    """ "... is the kernel for ...", or a next sentence such as "This is known as ..."."""
    setting, tail = english.without_opener(lead + " ").strip(), sentence.text[end + 1 :]
    if sentence.role is Role.PROOF:
        return None
    if (found := _NAMED_AFTER.match(tail)) and (
        not setting or QUALIFIER.match(setting) or "called" in tail or "known" in tail
    ):
        name = plain(found["name"])
        if english.is_noun_phrase(name.replace(" also ", " "), 16) and english.telling(name):
            question = ask(name, setting if QUALIFIER.match(setting) else "")
            return Proposal(
                f"{setup(lecture, sentence, sentence.text[end])} {question}".strip(), sentence.text[end], sentence, name
            )
    for following in lecture.after(sentence):
        found = _NAMED_AFTER.match(following.text) if following.text.startswith("This ") else None
        if not found or not english.is_noun_phrase(name := found["name"], 6) or not english.telling(name):
            continue
        is_heading = english.content(name) == english.content(sentence.section.topic)
        if found["called"] or OPEN in name or english.names_result(name) or is_heading:
            more = english.closed(found["more"].replace(", which", "it", 1)) if found["more"] else ""
            shortened = replace(sentence, text=re.sub(rf"(?<={INLINE}), \w+s [\w ]+\.$", "", sentence.text))
            return _card(lecture, shortened, Named(name, end, is_certain=True), more if is_whole(more[3:]) else "")
    return None


def _from_afar(lecture: Lecture, sentence: Sentence, lead: str, end: int) -> Proposal | None:
    """A formula that no sentence leads into has the name that was last announced, or that of its heading."""
    earlier = _since_last_display(lecture, sentence)
    if _RESTATING.match(lead):
        for found in filter(None, (_RESTATED.search(plain(other.text)) for other in lecture.before(sentence, REACH))):
            answer = qualified(lecture, sentence, end)
            return Proposal(f"How is {found['name']} written {found['how']}?", answer, sentence) if answer else None
    if sentence.role is Role.PROOF:
        return None
    if re.match(r"(?i)it is (?:\w+ly )?defined (?:as|by)", english.without_opener(lead)):
        terms = [term for other in earlier[:2] for term in re.findall(TERM, other.text)]
        if len(terms) == 1 and _is_name(terms[0], 5):
            return _card(lecture, sentence, Named(with_article(terms[0]), end, is_certain=True))
    topic = lecture.in_running_text(sentence.section.topic)
    opening, formula = sentence.section.sentences[:4], lecture.markup.formulas[sentence.text[end]]
    is_first = sentence is next((each for each in opening if each.has_display), None)
    is_mentioned = bool(english.telling(topic)) and english.content(topic) <= english.content(lead)
    if is_first and not re.search(r"(?i)\b(?:let|suppose|consider|example|instance)\b", lead):
        if english.names_result(topic) and (is_mentioned or not lead or not formula.introduces):
            return _card(lecture, sentence, Named(with_article(topic), end, is_certain=True))
        if is_mentioned and formula.introduces and is_whole(text := english.capitalised(sentence.body)):
            answer = f"{setup(lecture, sentence, text)} {text}{gloss(lecture, sentence)}"
            return Proposal(f"What is the formula for {topic}?", answer, sentence, topic)
    if lead:
        return None
    for found in filter(None, (_ANNOUNCED.search(plain(other.text)) for other in earlier)):
        if english.is_noun_phrase(name := found["name"], 4) and english.telling(name):
            proposal = _card(lecture, sentence, Named(name, end, is_certain=True))
            return proposal and replace(proposal, question=f"State {name} as a formula.")
    if sentence is opening[0] and topic:
        return _card(lecture, sentence, Named(f"the formula for {topic}", end))
    return None


def _since_last_display(lecture: Lecture, sentence: Sentence) -> list[Sentence]:
    earlier = lecture.before(sentence, REACH)
    return earlier[: next((index for index, other in enumerate(earlier) if other.has_display), None)]


def _problem(lecture: Lecture, sentence: Sentence, end: int) -> Proposal | None:
    """An optimisation problem goes by the nearest name such as "the dual problem"."""
    texts = [sentence.text[:end], *(other.text for other in _since_last_display(lecture, sentence))]
    names = (found["name"] for text in texts for found in _PROBLEM.finditer(plain(text)))
    name = next(
        (
            name
            for name in names
            if english.is_noun_phrase(name) and english.telling(name) - {"optimization", "optimisation"}
        ),
        None,
    )
    answer = qualified(lecture, sentence, end)
    if not name or not answer or sentence.role is Role.PROOF:
        return None
    is_constrained = re.search(r"constraint|subject to|s\.t\.", lecture.markup.one_line(answer))
    question = f"What optimisation problem is the {name}{', with its constraints' if is_constrained else ''}?"
    return Proposal(f"{setup(lecture, sentence, answer)} {question}".strip(), answer, sentence, name)
