"""Statements that the author has marked: theorems, boxed definitions, key ideas, and "X's law states that ..."."""

import re
from collections.abc import Iterator

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.mentions import Mention
from studycli.draft.lecture import Box, Lecture, Sentence
from studycli.draft.markup import CLOSE, DISPLAY, INLINE, MATHS, OPEN, TERM, plain
from studycli.draft.proposal import (
    SETUP,
    Proposal,
    Topic,
    ask,
    gloss,
    is_teaching,
    is_whole,
    passage,
    setup,
    state,
    with_article,
    with_list,
)
from studycli.draft import names

_RESULT = rf"""(?P<name>(?:\bthe (?:\S+ ){{0,4}}?|(?:(?-i:[A-Z])\S* )?\S+['’]s? (?:\S+ ){{0,3}}?
    |^(?-i:[A-Z])\S+ ){OPEN}?
    (?:{english.RESULT_NOUNS})(?: of(?: [^\s,]+){{1,3}}?)?{CLOSE}?)"""
_SAYS = rf"(?:states|says|asserts|guarantees|tells us|goes as follows|is the following)(?: that,?|:|(?= {DISPLAY}| there| if| for (?:all|any|every))) (?P<claim>.+)"
_STATEMENTS = [
    english.pattern(rf"^{_RESULT}(?: \([^()]*\))? {_SAYS}"),
    english.pattern(rf"{_RESULT},? which {_SAYS}"),
    english.pattern(rf"^according to {_RESULT}, (?P<claim>(?:any|every|each|all) .+)"),
]
_NAMED = english.pattern(rf"{_RESULT}(?!\w)")
_IT_STATES = english.pattern(rf"(?:it|(?:the|this) (?:{english.RESULT_NOUNS})) {_SAYS}")
_CONDITIONAL = english.pattern(
    r"(?P<both>.+ if and only if) .+|(?P<given>(?:.+\. )?if .+?|(?:let|suppose|assume) .+?),? then,? (?P<claim>.+)"
)
_UNIVERSAL = english.pattern(r"(?P<given>(?:every|any|all|each) [^,.]+ (?:is|are|has|have)) [^,.]{3,40}\.")
_DESCRIBED = english.pattern(rf"(?P<name>the .+?) (?:is|are) (?:equal to|given by|an?|the) .*{DISPLAY}")
_SUPPOSES = english.pattern(r"\b(?:let|suppose|assume)\b")
# As in "are the knots $t_i$", which does not say of what.
_UNPLACED = english.pattern(rf"\b(?:is|are) the \w+(?: {INLINE})?[,.]")
_ADDS = english.pattern(r"(?:furthermore|moreover|in addition),")
_HEADLINE = english.pattern(r"\b(?:approach|view(?:point)?|perspective|interpretation|discussion|details|aside)$")
_FACTS = english.pattern(r"\b(?:properties|rules|facts|identities|laws)\b")
# Longer hypotheses make a question that takes more reading than its answer.
MAX_HYPOTHESES = 330
# In sentences. A longer box under a mere title is a digression.
MAX_TITLED = 4


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for box in lecture.boxes:
        rule = _BOXES.get(box.role)
        if rule and box.sentences and all(map(is_teaching, box.sentences)):
            yield from rule(lecture, box)
    for sentence in filter(is_teaching, lecture.sentences):
        is_listed = sentence.marker and _FACTS.search(sentence.section.title)
        if sentence.role is None and (proposal := _quoted_law(lecture, sentence)):
            yield proposal
        if sentence.role is None and (is_listed or sentence.line in lecture.quoted_lines) and is_whole(sentence.text):
            yield from _unnamed(lecture, sentence, _with_suppositions(lecture, sentence))
        if sentence.role not in (Role.PROOF, Role.EXAMPLE):
            yield from _stated(lecture, sentence)


