"""Formulas that are named in their own sentence, or in the next."""

import re
from collections.abc import Iterator
from dataclasses import replace

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.displays import Display, results
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import CLOSE, DISPLAY, INLINE, OPEN, TERM, plain
from studycli.draft.proposal import QUALIFIER, Proposal, ask, is_teaching, is_whole, setup, state, with_article

# A setting says when the formula holds, and a reason can be left out.
_SETTING = r"""(?:(?:
    (?P<setting>(?:for(?! example| instance)|given|if|when|in|with|under|(?!using|according)\w+ing) .+?)
    |(?:since|because|as we|by|using|according to) .+?)(?:,| then|, then|, so|, thus) )??
    (?:(?:we (?:can )?(?:have|see|find|get|know|conclude)|recall|it follows) that )?"""
_ADVERB = r"(?: (?:then|now|thus|therefore|simply|just|also|usually|often|formally|typically|similarly|explicitly))?"
_IS = rf"""(?:(?:is|are|can{_ADVERB} be|may be){_ADVERB}
    [ ](?P<how>defined|given|expressed|written|computed|calculated|obtained|found
    |represented|estimated|approximated)
    (?: (?:by|as|via|to be|through|using|with))?(?: follows| the (?:following(?: \w+)?|formula|equation|expression))?
    |(?:is|are)(?: as follows| the following)?|(?:will|would|should) be|(?:is|are) equal to
    |equals|reads|(?:has|takes) the(?: following)? form|looks like)"""
_NAME = r"(?P<name>(?:the|an?|our|\S+['’]s?) .+?)"
_CALLED = r"(?:called|known as|termed|referred to as)"

_LEADS = [
    english.pattern(rf"{_SETTING}{lead}{_ADVERB}[:,]?$")
    for lead in (
        rf"{_NAME},?{_ADVERB} {_IS}",
        rf"(?P<name>{TERM}.*?),? {_IS}",
        rf"(?P<name>[\w-]+(?: [\w-]+){{1,3}}) (?=(?:is|are|can be) (?:defined|given|computed|calculated)){_IS}",
        rf"(?:we (?:can )?)?(?:(?:now|then|also) )?(?P<how>define|compute|calculate|express|write(?: out)?|find|obtain)"
        rf" {_NAME} (?:as|by|via|with|to be)(?: follows)?",
    )
]
_IN_WORDS = english.pattern(
    rf"""{_SETTING}(?P<name>(?:the|their|its) [^,:]+?)
    [ ](?:(?:is|are) (?:simply |just |defined as |equal to )?(?:an?|the)
    |sums|measures|counts|computes) [^:]+(?::|i\.e\.,?)$"""
)
_INTRODUCED = english.pattern(
    rf""".*\b(?:{_CALLED}|gives(?: us)?|yields|obtain|arrive at|get|have|leads to|satisf(?:y|ies)|obeys?|use
    |follows|recall|given by|so-called)[ ](?P<name>(?!an? )[^,:;]+?)(?: instead)?["”)]?[:,.]?$"""
)
_OPTIMISED = english.pattern(r"\b(?:minimi|maximi)[sz](?:e|es|ing) the following (?P<name>[\w -]+):?$")
_MARKED = english.pattern(
    rf"""(?:^|\b(?:(?P<article>the|an?|its|their)|as|called|defin\w+|via|through|using|term|of) )
    (?:following |(?:more )?general |so-called )?
    (?P<name>(?:{INLINE} )?{TERM}|"[^"]+")(?:[ ]\((?:or|also) [^()]*\))?(?=(?P<rest>.*))"""
)
_DEFINES = english.pattern(r"\b(?:is|are|as|by|via|i\.e\.|the form)(?: follows| the following \w+)?[,:]?$")
_NAMED_AFTER = english.pattern(
    rf"""[ ,]*(?:(?:which|this(?: (?!is)\w+)?) )?(?=is |{_CALLED})(?:is (?:also )?)?(?P<called>{_CALLED} )?
    (?P<name>(?:the|an?|\S+['’]s?) [^,.;:]+)(?:, which (?P<more>[^.;]+))?[.,]?$"""
)
# The thing itself is asked for, and not "the formal expression of" it.
_FILLER = english.pattern(
    r"""^the (?:(?:mathematical|formal|precise|symbolic) (?:illustration|expression|formulation|representation
    |description|statement|definition|form|formula)|definition) (?:of|for) """
)
_TALK = english.pattern(r"\b(?:we|you|there is|perhaps|arguably|simplest|easiest|most (?:common|popular|important))\b")
_FORM = english.pattern(r"\b(?:the|our) (?P<name>(?:[\w-]+ ){1,3}?(?:form|formulation))\b")
_WHERE_NAMED = english.pattern(rf"[ ,]*where (?P<name>(?:the|our) [\w -]+) (?:is|are) (?P<formula>{DISPLAY})\.?")
_IN_LINE = english.pattern(
    rf"{_SETTING}{_NAME} {_IS} (?P<answer>(?P<formula>{INLINE})(?:,? (?:where|for all|with) .+|\.))$"
)
_LABELLED_LINE = english.pattern(
    rf"(?P<name>[^:]{{3,50}}):{CLOSE}? (?P<answer>(?P<formula>{INLINE})(?:,? (?:where|for|if) .+|\.?))$"
)


