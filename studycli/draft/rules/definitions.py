"""Clauses that define a term. Each form is a row, with the evidence that it needs if the term is not emphasised."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.grammar import ADVERB, ALIAS, CALLED, NOUN, clauses
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import CLOSE, CODE, DISPLAY, INLINE, MATHS, OPEN, TERM, plain
from studycli.draft.proposal import Proposal, Topic, ask, gloss, is_teaching, is_whole, passage, setup, state, with_list

_SETTING = r"(?:in \w+, (?=(?:for|given) ))?(?P<setting>(?:in|for|given|with) [^,]{3,70}, )?"
_ARTICLE = r"(?P<article>(?:an?|the|its|their) )?"
_TERM = rf"(?:the term (?={OPEN}))?{_ARTICLE}(?P<term>{NOUN})"
_OF = r"(?P<of> (?:of|for|between|on|in|at|over|to) [^,:;]{1,70}?)?"
_THING = rf"(?P<thing>(?:an?|the|two) [^,:;]{{1,70}}?|{INLINE})"
_IF = r",? (?P<meaning>(?:iff?|when|whenever|provided|exactly when)\b.+)"
_END = rf"{ALIAS}(?P<of> (?:of|for) [^,:;]{{1,40}}?)?(?:[.:]?$|,? and (?:is )?(?:denoted|written)|(?=, and ))"
_DOES = """measures|quantif(?:y|ies)|stores|counts|determines|controls|describes|specifies|represents|relates|maps
    |assigns|captures|(?:occurs?|arises?|happens?) when"""
# Praise and history say nothing of what a thing is.
_OPINION = english.pattern(
    r"""(?:\S+ ){0,3}?(?:important|popular|powerful|simplest|key|great|crucial|essential|excellent|prototypical|valued
    |classic|another|core|worst|reasonable|alternative|generali[sz]ation|extension|famous|fundamental|particular
    |well-known|interesting|example|topic|subject|subtle|tricky|difficult|easy|elegant|grand|bit|lot
    |very|reason|nice|bedrock|backbone|cornerstone|foundation|heart|workhorse|mainstay|special case|handy)
    \b(?! (?:that|which|whose))
    |(?:an?|the|one of the) (?:most|best|same|more|less|main|only|first|next|common|good|big|result|basis|usual|standard)\b
    |.*\b(?:useful|something|(?:an?|the) (?:\w+ )?field (?:of study|concerned)|general framework|sufficiently|except that|a generali[sz]ation of)\b"""
)
# A kind of thing, and then what sets this one apart.
_GENUS = english.pattern(
    rf"""(?:(?:an?|the|any) )?(?:{NOUN}|one)(?: {INLINE})?(?: \([^()]*\))?(?: (?:of|on|from) [^,]+?)?
    [ ](?:that|which|who|(?:in|at|by|for) which|where|whose|such that|satisfying|concerned|consisting)\b
    |the {NOUN} (?:of|needed|required|between) (?:\S+ ){{3}}"""
)
_ABSTRACT_NOUN = re.compile(r"(?:ity|ence|ance|[ts]ion|ness|ism|cy|ment|try|gy)$")
_LONG_PHRASE = english.pattern(r"(?:the \w+ of )?\w+ing ")
_RELATIVE = english.pattern(r",| (?:that|who|whose|where|when|(?:\w+ )?(?:which|what)) ")

Match = re.Match[str]


@dataclass(frozen=True)
class Form:
    pattern: re.Pattern[str]
    question: Callable[[Lecture, Match], str]
    # Whether the clause defines, given whether its term is emphasised or heads a section.
    defines: Callable[[Match, bool], object]
    # The answer is the meaning alone, since the rest of the clause is about something else.
    is_aside: bool = False


def _named(lecture: Lecture, found: Match) -> str:
    term = plain(found["term"])
    article = re.sub("(?i)its|their", "the", found["article"] or "")
    return article + (lecture.in_running_text(term) if found.start("term") == 0 else term)


def _what_is(lecture: Lecture, found: Match) -> str:
    of = found.groupdict().get("of") or ""
    # "An inverse of $f$" is any inverse.
    is_kept = (english.words(of)[1:] or found["article"].lower() == "the ") if of and found["article"] else of
    is_kept = is_kept and len(of.split()) < 9 and "(" not in of
    return ask(_named(lecture, found) + of * bool(is_kept), found.groupdict().get("setting") or "")


def _meant_by(lecture: Lecture, found: Match) -> str:
    if english.names_result(found["term"]) and "says" in found[0]:
        return state(_named(lecture, found))
    if found["article"] or english.is_plural(found["term"]):
        return _what_is(lecture, found)
    return f"What is meant by **{_named(lecture, found)}**?"


def _when_is(lecture: Lecture, found: Match) -> str:
    thing = english.uncapitalised(plain(found["thing"]))
    verb = "are" if english.is_plural(re.sub(rf" {INLINE}.*", "", thing)) and not re.match("an? ", thing) else "is"
    called = "called " * (len(thing.split()) > 3 and not re.search(MATHS, thing))
    return f"When {verb} {thing} {called}{_named(lecture, found)}{found['of'] or ''}?"


def _when_said(_lecture: Lecture, found: Match) -> str:
    return f"When do we say that {plain(found['thing'])} {plain(found['term'])}?"


def _is_generic(found: Match) -> bool:
    """Whether its subject is any thing of a kind, and not one at hand."""
    article, of = (found["article"] or "").lower(), found["of"] or ""
    return article in ("a ", "an ", "") or bool(re.match(r" (?:of|for|between) (?:an?|any|two) ", of))


def _says_what(found: Match, is_known: bool) -> object:
    meaning = plain(found["meaning"])
    if not english.telling(re.split(DISPLAY, meaning)[0]) and re.search(DISPLAY, meaning):
        return False  # The formula is all that there is.
    if OPEN in found["term"] or " defined " in found[0][: found.start("meaning")]:
        return not meaning.startswith("follows")
    if re.search(r" (?:really|essentially|actually|also|now|then) ", found[0][: found.start("meaning")]):
        return False  # It is said of a thing that is known already.
    if re.match(r"\w+ing \w+s\b", found["term"]) or re.search(r"\b(?:you|readers?|we)\b", meaning):
        return False  # It is something to do.
    is_ample = is_known and len(english.content(meaning)) + 2 * len(re.findall(MATHS, meaning)) > 5
    is_classed = _GENUS.match(meaning) or (is_ample and re.match(rf"(?i)(?:an?|the) {NOUN} (?:of|for|\w+ing) ", meaning))
    is_agreed = re.match(r"(?i)(?:an?|the|any|one) ", meaning) or english.is_plural(_RELATIVE.split(meaning)[0])
    return is_classed and is_agreed and (is_known or _is_generic(found))


def _says_when(found: Match, is_known: bool) -> object:
    thing = plain(found["thing"])
    # "The vectors" are some at hand.
    if re.fullmatch(r"(?i)(?:the|a certain) \w+", thing) or not (english.is_noun_phrase(thing) or len(thing) == 1):
        return False
    is_adjective = not (found["article"] or found["of"] or " " in found["term"] or found["term"].endswith("ed"))
    is_generic = re.match(r"(?i)an? \w+(?: \w+)?(?: \W)?$", thing) and is_adjective and "only if" not in found[0]
    return OPEN in found["term"] or is_generic or re.search(r"(?i)\b(?:said|called|call|say)\b", found[0][: found.start("term")])


def _describes(found: Match, _is_known: bool) -> object:
    """Whether what is given the name is a description that says enough."""
    meaning = plain(found["meaning"]).strip()
    start = _RELATIVE.split(meaning)[0].rstrip(".")
    is_phrase = english.is_noun_phrase(start, 20) or (_LONG_PHRASE.match(start) and not english.has_verb(start))
    is_case = re.match(r"(?i)(?:when|if) [^,]+, (?:then )?(?:the|an?) \w+(?: \w+)?$", meaning)
    is_new = len(english.content(meaning) - english.content(found["term"])) > 1 or len(re.findall(MATHS, meaning)) > 1
    return (is_phrase or is_case) and _is_full(meaning) and is_new


def _describes_aside(found: Match, is_known: bool) -> object:
    """A bare comma may only go on to the next thing."""
    is_bare = re.search(rf"(?:{CLOSE}|\w|{INLINE}), $", found[0][: found.start("meaning")]) and "that is" not in found[0]
    is_classed = not is_bare or _GENUS.match(plain(found["meaning"]))
    return is_classed and _describes(found, is_known) and len(english.content(found["meaning"]) - english.content(found["term"])) > 4 - bool(_GENUS.match(plain(found["meaning"])))


def _is_full(meaning: str) -> bool:
    return bool(re.search(DISPLAY, meaning)) or len(english.telling(meaning)) + len(re.findall(MATHS, meaning)) > 1 and len(meaning.split()) + 2 * len(re.findall(MATHS, meaning)) > 4


def _form(pattern: str, question: Callable[[Lecture, Match], str], defines: Callable[[Match, bool], object], is_aside: bool = False) -> Form:
    return Form(english.pattern(pattern), question, defines, is_aside)


_DOING = _form(
        rf"{_SETTING}{_TERM}{ALIAS}{_OF} (?:{_DOES}) (?P<meaning>.+)",
        _what_is,
        lambda found, is_known: OPEN in found["term"] or (found[0].startswith("The ") and found["term"][0].isupper()),
    )
_FORMS = (
    _form(
        rf"""{_SETTING}(?:we (?:will )?say (?:that )?)?{_THING} (?:is|are) (?:said to be |called )?{_TERM}{_OF}
        (?:, (?:written|denoted) {INLINE})?{_IF}""",
        _when_is,
        _says_when,
    ),
    _form(rf"{_SETTING}(?:we (?:will )?)?call {_THING} {_ARTICLE}(?P<term>{TERM}(?: \w+)?|[\w-]+){_OF}{_IF}", _when_is, _says_when),
    _form(
        rf"""(?P<meaning>(?:if|when) [^;:]+?),? (?:then )?(?:we (?:will )?say (?:that )?|(?=[^,]+ said to be))
        (?P<thing>(?:an?|two) [^,:;]{{1,70}}?) (?:is|are) (?:said to be )?{_TERM}{_OF}\.?$""",
        _when_is,
        _says_when,
    ),
    _form(rf"we (?:will )?say (?:that )?(?P<thing>an? \w+(?: {INLINE})?) (?P<term>\w+s\b[^,]{{0,40}}?){_IF}", _when_said, lambda *_: True),
    _form(
        rf"""{_SETTING}{_TERM}{ALIAS}{_OF} (?:is|are){ADVERB} (?:defined (?:as|to be|by) |(?=an? |the |any |one (?:that|with|whose|where|\w+ which) )
        |(?={NOUN} (?:that|which|whose|who) ))(?P<meaning>.+)""",
        _what_is,
        _says_what,
    ),
    _form(
        rf"{_SETTING}{_TERM}{ALIAS}{_OF}{ADVERB} (?:refers? to|means(?: that)?) (?P<meaning>.+)",
        _meant_by,
        lambda found, is_known: (is_known or (not found["article"] and _ABSTRACT_NOUN.search(found["term"])))
        and not re.match(r"(?:it|they|we)\b", found["meaning"]),
    ),
    _DOING,
    _form(
        rf"(?P<article>an? )(?P<term>{TERM}) (?!is|has|was)(?P<meaning>\w+[^s]s .+)",
        _what_is,
        lambda found, _: len(english.telling(found["meaning"])) > 4,
    ),
    _form(rf"(?P<meaning>.+?),? (?:is|are){ADVERB} (?:{CALLED}|said to be) {_TERM}{_END}", _meant_by, _describes),
    _form(
        rf"(?P<meaning>(?:when|if) [^,]+), we call the \w+(?: \w+){{0,2}} {_ARTICLE}(?P<term>{TERM}){_END}",
        _meant_by,
        lambda found, _: not re.search(MATHS, found[0]),
    ),
    _form(rf"we (?:will )?(?:call|refer to) (?P<meaning>.+?) (?:as )?{_ARTICLE}(?P<term>{TERM}){_END}", _meant_by, _describes),
    _form(
        rf""".*?(?<![\w-]){_ARTICLE}(?P<term>{TERM}(?: [\w-]+)?)(?: {INLINE})?
        (?:,? \(?i\.e\.,? |, that is, | ?(?:—|---) ?|, which (?:is|are){ADVERB} |, )
        (?P<meaning>(?:an?|the|\w+s(?= that | which | of )) (?:(?!, \w+ing |—|---|[;:]|, and |, where |\)).)+)""",
        _what_is,
        _describes_aside,
        is_aside=True,
    ),
    _form(
        rf""".*?(?<![\w-]){_ARTICLE}(?P<term>{TERM}(?: [\w-]+)?|(?<=the ){NOUN})(?: with \w+ {INLINE})?,
        [ ](?:meaning|which{ADVERB} (?:means|says))(?: that)? (?P<meaning>[^;]+)""",
        _meant_by,
        lambda found, is_known: OPEN in found["term"] or english.names_result(found["term"]),
        is_aside=True,
    ),
)
_ENTRY = english.pattern(
    rf"""(?P<article>)(?:{INLINE} = )?{OPEN}?(?P<term>[^{OPEN}{CLOSE}:]{{3,40}}?)
    (?::{CLOSE}|{CLOSE}?(?: {INLINE})?(?::| [-–—→=]+)|(?<={CLOSE}),|{CLOSE},(?= the | an? )) (?P<meaning>.+)"""
)
_THIS_IS_CALLED = english.pattern(
    rf"(?:this(?: \w+)? is{ADVERB} {CALLED}|we call this(?: \w+)??) {_TERM}{ALIAS}(?:\.$|, (?!the|an?|which))"
)
_IN_BRACKETS = english.pattern(
    rf"""(?P<thing>\w+)(?: \w+ by \S+)? is (?P<term>{NOUN}) \((?:meaning|which means)(?: that)?,? (?P<meaning>[^()]+)\)"""
)
_RESTATES = english.pattern(r"in symbols|that is|formally|mathematically")
_LEANS = english.pattern(r"^(?:in (?:many|some)|since|because|if|when)\b|\b(?:it|they|them|like|and so on|we|you)\b")


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in filter(is_teaching, lecture.sentences):
        if sentence.role is not Role.THEOREM and len(re.findall(CODE, sentence.text)) < 2:
            proposals = (rule(lecture, sentence) for rule in (_entry, _named_next, _in_brackets))
            yield from filter(None, proposals)
            for clause in clauses(sentence.body):
                yield from filter(None, (_defined(lecture, sentence, clause, form) for form in _FORMS))


def _defined(lecture: Lecture, sentence: Sentence, clause: str, form: Form) -> Proposal | None:
    found = form.pattern.match(clause)
    if not found or _OPINION.match(plain(meaning := found["meaning"])) or not _is_full(f"{meaning} is"):
        return None
    term = found["term"]
    if form.question is not _when_said and not english.is_term(term):
        return None
    is_opening = lecture.is_headed(term) and sentence in sentence.section.sentences[:5]
    is_known = OPEN in term or sentence.role is Role.DEFINITION or is_opening
    is_aside = sentence.role in (Role.PROOF, Role.EXAMPLE) or lecture.is_story(sentence)
    if not form.defines(found, is_known) or (is_aside and OPEN not in term):
        return None
    if "thing" not in found.groupdict() and english.content(term) <= english.content(found.groupdict().get("setting") or ""):
        return None
    if clause[found.end() :].startswith(", and "):
        clause = clause[: found.end()]
    question, subject = form.question(lecture, found), f"{plain(term)} {english.head(found.groupdict().get('thing') or '')}"
    if form.is_aside and not re.match(r"(?:it|they|for) ", meaning):
        return Proposal(question, english.closed(meaning), sentence, subject, Topic.LECTURE)
    proposal = _quoted(lecture, sentence, clause, question, subject)
    # What a thing does is half of its definition, if the sentence before has given the other.
    for earlier in lecture.before(sentence) if form is _DOING else ():
        if plain(term) in plain(earlier.text) and re.search(MATHS, earlier.text) and is_whole(earlier.body):
            return replace(proposal, answer=f"{english.capitalised(earlier.body)} {proposal.answer}")
    return proposal


def _quoted(lecture: Lecture, sentence: Sentence, clause: str, question: str, subject: str) -> Proposal:
    """A card that answers with the author's own words, and any list or formula that they lead into."""
    text = english.closed(clause)
    if sentence.text.endswith(clause):
        if rest := passage(with_list(lecture, sentence)[1:]):
            text = f"{english.capitalised(clause)}\n{rest}"
        elif clause.endswith(":"):
            text = clause
        for following in lecture.after(sentence):
            is_restated = re.fullmatch(rf"{DISPLAY}\.?", following.body) and not sentence.has_display
            if is_restated and (_RESTATES.match(following.text) or lecture.markup.formulas[following.body[0]].introduces):
                text += following.body
    answer = f"{setup(lecture, sentence, text)} {text}{gloss(lecture, sentence)}".strip()
    return Proposal(question, answer, sentence, subject, Topic.LECTURE)