def _quoted_law(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """The first quotation under a heading that names a law is its statement."""
    section = sentence.section
    quoted = (each for each in section.sentences if each.line in lecture.quoted_lines)
    if sentence.line not in lecture.quoted_lines or not english.names_result(section.topic) or next(quoted) is not sentence:
        return None
    text = passage(each for each in section.sentences if each.paragraph == sentence.paragraph)
    name = lecture.in_running_text(section.topic)
    label, _, rest = text.partition(": ")
    text = english.capitalised(rest) if english.telling(name) <= english.content(label) and rest else text
    return Proposal(state(name), text, sentence, name, Topic.LECTURE) if english.has_verb(text) else None


def _with_suppositions(lecture: Lecture, sentence: Sentence) -> str:
    """An "If ..." or "Then ...", after what its own paragraph has supposed."""
    goes_on = not sentence.marker and re.match(r"(?:If|Then)\b", sentence.text)
    earlier = reversed(lecture.before(sentence, 2)) if goes_on else ()
    supposed = [each.text for each in earlier if each.paragraph == sentence.paragraph and _SUPPOSES.search(each.text)]
    return " ".join([*supposed, sentence.text])


def _whole_text(box: Box) -> str:
    """The statement, less any closing remark that points elsewhere. "This" may point within it."""
    sentences = list(box.sentences)
    while len(sentences) > 1 and english.points_away(sentences[-1].text) and not sentences[-1].has_display:
        sentences.pop()
    text = passage(sentences)
    return text if not english.dangles(sentences[0].text) and not english.points_away(text) and text[-1] != ":" else ""


def _borrowed_name(lecture: Lecture, box: Box) -> str:
    """The heading, if the box is all that stands under it."""
    section = box.sentences[0].section
    if section.roles[box.role] > 1:
        return ""
    if not section.title or section.topic == lecture.title:
        return re.sub(r"^(?:Derivation|Proof) of ", "", lecture.title)
    return section.topic if english.names_result(section.topic) else ""


def _theorem(lecture: Lecture, box: Box) -> Iterator[Proposal]:
    name, text = lecture.in_running_text(box.name or _borrowed_name(lecture, box)), _whole_text(box)
    if all(re.match(r"(?i)(?:let|suppose|assume) (?!.*(?:[,;:]|\bthen\b))", each.text) for each in box.sentences):
        return  # The conclusion is outside the box.
    topic = Topic.LECTURE if box.name else Topic.NONE
    if text and english.is_noun_phrase(name) and english.names_result(name):
        yield Proposal(state(name), text, box.sentences[0], name, topic)
    elif asked := _conclusion(lecture, box, name):
        yield asked
    elif text and english.telling(name):
        # A statement in words that its name already says leaves nothing to ask.
        if (
            english.is_noun_phrase(name) and len(english.telling(text) - english.content(name)) > 3
        ) or lecture.markup.formulas_in(text):
            yield Proposal(_by_name(name, text, is_own=bool(box.name)), text, box.sentences[0], name, topic)
    elif text:
        yield from _unnamed(lecture, box.sentences[0], text)


def _by_name(name: str, text: str, is_own: bool) -> str:
    if not english.is_noun_phrase(name):
        return f"State precisely: {name}."
    if is_own and len(name.split()) < 3:
        return f"State {with_article(name)} theorem."
    is_quantity = re.search(rf"(?i)\bthe {re.escape(english.head(name))}\b[^.]* (?:is|are|can be)\b", plain(text))
    is_property = re.match(r"(?i)(?:.*ness|\S+(?:ity|ing)|invariance|equivalence|independence) (?:of|for|under) ", name)
    return f"State precisely {with_article(name)}." if is_property and not is_quantity else ask(with_article(name))


def _unnamed(lecture: Lecture, first: Sentence, text: str) -> Iterator[Proposal]:
    """With no name to ask by, the question is the hypotheses and the start of the conclusion."""
    if (universal := _UNIVERSAL.fullmatch(plain(text))) and len(english.telling(universal["given"])) > 1:
        yield Proposal(f"Complete the statement: {universal['given']} …", text, first, topic=Topic.LECTURE)
        return
    found = _CONDITIONAL.fullmatch(plain(text))
    if not found or len(lecture.markup.one_line(found["given"] or found["both"])) > MAX_HYPOTHESES:
        return
    if found["both"]:
        start = english.capitalised(found["both"].rpartition(": ")[2])
        rest = english.closed(found[0][found.end("both") :])
        yield Proposal(f"Complete the statement: {start} …", rest, first)
        return
    given = found["given"] + ("" if found["given"].endswith(".") else ",")
    formula = lecture.markup.formulas.get(found["claim"].rstrip("."))
    if formula and len(formula.sides) == 2:
        wanted = "is" if formula.signs == "=" else "can be said of"
        question = (
            f"{given} {'What' if given.endswith('.') else 'what'} {wanted} {lecture.markup.add(formula.sides[0])}?"
        )
        yield Proposal(question, found["claim"], first, topic=Topic.LECTURE)
    elif len(english.telling(given)) > 1 and not _UNPLACED.search(given):
        question = f"Complete the theorem: {given} {'Then' if given.endswith('.') else 'then'} …"
        yield Proposal(question, english.closed(found["claim"]), first)


def _conclusion(lecture: Lecture, box: Box, name: str) -> Proposal | None:
    """For "Let ... Then the variance is ...", the hypotheses go in the question."""
    *given, last = box.sentences
    if (not SETUP.match(given[0].text) if given else name) or any(each.marker for each in box.sentences):
        return None
    display = Mention.first_display(lecture, last)
    if display and (named := names.subject(display)) and not named.is_worded:
        asked, setting, answer = named.text, named.setting, display.qualified
    elif found := _DESCRIBED.match(last.body):
        asked, setting, answer = found["name"], "", english.capitalised(last.body)
    else:
        return None
    hypotheses = " ".join(english.closed(each.text) for each in given)
    if (
        not answer
        or len(lecture.markup.one_line(hypotheses)) > MAX_HYPOTHESES
        or english.points_away(hypotheses + answer)
    ):
        return None
    if len(re.findall(DISPLAY, answer)) < len(re.findall(DISPLAY, last.text)):
        return None
    question = f"{hypotheses} {ask(asked, setting)}".strip()
    if not english.is_noun_phrase(asked, 18) or not english.telling(english.head(asked)) - {"quantity", "random"}:
        return None
    # A title such as "A in terms of B" says which of the true answers is wanted.
    is_said = (
        english.content(english.head(name).replace("-", " ")) <= english.content(question.replace("-", " "))
        and "in terms of" not in name
    )
    if english.is_noun_phrase(name) and not is_said:
        question = f"{english.closed(name)} {question}"
    return Proposal(question, answer, last, asked, Topic.NONE if name else Topic.SECTION)


def _definition(lecture: Lecture, box: Box) -> Iterator[Proposal]:
    text = _whole_text(box)
    terms = [
        plain(term)
        for term in re.findall(TERM, re.sub(r"\(.*?\)", "", text))
        if english.is_noun_phrase(term, 5) and english.telling(term)
    ]
    name = re.sub(r"(?i)^(?:the )?definition of ", "", box.name) or " and ".join(dict.fromkeys(terms))
    if not name and box.sentences[0] is box.sentences[0].section.sentences[0] and re.search(DISPLAY, text):
        name = lecture.subject(box.sentences[0])
    if text and name and (box.name or len(terms) < 3):
        term = lecture.in_running_text(re.sub(r"^(?:An?|The) ", "", name))
        question = state(name) if "definition" in name.lower() else f"Define **{term}**."
        given = setup(lecture, box.sentences[0], text)
        yield Proposal(question, f"{given} {text}".strip(), box.sentences[0], name, Topic.LECTURE)


def _titled(lecture: Lecture, box: Box) -> Iterator[Proposal]:
    """A box that has only a title holds a definition if it has a formula, and is about what the title names."""
    text = passage(box.sentences)
    is_about = english.telling(box.name) <= english.content(text) or re.search(DISPLAY, text)
    is_term = english.is_noun_phrase(box.name.replace(",", ""), 6) and english.telling(box.name)
    is_term = is_term and english.words(box.name)[0] not in english.VAGUE_WORDS - {"first", "second", "general"}
    is_digression = len(box.sentences) > MAX_TITLED or _HEADLINE.search(english.head(box.name))
    if english.names_result(box.name):
        yield from _theorem(lecture, box)
    elif english.names_procedure(box.name) and is_term and not is_digression and re.search(DISPLAY, text):
        name = lecture.in_running_text(box.name)
        yield Proposal(f"Describe {with_article(name)}.", text, box.sentences[0], name, Topic.LECTURE)
    elif "definition" in box.name.lower() or (
        is_term and is_about and not is_digression and re.search(MATHS, text) and not SETUP.match(text)
    ):
        yield from _definition(lecture, box)


def _idea(lecture: Lecture, box: Box) -> Iterator[Proposal]:
    first = box.sentences[0]
    subject = box.name or first.section.topic or lecture.title
    sentences = with_list(lecture, first) + [
        each for each in box.sentences[1:2] if not first.has_display and not each.marker
    ]
    sentences += [each for each in lecture.after(sentences[-1]) if _ADDS.match(each.text) and is_whole(each.text)]
    if (
        subject
        and not english.dangles(re.split(DISPLAY, first.text)[0])
        and not english.points_away(text := passage(sentences))
    ):
        subject = lecture.in_running_text(subject)
        yield Proposal(f"What is the key idea of {subject}?", text, first, f"idea of {subject}", Topic.LECTURE)


def _last_named(lecture: Lecture, sentence: Sentence) -> str:
    """The one result that the sentence before names, or else the heading's."""
    names = [found["name"] for each in lecture.before(sentence) for found in re.finditer(_NAMED, each.text)]
    name = names[0] if len(names) == 1 else lecture.in_running_text(lecture.subject(sentence))
    return name if english.names_result(name) else ""


def _stated(lecture: Lecture, sentence: Sentence) -> Iterator[Proposal]:
    found = next(filter(None, (pattern.search(sentence.body) for pattern in _STATEMENTS)), None)
    found = found or _IT_STATES.match(sentence.body)
    name = plain(found.groupdict().get("name") or _last_named(lecture, sentence)) if found else ""
    if english.content(name) < english.content(sentence.section.topic):
        return  # "The fundamental theorem says" recalls what has been stated in full.
    if found and not sentence.text.startswith("But") and english.is_name(name, 8):
        rest = passage(with_list(lecture, sentence)[1:])
        claim = f"{found['claim']}\n{rest}" if rest else english.closed(found["claim"])
        text = f"{setup(lecture, sentence, claim)} {english.capitalised(claim)}{gloss(lecture, sentence)}"
        if is_whole(text.strip()) and not re.search(r"\d\d", lecture.markup.one_line(claim)):
            yield Proposal(state(name), text, sentence, name, Topic.LECTURE, is_excerpt=True, spare_letters=1)


_BOXES = {Role.THEOREM: _theorem, Role.DEFINITION: _definition, Role.TITLED: _titled, Role.IDEA: _idea}
