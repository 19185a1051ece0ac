"""The places where a formula's name may stand: before it, after it, beside its symbol, or in the heading."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from studycli.draft import english
from studycli.draft.glosses import glosses
from studycli.draft.grammar import ADVERB, ALIAS, CALLED, NOUN
from studycli.draft.markup import CLOSE, INLINE, OPEN, TERM, plain
from studycli.draft.mentions import Mention
from studycli.draft.proposal import QUALIFIER, is_whole, with_article

_HOW = """(?P<how>defined|given|expressed|written|computed|calculated|obtained|found|represented|estimated|approximated
    |modell?ed|described|formulated|stated)"""
_AS = r"""(?: (?:by|as|via|to be|through|using|with))?
    (?: follows| (?:the|an?) (?:following(?: \w+){0,2}|formula|equation|expression|function|sum|integral|limit))?"""
_IS = english.pattern(
    rf""",?{ADVERB} (?:(?:is|are|(?:can|may|will|would|should){ADVERB} be){ADVERB}(?: {_HOW}{ADVERB}{_AS}| equal to
    | as follows| the following)?|equals|reads|(?:has|takes) the(?: following)? form|looks like){ADVERB}[:,]?$"""
)
_IS_IN_WORDS = english.pattern(
    rf"""{ADVERB} (?:(?:is|are){ADVERB}(?: {_HOW} (?:as|by)| equal to)? (?:an?|the)|sums|measures|counts)
    [ ][^:]+(?::|i\.e\.,?)$"""
)
_TERM_IS = english.pattern(rf"(?P<name>(?:the )?(?P<term>{TERM})) is [^{OPEN}]+$")
_TERM_FIRST = english.pattern(rf"(?P<name>the {TERM}) (?:of|between|for) [^{OPEN}]+$")
_CLAUSE_START = english.pattern(r"^(?:in this case,? )?|[,:;] (?:and |so |then |thus |but )*|\b(?:that|then|where|while|whereas|so) ")
_SETTING = english.pattern(r"(?:for(?! example| instance)|given|if|when|in|with|under|(?!using|according)\w+ing) ")
_DEFINE = english.pattern(
    rf"""\b(?:(?P<how>define)|compute|calculate|express|write(?: out)?|find|obtain|form) (?P<name>[^:]+?),?
    [ ](?:\w+ly )?(?:as|by|via|through|to be)(?: follows| computing)?[:,]?$"""
)
_BESIDE = english.pattern(
    rf"""(?:(?P<article>\b(?:the|our|its|their)) (?:following |so-called |famous |more general )?[\"“]?|(?<![\w'’-])(?=(?-i:[A-Z])|{OPEN})
    |(?<=so-called ))(?P<name>{NOUN}(?: of (?:the |an? )?{NOUN})?)(?: \([^()]*\))?(?: or {TERM})?(?: (?P<symbol>{INLINE}))?
    [\"”]?(?: instead| for {NOUN}| at [\w ]+ {INLINE}|, which (?:is|says|reads)(?: [^:]+(?=:))?
    |,? and (?:is )?(?:{_HOW}|denoted) (?:as|by|via)(?: [^:]+(?=:))?)?[\"”)]?[:,]?$"""
)
# The words that present what follows, unlike those that make use of it, such as "by" and "using".
_PRESENTS = english.pattern(
    rf"""(?:\b(?:gives?(?: us)?|gets?|obtains?|yields?|is|are|that's|{CALLED}|so-called|arrives? at|lead(?:s|ing)? to|have
    |satisf(?:y|ies)|obeys?|recall|introduces?|defines?|(?:given|replaced|described) by|follows|meet) |^|\(so-called )$"""
)
_USES = english.pattern(r"\b(?:by|from|per|using|applying|according to|of|on|in|for|than|like|and|or|between|via)\b[^,]{,12}$")
_AFTER = english.pattern(
    rf"""[ ,^]*(?P<pointer>(?:which|this|that|these)(?: (?!is|are)\w+)? )?(?:is|are|'s|(?={CALLED})){ADVERB} ?(?P<called>{CALLED} )?
    (?P<name>(?:the|an?|(?=(?-i:[A-Z])|{OPEN})) ?[^,.;:]+?)(?:, though .*|, which (?P<more>[^.;]+)|, (?!which).*)?[.,!]?$"""
)
_IN_BRACKETS = english.pattern(rf" ?\((?:the )?(?P<name>{NOUN})\)")
_PROBLEM = english.pattern(
    r"""\b(?:the|an?|our) (?P<name>(?:(?!optimi[sz]ation)[\w-]+ ){1,3}?(?:form|formulation|problem|program(?:me)?))\b"""
)
_ANNOUNCED = english.pattern(
    r"\b(?:we(?:'ll| will)? (?:now )?(?:discuss|introduce|define|state)|satisfies) (?P<name>[\w' -]+)[.:]"
)
_RELATIVES = ("that", "which", "where")
_INSTANCE = english.pattern(r"\b(?:consider|example|concrete)\b")
_DEFINING = english.pattern(r"\bdefin|\b(?:formula|equation|form|as follows|given (?:by|as))\b")
_HYPOTHESIS = english.pattern(r"\b(?:conditions?|hypothes[ie]s|assumptions?|requires?|requirements?)\b")
_FILLER = english.pattern(
    r"""^the (?:(?:mathematical|formal|precise|symbolic|general|explicit) )?(?:illustration|expression|formulation
    |statement|definition|formula) (?:of|for) """
)


@dataclass(frozen=True)
class Name:
    text: str
    # The author says that this is its name, and does not merely describe it.
    is_given: bool = False
    # A clause that says when the formula applies.
    setting: str = ""
    # The sentence says in words what the formula says, so the card may quote it.
    is_worded: bool = False
    # The sentence is about it, and so leaves no doubt that the formula gives it.
    is_subject: bool = False
    # More that is said of it where it is named.
    remark: str = ""


def stated_names(mention: Mention) -> Iterator[Name]:
    """The names that its own sentence or the next gives it."""
    places = (subject, _object, _label, _beside, _sequel, _problem)
    return filter(None, (place(mention) for place in places))


def nearby_names(mention: Mention) -> Iterator[Name]:
    """The names that it may have from farther off, which are less sure."""
    places = (_symbol, _announced, _heading) if mention.formula.is_display else ()
    return filter(None, (place(mention) for place in places))


def _setting(before: str) -> str:
    """The words before a clause, if they say when it applies."""
    before = re.sub(r"(?i),?(?: then)? (?:we|one)(?: can)?(?: \w+)?$", "", before.strip(" ,")).removesuffix(", then")
    first, *more = re.sub(r", \w+ly$", "", before).split(", ")
    before = ", ".join([first, *takewhile(lambda part: part.startswith(_RELATIVES) or not english.has_verb(part), more)])
    is_case = re.match(r"(?i)(?:if|when) ", before)
    is_plain = is_case or english.CLAUSE_WORDS.isdisjoint(set(english.words(before)) - set(_RELATIVES))
    is_plain = is_plain and (english.telling(before) or re.search(INLINE, before))
    return before if _SETTING.match(before) and is_plain and " then " not in before else ""


def _split(lead: str) -> tuple[str, str] | None:
    """The setting and the noun phrase of a lead that ends in one, such as "For n > 0, the variance"."""
    for start in _CLAUSE_START.finditer(lead):
        before, phrase = lead[: start.start()], english.without_opener(lead[start.end() :])
        phrase = _FILLER.sub("", re.sub(rf",? \((?![^()]*{INLINE})[^()]*\)", "", phrase))
        is_bare = not before and len(phrase.split()) < 5 and not re.match(r"(?i)(?:some|one|\S+ing) ", phrase)
        if (is_bare or re.match(rf"(?i)(?:the|an?|our|its|their|\S+['’]s?) |{OPEN}", phrase)) and (
            english.is_noun_phrase(phrase, 18) and not english.has_verb(phrase)
        ):
            return _setting(before), phrase
    return None


def subject(mention: Mention) -> Name | None:
    """As in "For n > 0, the variance is given by"."""
    found = _IS.search(mention.lead) or (mention.formula.is_display and _IS_IN_WORDS.search(mention.lead))
    if not found and mention.formula.introduces and mention.formula.is_display:
        term = _TERM_IS.match(mention.lead)
        return Name(term["name"], True) if term and english.is_term(term["term"]) else None
    if not found:
        return None
    if not (parts := _split(mention.lead[: found.start()])):
        term = _TERM_FIRST.match(mention.lead) if found["how"] == "defined" else None
        return Name(term["name"], True, is_subject=True) if term else None
    return Name(parts[1], found["how"] == "defined", parts[0], found.re is _IS_IN_WORDS, is_subject=True)


def _object(mention: Mention) -> Name | None:
    """As in "We define the variance as"."""
    found = _DEFINE.search(mention.lead)
    if not found or not re.match(r"(?i)(?:the|an?|our|its|their) ", name := _FILLER.sub("", found["name"])):
        return None
    name = re.sub(rf",? \((?![^()]*{INLINE})[^()]*\)| \w+ly$", "", name)
    setting = _setting(mention.lead[: found.start()])
    return Name(name, bool(found["how"]), setting, is_subject=True) if english.is_noun_phrase(name, 12) else None


def _beside(mention: Mention) -> Name | None:
    """As in "This gives the secant method,"."""
    found = _BESIDE.search(lead := mention.lead)
    if not found or not english.is_noun_phrase(name := found["name"]):
        return None
    before, letters_in = lead[: found.start()], mention.lecture.markup.letters_in
    if not (_PRESENTS.search(before) or (mention.formula.is_display and english.is_emphasised(name) and not _USES.search(before))):
        return None
    if letters_in(found["symbol"] or mention.text)[:1] != mention.formula.letters[:1]:
        return None
    is_called = bool(re.search(rf"(?:{CALLED}|so-called) $", before))
    if not found["article"] and not (is_called or OPEN in name or before or english.names_result(name)):
        return None  # Its capital only starts the sentence.
    is_law = english.names_result(name)
    setting = _setting(before.rpartition(", ")[0]) if re.match(r"(?i)(?:for|given|if|when) (?!instead|we)", before) else ""
    text = with_article(name) if is_law else "the " * bool(found["article"]) + name
    is_defined = OPEN in name and (is_law or re.search(r"\bdefine", lead))
    return Name(text, is_called or bool(is_defined), setting)


def _label(mention: Mention) -> Name | None:
    """A label that is all that leads into it, such as "Pascal's rule:"."""
    lead = mention.lead
    label = re.sub(r" \(.*\)", "", plain(lead)).rstrip(":.-–—→ ")
    is_set_off = mention.sentence.marker or lead.startswith(OPEN) or (lead.endswith(":") and len(label.split()) < 4)
    is_set_off = is_set_off and (mention.formula.is_display or plain(lead).endswith(":"))
    if not mention.is_first or not is_set_off or not english.is_name(label, 6) or english.has_verb(label):
        return None
    if any(_INSTANCE.search(each.text) for each in mention.lecture.before(mention.sentence, 10)) and not english.names_result(label):
        return None  # The list may be of an instance's parts.
    is_marked = bool(re.match(rf"{OPEN}[^{CLOSE}]+{CLOSE}\W*$", lead))
    return Name(with_article(mention.lecture.in_running_text(label)), is_marked)


def _sequel(mention: Mention) -> Name | None:
    """After it: "(Bessel's inequality)", "... is the kernel for ...", or a sentence such as "This is called ..."."""
    setting = mention.lead.strip(" ,") if QUALIFIER.match(mention.lead) else ""
    if (found := _IN_BRACKETS.match(mention.tail)) and english.names_result(found["name"]):
        return Name(with_article(found["name"]), True, re.split(", ", setting)[0])
    if mention.formula.is_display and (found := _AFTER.match(mention.tail)):
        is_pointed = found["pointer"] and re.match(r"(?:the )?[A-Z]", found["name"])
        is_name = found["called"] or is_pointed or mention.lead.strip(" ,") == setting
        is_name = is_name and english.is_name(found["name"].replace(" also ", " "), 16)
        return Name(found["name"], True, setting if not is_pointed else "") if is_name else None
    is_last = not mention.tail.strip(" .,") or QUALIFIER.match(mention.tail)
    for following in mention.lecture.after(mention.sentence) if is_last and mention.formula.is_display else ():
        found = _AFTER.match(following.text) if re.match(r"(?i)\W*th(?:is|ese|at)\b", following.text) else None
        if found and english.is_name(found["name"], 6) and re.match(rf"the |[A-Z]|{OPEN}", found["name"]):
            more = f"It {found['more']}." if found["more"] and is_whole(found["more"]) else ""
            return Name(found["name"], bool(found["called"]), remark=more.replace("!.", "."))
    return None


def _symbol(mention: Mention) -> Name | None:
    """What the text has just called its left side, as in "the hidden state $h_t$"."""
    if len(mention.formula.lefts) != 1 or mention.is_working or not mention.formula.lefts[0].is_name or len(mention.formula.sides) > 2:
        return None
    for sentence in (mention.sentence, *mention.lecture.before(mention.sentence, 3)):
        for gloss in glosses(mention.lecture, sentence.text):
            is_full = gloss.phrase.startswith("the ") and len(english.head(gloss.phrase).split()) > 2
            if is_full and gloss.symbol.subject.spelling == mention.formula.lefts[0].spelling:
                return Name(gloss.phrase)
    return None


def _problem(mention: Mention) -> Name | None:
    """An optimisation problem goes by the nearest name such as "the dual problem"."""
    texts = [mention.lead, *(other.text for other in mention.earlier)] if mention.formula.is_problem else []
    found = (found["name"] for text in texts for found in _PROBLEM.finditer(plain(text)))
    return next((Name(f"the {name}", True) for name in found if english.is_name(name)), None)


def _heading(mention: Mention) -> Name | None:
    """The heading, for the first formula under it that the words before it tie to the heading, or that is framed."""
    section, formula, lecture = mention.sentence.section, mention.formula, mention.lecture
    if not section.topic or mention.is_working or not mention.is_first or " and " in section.topic:
        return None
    topic = lecture.as_named(re.sub(r" \(.*\)", "", section.topic))
    is_first = mention.sentence is next((each for each in section.sentences[:14] if each.has_display), None)
    is_opening = mention.sentence is section.sentences[0] and not mention.lead
    said = {english.root(word) for word in english.words(mention.caption.replace("-", " "))}
    is_said = {english.root(word) for word in english.content(topic.replace("-", " "))} <= said
    if english.names_result(topic):
        # What a theorem asks for is not what it concludes.
        is_partial = _HYPOTHESIS.search(mention.lead) and not _HYPOTHESIS.search(topic)
        is_early = mention.sentence in section.sentences[:4] and not formula.introduces and len(formula.sides) < 3
        is_tied = is_first and (is_opening or is_early or (is_said and _DEFINING.search(mention.caption)))
        return Name(with_article(topic), True) if is_tied and not is_partial else None
    if english.names_procedure(topic):
        is_tied = is_first and formula.sides and formula.sides[-1].symbols and not mention.is_about_other_method(topic)
    else:
        is_marked = any(english.content(term) == english.content(topic) for term in re.findall(TERM, mention.lead))
        is_defined = is_said and formula.lefts and not english.is_plural(topic) and (is_marked or (is_first and re.search(r"\bdefin", mention.caption)))
        is_tied = is_defined or (is_opening and english.telling(topic.split()[-1]))
        is_tied = is_tied or (is_first and english.abbreviates(formula.subject.operator, topic))
    return Name(topic, True) if is_tied else None


def _announced(mention: Mention) -> Name | None:
    """A formula that no words lead into after "We now discuss ...", or one after "It is defined as"."""
    if re.match(r"(?i)it is (?:\w+ly )?defined (?:as|by)", mention.lead):
        terms = [term for other in mention.earlier[:2] for term in re.findall(TERM, other.text)]
        return Name(with_article(terms[0]), True) if len(terms) == 1 and english.is_name(terms[0]) else None
    if mention.start or mention.sentence.role or any(map(mention.lecture.is_story, mention.earlier)):
        return None
    announced = filter(None, (_ANNOUNCED.search(plain(other.text)) for other in mention.earlier))
    return next((Name(found["name"], True) for found in announced if english.is_name(found["name"], 4)), None)