def _entry(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """A line of a glossary. With no emphasis, it has to be a bare term and then a description."""
    found = _ENTRY.match(sentence.text)
    opens_line = sentence.marker or all(each.paragraph != sentence.paragraph for each in lecture.before(sentence))
    if not found or not opens_line or not english.is_term(term := found["term"]):
        return None
    if english.names_result(term) and OPEN in found[0][: found.start("term")] and english.has_verb(found["meaning"]):
        name = lecture.in_running_text(term)
        return Proposal(state(name), english.closed(found["meaning"]), sentence, name, Topic.LECTURE)
    if sentence.has_display:
        return None
    if re.search(r"\d", term) or lecture.is_story(sentence) or sentence.role is Role.PROOF:
        return None
    meaning, is_marked = found["meaning"], OPEN in found[0][: found.start("term")]
    if re.match(r"(?i)(?:an?|the) ", meaning):
        is_meaning = (is_marked or _describes_aside(found, is_marked)) and not _OPINION.match(meaning)
    else:
        is_meaning = is_marked and sentence.marker and not _LEANS.search(meaning)
    if not is_meaning or len(english.telling(re.split(MATHS, meaning)[0])) < 2 - bool(re.search(MATHS, meaning[4:])):
        return None
    term = lecture.in_running_text(term)
    question = state(term) if english.names_result(term) else f"Define **{term}**."
    if term[0].isupper() and re.match(r"(?i)(?:no|every|all|if) ", meaning):
        question = f"What does **{term}** state?"
    return Proposal(question, english.closed(meaning), sentence, term, Topic.LECTURE)


def _named_next(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """A description, and then "This is called ..."."""
    for following in lecture.after(sentence):
        found = _THIS_IS_CALLED.match(following.text)
        if not found or not english.is_term(found["term"]) or following.paragraph != sentence.paragraph:
            continue
        # A step of a procedure means little without the others, and "of $f$" does not say what f is.
        is_local = sentence.marker[:1].isdigit() or re.search(MATHS, sentence.text) or lecture.is_story(sentence)
        if len(english.telling(sentence.text)) > 3 and not _LEANS.search(sentence.body.replace(" we assume ", " ")) and not is_local:
            question = f"What is meant by {_named(lecture, found)}?"
            proposal = _quoted(lecture, sentence, sentence.body, question, plain(found["term"]))
            return replace(proposal, answer=f"{proposal.answer} {english.closed(found[0])}")
    return None


def _in_brackets(_lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _IN_BRACKETS.search(plain(sentence.text))
    if not found or not english.is_term(term := found["term"]) or found["thing"].lower() in english.SMALL_WORDS:
        return None
    question = f"What does it mean for {'an' if found['thing'][0] in 'aeiou' else 'a'} {found['thing']} to be {term}?"
    return Proposal(question, f"{english.closed(found['meaning'])}", sentence, term, Topic.LECTURE)
