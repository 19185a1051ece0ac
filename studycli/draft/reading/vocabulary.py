"""The words that the rules know. None of them is tied to a subject."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the our its their")
PREPOSITIONS = word_set(
    """of for in on at to from by with without between under over into about via as against among per through modulo
    until after before during within around across along"""
)
# A phrase that has one of these is a clause, or part of one.
CLAUSE_WORDS = word_set(
    """we i you it they he she us me your my it's that's there's here's you're we're we'll i'll i'm don't doesn't isn't
    can't won't let let's this these those that which who whose what when where why how if then so thus hence therefore
    because since while although though but unless is are was were be been being has have had do does did can cannot
    could will would may might must should shall not also now there here just again still get gets give gives see note
    notice recall consider suppose assume obtain yields becomes follows shows says means implies holds equals use uses
    find write take apply show prove try like than too very well however namely finally next similarly alternatively
    equivalently formally specifically indeed instead rather example itself using always never often once enough"""
)
SMALL_WORDS = ARTICLES | PREPOSITIONS | CLAUSE_WORDS | word_set("and or all any each every some no both only such one")
ODD_PLURALS = word_set("children criteria phenomena maxima minima extrema optima formulae radii foci nuclei")

_VERB_STEMS = word_set(
    """add allow appear apply arise ask become begin bring build calculate call choose collect combine come compare
    compute conclude consider consist construct contain converge convert correspond define denote depend derive describe
    determine differ differentiate discuss divide ensure evaluate exist expand explain express find follow generate go
    happen imply include indicate integrate introduce involve keep know lead learn lie look make maximise maximize
    minimise minimize multiply need obey occur pick produce prove provide put read receive reduce refer remain replace
    represent require rewrite satisfy say see seem select simplify solve specify stand subtract suggest take tell tend
    think turn vanish want write yield"""
)
# Verbs of exposition that are seldom nouns, in the forms that could be taken for the end of a noun phrase.
VERBS = (
    _VERB_STEMS
    | {f"{verb}s" for verb in _VERB_STEMS}
    | word_set("applies approaches goes got implies multiplies satisfies simplifies specifies vanishes")
)
# A clause has one of these, if we know its verb.
CLAUSE_SIGNS = VERBS | word_set(
    """is are was were has have can cannot could will would may might must should does do means gives gets equals holds
    measures controls uses says we you it's we'll"""
)

# Alone these say too little, but they can name a result, as in "the product rule".
OBJECTS = word_set(
    """function number sum product integral integrand limit derivative difference ratio numerator denominator factor
    matrix vector system model point line output input total value variable"""
)
# These point at something without saying what it is.
VAGUE_WORDS = OBJECTS | word_set(
    """answer result solution expression equation formula formulation form problem term quantity thing part case step
    side left right left-hand right-hand hand way idea goal question fact claim statement relation relationship identity
    inequality property condition rule theorem lemma definition proof method approach algorithm procedure process
    recursion recurrence first second third last final next other another new old original same above below following
    previous former latter intermediate resulting corresponding desired required remaining whole entire full general
    simple simplest basic main key important useful common usual only two three four several more most actual exact
    correct complete overall current similar equivalent alternative different possible special obvious best better good
    bad easy short reason trick task issue situation choice calculation computation implementation note remark summary
    introduction overview background motivation application discussion conclusion analysis detail basics preliminaries
    notation setup recap review description explanation intuition training code version observation hint warning caveat
    watch out careful beware tip pros cons
    particular interesting compact famous nice suitable certain appropriate convenient explicit formal catch upshot
    advantage disadvantage exercise source aim plan topic today status preface drawback
    assertion associated impact significance importance"""
)
# These say what kind of thing a symbol is, but not what it stands for.
KINDS = word_set(
    """real rational integer positive negative non-negative nonnegative random given range interval set constant scalar
    element arbitrary fixed continuous differentiable finite square column row polynomial sequence pair small large
    associated symbol letter index true zero equal dimensional size length shape"""
)

# The last word of a name says what a formula must be to bear it.
RESULT_NOUNS = (
    "theorem|lemma|laws?|rule|principle|inequality|identity|formula[es]?|equations?|criterion|test|property|bound"
    "|conditions?|relations?|recurrence|axiom|postulate|conjecture|hypothesis|paradox|restriction|assumption"
)
PROCEDURE_NOUNS = "method|algorithm|iteration|procedure|descent|ascent|updates?|search|scheme|test|trick|learning"
PROBLEM_NOUNS = "form|formulation|problem|program(?:me)?"
