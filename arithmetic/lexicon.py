"""The closed classes of words from which claims are built."""

from enum import Enum, auto

from mgnet_ctr.arithmetic.wording import concepts, stem


class Kind(Enum):
    NAME = auto()
    """A word or number that must be found in the record: part of an event, outcome, time point or arm."""
    FILLER = auto()
    NUMBER = auto()
    FREQUENCY = auto()
    SIZE = auto()
    """The 80 in "of the 80 patients"."""
    TRIAL = auto()
    COHORT = auto()
    MORE = auto()
    LESS = auto()
    SAME = auto()
    SIMILAR = auto()
    DIFFERENT = auto()
    HIGHEST = auto()
    LOWEST = auto()
    THAN = auto()
    NOT = auto()
    EACH = auto()
    EITHER = auto()
    TOTAL = auto()
    ONLY = auto()
    RATE = auto()
    AND = auto()
    OR = auto()
    COMMA = auto()
    BRACKET = auto()
    BREAK = auto()
    P_VALUE = auto()
    RATIO = auto()
    INTERVAL = auto()
    SIGNIFICANT = auto()


_GRAMMAR = {
    Kind.MORE: "more higher greater larger longer bigger commoner slower older heavier better",
    Kind.LESS: "less fewer lower smaller shorter rarer younger sooner earlier faster quicker worse",
    Kind.SAME: "same equal identical equally matched",
    Kind.SIMILAR: "similar comparable",
    Kind.DIFFERENT: "different differed differ differs difference gap",
    Kind.HIGHEST: "most highest greatest largest longest biggest commonest oldest best",
    Kind.LOWEST: "least lowest fewest smallest shortest rarest youngest worst",
    Kind.THAN: "than versus vs against",
    Kind.NOT: "not never cannot without",
    Kind.EACH: "each both every all",
    Kind.EITHER: "either any",
    Kind.TOTAL: "total combined across altogether together pooled whole entire",
    Kind.ONLY: "only solely exclusively confined",
    Kind.RATE: "percent percentage proportion share rate rates incidence common commonly frequent frequently frequency "
    "often likely prevalent risk fraction",
    Kind.AND: "and",
    Kind.OR: "or nor",
    Kind.BREAK: "whereas while but however although though yet despite whilst",
    Kind.SIGNIFICANT: "significant significantly significance",
}
GRAMMAR_WORDS = {word: kind for kind, words in _GRAMMAR.items() for word in words.split()}

PEOPLE = stem("participant")
"""The key of every word for those who take part."""

BASELINE, CHANGE, NOT = stem("baseline"), stem("change"), "not"

VERBS = frozenset({"was", "were", "had", "has", "have", "is", "are", "did", "occurred", "recorded", "reported", "died"})

FILLERS = concepts(
    """participant trial arm clinical record report observe experience experienced incident felt feel suffer occur occurrence occurence case instance
    affect develop see seen show shown showed find found note list document give given gave receive recieve take taken
    took taking treat treatment assign allocate randomize random undergo underwent get got achieve reach attain meet met
    number count amount value level result data section table among amongst during throughout within between over per
    out up about via under when where how many much far substantially considerably markedly notably clearly slightly
    somewhat actually exactly just even still then so overall according measure assess evaluate register registry post
    include involve contain comprise consist diagnose present exhibit display demonstrate indicate encounter happen
    use user recipient sign relate associated issue problem complication least some one ones rest respectively
    statistically estimate stood came come went go made make became become contract classify consider regimen
    course point end versus compare comparison contrast addition additionally furthermore moreover notable
    participate part population set kind sort drug medication intervention therapy active experimental
    dose dosed unit last lasted remain side sustain yield produce led lead followed identified detect
    whichever whether formulation route virtually essentially entirely exceeding cause caused reading took ended
    ranked totalled amounted numbered logged listed featured appear arose emerge account complain known particular
    various variety actual really also respective corresponding figure after following only approximately roughly around almost nearly
    brought bring contribute put gave recorded observed emerged turned proved appeared reportedly indeed instead
    subsequently ultimately eventually administered person they own full typical typically well very whatsoever
    suggest reveal confirm state evident experimentally arose instances occasions reasons route """
)
"""Words that a claim can lose without changing. They still help to choose between rows that hold them."""

FALLS = concepts(
    "decrease fall fell fallen drop dropped decline lose lost loss shrank lowered lowering cut shortened shrink shed"
)
RISES = concepts("increase rise rose risen gain grew growth climbed")
IMPROVES = concepts("improve improvement")
MOVES = FALLS | RISES | IMPROVES | {CHANGE}
VALUE_WORDS = ("better", "worse", "best", "worst")
"""Comparatives whose direction depends on what is measured."""
