"""Formulas that are named in their own sentence, or in the next."""

import re
from collections.abc import Iterator
from dataclasses import replace

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.displays import Display, results
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import CLOSE, INLINE, OPEN, TERM, plain
from studycli.draft.proposal import QUALIFIER, Proposal, ask, is_teaching, is_whole, setup, state, with_article

_SETTING = r"""(?:(?P<setting>(?:for(?! example| instance)|given|if|when|in|with|under|assuming|setting) .+?)
    (?:,| then|, then) )??"""
_ADVERB = r"(?: (?:then|now|thus|therefore|simply|just|also|usually|often|formally|typically))?"
_IS = rf"""(?:(?:is|are|can be|may be){_ADVERB} (?P<how>defined|given|expressed|written|computed|calculated)
    (?: (?:by|as|via|to be|through|using|with))?(?: follows| the (?:following(?: \w+)?|formula|equation|expression))?
    |is|are|(?:is|are) equal to|equals|reads|(?:has|takes) the(?: following)? form|looks like)"""
_NAME = r"(?P<name>(?:the|an?|our|\S+['’]s?) .+?)"
_CALLED = r"(?:called|known as|termed|referred to as)"

_LEADS = [
    english.pattern(rf"{_SETTING}{lead}{_ADVERB}[:,]?$")
    for lead in (
        rf"{_NAME},?{_ADVERB} {_IS}",
        rf"(?P<name>{TERM}.*?),? {_IS}",
        rf"(?:we (?:can )?)?(?P<how>define|compute|calculate|express) {_NAME} (?:as|by|via|to be)(?: follows)?",
    )
]
_INTRODUCED = english.pattern(
    rf""".*\b(?:{_CALLED}|gives(?: us)?|yields|obtain|arrive at|get|have|leads to|satisf(?:y|ies)|obeys?|use
    |follows|recall|given by)[ ](?P<name>(?!an? )[^,:;]+?)(?: instead)?["”]?[:,.]?$"""
)
_MARKED = english.pattern(
    rf"\b(?:define|introduce|as|called|is|compute|calculate) (?P<name>(?:the |an? )?{TERM})(?P<rest>[^{OPEN}]{{0,80}})$"
)
_NAMED_AFTER = english.pattern(
    rf"""[ ,]*(?:(?:which|this(?: (?!is)\w+)?) )?(?=is |{_CALLED})(?:is (?:also )?)?(?P<called>{_CALLED} )?
    (?P<name>(?:the|an?|\S+['’]s?) [^,.;:]+)(?:, which (?P<more>[^.;]+))?[.,]?$"""
)
_IN_LINE = english.pattern(rf"{_SETTING}{_NAME} {_IS} (?P<answer>(?P<formula>{INLINE})(?:,? where .+|\.))$")
_LABELLED_LINE = english.pattern(
    rf"(?P<name>[^:]{{3,50}}):{CLOSE}? (?P<answer>(?P<formula>{INLINE})(?:,? (?:where|for|if) .+|\.?))$"
)


def propose(lecture: Lecture) -> Iterator[Proposal]:
    # In order, so that a law's first statement wins over a later use of it.
    yield from sorted([*_displayed(lecture), *_run_in(lecture)], key=lambda proposal: proposal.sentence.number)


def _displayed(lecture: Lecture) -> Iterator[Proposal]:
    for display in results(lecture):
        if not display.formula.is_problem:
            # A proof's own quantities mean nothing outside it, but it may recall a general fact.
            is_proof = display.sentence.role is Role.PROOF
            rules = (_subject,) if is_proof else (_subject, _label, _object, _marked, _sequel)
            yield from (each for rule in rules if (each := rule(display)) and each.stands_alone)


