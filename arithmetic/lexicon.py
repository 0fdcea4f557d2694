"""The closed classes of words from which claims are built."""

from enum import Enum, auto

from mgnet_ctr.trials.search.wording import concepts, stem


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


COMPARATIVES = (Kind.MORE, Kind.LESS, Kind.SAME, Kind.SIMILAR, Kind.DIFFERENT)
SUPERLATIVES = (Kind.HIGHEST, Kind.LOWEST)
STATISTICS = (Kind.P_VALUE, Kind.RATIO, Kind.INTERVAL, Kind.SIGNIFICANT)
PREDICATES = (Kind.NUMBER, *COMPARATIVES, *SUPERLATIVES, *STATISTICS)
"""The tokens that make a claim."""

_GRAMMAR = {
    Kind.MORE: "more higher greater larger longer bigger commoner slower older heavier better",
    Kind.LESS: "less fewer lower smaller shorter rarer younger sooner earlier faster quicker worse",
    Kind.SAME: "same equal identical equally",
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
    Kind.RATE: "percent percentage percentages proportion proportions share rate rates incidence common commonly "
    "frequent frequently frequency often likely prevalent risk fraction",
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
    """participant person trial arm clinical population recipient user record report observe document note list register
    registry post log data section table result figure reading level value number count amount point unit
    experience experienced incident occur occurrence occurence occasion case instance happen arose emerge appear
    encounter felt feel suffer affect develop complain contract diagnose present exhibit display see seen show shown
    find found detect identify demonstrate indicate suggest reveal prove known classify consider measure
    assess evaluate estimate
    give given gave receive recieve take taken took get got undergo underwent use administer treat treatment therapy
    drug medication intervention regimen formulation route dose dosed course assign allocate randomize random
    achieve reach attain meet met include involve contain comprise consist feature yield produce contribute account
    stood came come went go made make became become put bring brought led lead cause follow remain rank turned
    among amongst during throughout within between over per out up about via under after when where how whether
    many much far some one ones rest least just even still then so overall own well very only addition part set kind
    sort side end last sign relate associated issue problem complication reason variety various particular actual
    compare comparison contrast according corresponding respective exceeding experimental typical amounted totalled
    participate adding based ended lasted numbered featured ranked undergone suffering state confirm"""
)
"""Words that a claim can lose without changing. They still help to choose between rows that hold them."""
STRONG_WORDS = ("much", "far", "substantially", "considerably", "markedly", "notably", "vastly", "drastically")
WEAK_WORDS = ("slightly", "marginally", "somewhat", "narrowly")
_ADVERBS = """clearly active exactly really statistically numerically furthermore moreover virtually essentially
entirely approximately roughly around almost nearly indeed instead subsequently ultimately eventually whatsoever
whichever evident notable sustained performed terms"""
FILLER_FORMS = frozenset((*STRONG_WORDS, *WEAK_WORDS, *_ADVERBS.split()))
"""Fillers only as written: "clearly" is one, and "clear" is not."""

FALLS = concepts("decrease fall fell fallen drop decline lose lost loss shrank shrink lowered cut shortened shed")
RISES = concepts("increase rise rose risen gain grew growth climbed lengthened prolonged extended")
IMPROVES = concepts("improve improvement")
MOVES = FALLS | RISES | IMPROVES | {CHANGE}
VALUE_WORDS = ("better", "worse", "best", "worst")
"""Comparatives whose direction depends on what is measured."""