def propose(lecture: Lecture) -> Iterator[Proposal]:
    # In order, so that a law's first statement wins over a later use of it.
    yield from sorted([*_displayed(lecture), *_run_in(lecture)], key=lambda proposal: proposal.sentence.number)


def _displayed(lecture: Lecture) -> Iterator[Proposal]:
    for display in results(lecture):
        rules = [_subject, _label, _object, _marked, _sequel, _in_words, _in_tail]
        if display.sentence.role is Role.PROOF:
            # A proof's own quantities mean nothing outside it, but it may recall a general fact.
            rules = [_subject] if display.formula.signs else []
        elif display.formula.is_problem:
            rules = [_marked]
        elif not display.formula.signs:
            rules = [_subject, _marked, _objective]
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
    if not found or not (known := english.telling(name := _FILLER.sub("", found["name"]))):
        return None
    setting, is_defined = found["setting"] or "", (found["how"] or "").startswith("define")
    context = setup(display.lecture, sentence, display.text) + setting
    is_certain = is_defined or OPEN in name[: len("the ") + 1]
    if sentence.role in (Role.PROOF, Role.EXAMPLE):
        is_full = is_certain or (len(known) > 2 and bool(re.search(r" of (?:the|an?) ", name)))
        is_full = is_full and not setting and sentence.body == sentence.text
    else:
        is_heading = known <= english.content(sentence.section.topic)
        is_full = is_certain or is_heading or len(known) > 1 or len(english.content(english.head(name))) > 1
    # "The mean of X" depends on what X was.
    objects = markup.symbols_in("".join(re.findall(rf"\b(?:of|for|to|on|at|and) ({INLINE})", name)))
    is_anchored = is_certain or set(objects) <= {*markup.symbols_in(context), *display.formula.symbols}
    if not is_full or not is_anchored or " then " in setting or ("corresponding" in name and not context):
        return None
    if len(display.formula.sides) > 3 and not is_certain:
        return None  # It is worked out for the case at hand.
    # If it has had another form, the question must say which is wanted.
    is_recast = re.search(r"\bnow\b", display.lead[found.end("name") :]) and not setting and not is_defined
    if is_recast and not (setting := _form(display)):
        return None
    is_law = english.names_result(name) and not setting
    return display.asked(state(name) if is_law else ask(name, setting, is_defined), name)


def _form(display: Display) -> str:
    """The setting that the text has last named, as in "in the dual form"."""
    names = (found["name"] for each in display.earlier for found in _FORM.finditer(plain(each.text)))
    return next((f"in the {name}" for name in names if english.is_name(name)), "")


def _in_tail(display: Display) -> Proposal | None:
    """A second formula with a name of its own, as in "... where the residuals are ..."."""
    found = _WHERE_NAMED.fullmatch(display.tail)
    if not found or display.is_working or display.sentence.role or len(english.content(name := found["name"])) < 2:
        return None
    second = Display(display.lecture, display.sentence, display.start + 1 + found.start("formula"))
    if not english.is_name(name) or not second.formula.introduces:
        return None
    setting = f"{_form(display)}, with {display.lecture.markup.add(display.formula.inline)}"
    return second.asked(ask(name, setting), name)