def _run_in(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in filter(is_teaching, lecture.sentences):
        if sentence.role is None and (proposal := _in_line(lecture, sentence) or _labelled_line(lecture, sentence)):
            yield proposal


def naming_lead(display: Display) -> re.Match[str] | None:
    """The `name`, `setting` and `how` of a lead such as "For n > 0, the variance is given by"."""
    leads = filter(None, (pattern.match(display.lead) for pattern in _LEADS))
    return next((found for found in leads if english.is_noun_phrase(found["name"], 18)), None)


def _subject(display: Display) -> Proposal | None:
    found, sentence, markup = naming_lead(display), display.sentence, display.lecture.markup
    if not found or not (known := english.telling(name := found["name"])):
        return None
    setting, is_defined = found["setting"] or "", (found["how"] or "").startswith("define")
    context = setup(display.lecture, sentence, display.text) + setting
    is_certain = is_defined or OPEN in name[: len("the ") + 1]
    if sentence.role in (Role.PROOF, Role.EXAMPLE):
        is_full = is_certain or (len(known) > 2 and bool(re.search(r" of (?:the|an?) ", name)))
        is_full = is_full and not setting and sentence.body == sentence.text
    else:
        is_heading = english.content(name) == english.content(sentence.section.topic)
        is_full = is_certain or is_heading or len(known) > 1 or len(english.content(english.head(name))) > 1
    # "The mean of X" depends on what X was.
    objects = markup.symbols_in("".join(re.findall(rf"\b(?:of|for|to|on|at|and) ({INLINE})", name)))
    is_anchored = is_certain or set(objects) <= set(markup.symbols_in(context))
    if not is_full or not is_anchored or ("corresponding" in name and not context):
        return None
    is_law = english.names_result(name) and not setting
    return display.asked(state(name) if is_law else ask(name, setting, is_defined), name)


def _label(display: Display) -> Proposal | None:
    """A short label, such as "Pascal's rule:"."""
    label = re.sub(r" \(.*\)", "", plain(display.lead)).rstrip(":. ")
    is_bare = display.lead.endswith(":") and english.is_name(label, 3) and display.lead[0].isupper()
    if not (display.sentence.marker or display.lead.startswith(OPEN) or is_bare) or not english.is_noun_phrase(
        label, 6
    ):
        return None
    is_persons = re.search("['’]s? ", label)
    return (None if is_persons else display.by_left_side(label)) or display.named(
        display.lecture.in_running_text(label)
    )


def _object(display: Display) -> Proposal | None:
    """The name in "we arrive at the ...", if it is that of a law or of a new quantity, or is emphasised."""
    found, formula = _INTRODUCED.match(display.caption), display.formula
    name = re.sub(r'"|(?<=^the )following ', "", found["name"]) if found else ""
    if not english.is_name(name, 7) or not english.is_name(english.head(name)):
        return None
    is_quantity = formula.introduces and name.startswith("the ") and len(english.telling(english.head(name))) > 1
    is_quantity = is_quantity and display.lecture.markup.symbols_in(name)[:1] in ([], formula.symbols[:1])
    is_placed = "following" not in display.caption or display.sentence.section.topic
    is_law = english.names_result(name) and is_placed and len(formula.sides) < 3
    return display.named(name) if is_law or is_quantity or re.fullmatch(rf"the {TERM}", name) else None


def _marked(display: Display) -> Proposal | None:
    """An emphasised term shortly before a formula that introduces a symbol."""
    found = _MARKED.search(display.caption)
    if not found or not display.formula.introduces or not english.is_name(name := plain(found["name"])):
        return None
    if not found[0].startswith("define") and len(english.words(found["rest"])) > 2:
        return None
    is_conditional = re.match(r"(?i)(?:if|when|otherwise)\b", display.lead)
    return display.quoted(ask(with_article(name)), name) or (None if is_conditional else display.named(name))


def _sequel(display: Display) -> Proposal | None:
    """A name after the formula: "... is the kernel for ...", or a next sentence such as "This is known as ..."."""
    setting = display.lead if QUALIFIER.match(display.lead) else ""
    if (found := _NAMED_AFTER.match(display.tail)) and (found["called"] or display.lead == setting):
        is_name = english.is_name(found["name"].replace(" also ", " "), 16)
        return display.asked(ask(found["name"], setting), found["name"], display.text) if is_name else None
    for following in display.lecture.after(display.sentence):
        found = _NAMED_AFTER.match(following.text) if following.text.startswith("This ") else None
        if not found or not english.is_name(name := found["name"], 6):
            continue
        is_heading = english.content(name) == english.content(display.sentence.section.topic)
        is_marked = found["called"] or OPEN in name or english.names_result(name) or is_heading
        if is_marked and (proposal := display.named(name)):
            more = english.closed(f"it {found['more']}") if found["more"] and is_whole(found["more"]) else ""
            return replace(proposal, answer=f"{proposal.answer}\n{more}")
    return None


def _in_line(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """As in "The running time of merge sort is $...$". The name has to be full, since nothing else marks it out."""
    found = _IN_LINE.match(sentence.body)
    if not found or not english.is_noun_phrase(name := found["name"]) or not is_whole(sentence.body):
        return None
    formula = lecture.markup.formulas[found["formula"]]
    is_full = len(english.telling(name)) > 1 and (found["how"] or " of " in name) and not re.search(INLINE, name)
    question = f"{setup(lecture, sentence, found['answer'])} {ask(name, found['setting'] or '')}".strip()
    proposal = Proposal(question, found["answer"], sentence, plain(name))
    return (
        proposal
        if is_full and formula.is_general and not formula.is_name and len(formula.signs) < 2 and proposal.stands_alone
        else None
    )


def _labelled_line(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _LABELLED_LINE.match(sentence.text)
    if not found or not english.is_name(label := plain(found["name"])) or not is_whole(found["answer"]):
        return None
    formula, name = lecture.markup.formulas[found["formula"]], with_article(lecture.in_running_text(label))
    if not formula.signs or not formula.is_general or not (english.names_result(name) or OPEN in found["name"]):
        return None
    return Proposal(state(name) if english.names_result(name) else ask(name), found["answer"], sentence, name)