def _in_words(display: Display) -> Proposal | None:
    """A quantity is described and then written out, as in "The mean is the sum over the count:"."""
    found = _IN_WORDS.match(plain(display.lead))
    if not found or display.is_working or display.sentence.role or not display.formula.lefts or " we " in display.lead:
        return None
    name = re.sub(r"(?i)^(?:their|its)", "the", found["name"])
    is_full = len(english.telling(name)) > 1 or re.search(rf"{INLINE} \w+$", name) or " of " in name
    return display.quoted(ask(name), name) if is_full and english.is_name(name, 12) else None


def _label(display: Display) -> Proposal | None:
    """A short label, such as "Pascal's rule:"."""
    label = re.sub(r" \(.*\)", "", plain(display.lead)).rstrip(":. ")
    is_bare = display.lead.endswith(":") and english.is_name(label, 3) and display.lead[0].isupper()
    if not (display.sentence.marker or display.lead.startswith(OPEN) or is_bare) or not english.is_noun_phrase(
        label, 9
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


def _objective(display: Display) -> Proposal | None:
    """As in "We minimise the following loss:", under the name of a model."""
    found = _OPTIMISED.search(display.lead)
    is_placed = display.lecture.subject(display.sentence) and not display.is_working
    return display.named(found["name"]) if found and is_placed and english.is_name(found["name"], 4) else None


def _marked(display: Display) -> Proposal | None:
    """An emphasised term in the sentence, which the formula then spells out."""
    marked = [found for found in _MARKED.finditer(display.caption) if _is_marked(found)]
    if not marked or re.search(r"(?i)\bfor (?:example|instance)|denoted by:?$", display.caption):
        return None
    found = marked[0] if marked[0].start() == 0 else marked[-1]
    name, rest = plain(found["name"]).strip('"'), plain(found["rest"]).rstrip(":,. ")
    is_near = len(english.words(rest)) <= 6 and english.CLAUSE_WORDS.isdisjoint(english.words(rest))
    is_defined = _DEFINES.search(rest) or re.search(r"\bdefined\b", rest) or english.names_result(name)
    is_adjective = re.match(r" (\w+)", rest) and english.words(rest)[0] not in english.SMALL_WORDS
    if (is_adjective and not display.start) or not (is_near or (display.start and is_defined)):
        return None
    name += rest if re.fullmatch(r" \w+| of [\w ]+", rest) and is_near else ""
    name = f"the {name}" if found["article"] else display.lecture.in_running_text(name)
    question = state(name) if english.names_result(name) else ask(name)
    quoted = display.quoted(question, name)
    if re.search(r"(?i)\b(?:if|when|otherwise)\b", display.lead):
        return quoted
    # The author's talk adds nothing to the formula, but a definition in words does.
    is_talk = _TALK.search(display.lead) and not re.search(r"defined as \w", rest)
    return (None if is_talk else quoted) or display.asked(question, name)


def _is_marked(found: re.Match[str]) -> bool:
    name = found["name"].strip('"')
    if OPEN not in name:
        return english.names_result(name) and english.is_name(name)
    return english.is_term(name) or (english.is_noun_phrase(name, 2) and " is defined " in found["rest"] + " ")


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
        # Unless it is a law, the formula has to give the thing, and not only mention it.
        is_given = english.names_result(name) or display.formula.lefts or display.formula.introduces
        if is_marked and is_given and (proposal := display.named(name)):
            more = english.closed(f"it {found['more']}") if found["more"] and is_whole(found["more"]) else ""
            return replace(proposal, answer=f"{proposal.answer}\n{more}")
    return None


def _in_line(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """As in "The period is defined as $...$". A formula in running text is seldom a result unless it is marked so."""
    found = _IN_LINE.match(sentence.body)
    if not found or not english.is_noun_phrase(name := found["name"]) or not is_whole(sentence.body):
        return None
    formula = lecture.markup.formulas[found["formula"]]
    known, is_equation = english.telling(name), bool(formula.lefts)
    is_full = known and (found["how"] == "defined" or OPEN in name) and (is_equation or len(known) > 1)
    is_full = is_full and set(lecture.markup.symbols_in(name)) <= set(formula.symbols if found["how"] else ())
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
    is_marked = english.names_result(name) or (OPEN in found["name"] and formula.signs == "=")
    if not formula.signs or not formula.is_general or not is_marked:
        return None
    return Proposal(state(name) if english.names_result(name) else ask(name), found["answer"], sentence, name)
