"""Finds where a paper calls an outcome primary or secondary, and with which words it names that outcome."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from mgnet_ctr.statements.claims.typography import plain

Rank = Literal["primary", "secondary", "other"]

MOST_MENTIONS = 12
"""The most mentions parsed in one sentence, since each one scans the whole sentence."""

_RANKS: dict[str, Rank] = {"primary": "primary", "main": "primary", "secondary": "secondary"}
_MENTION = re.compile(
    r"\b(?:co-?|dual )?(?P<rank>primary|main|secondary|exploratory|tertiary)"
    r"(?P<kind>(?:,? (?!of |the |was |were |in |for )[a-z-]+){0,3}?)"
    r" (?:(?:outcome|end[ -]?point)(?: (?:measure|variable|event))?"
    r"|(?<=efficacy )(?:measure|variable|parameter))(?P<plural>s?)\b"
    r"|(?<=[(;] )(?P<bare>primary|secondary)(?=\))|(?<=\()(?P<alone>primary|secondary)(?=\))"
)
_A_PART_OF = re.compile(r"(?:components?|elements?|analys[ie]s|results?) (?:of|for) (?:the |this )?(?:\w+ )?$")
_IS = re.compile(
    r"(?:, (?:also |as )?(?:[a-z]+ed (?:in|by|with|at|for|using|on|as|after)|in|at|which)\b[^,;]{0,90},"
    r"| \([^()]*\)"
    r"|(?: (?:of|in|for|at|during|assessed|measured|was measured|evaluated)\b[^,;:()]{0,70}?))??"
    r"(?: (?:was|were|is|are|will be|includ(?:ed|es?)|comprised|consist(?:ed|s) of)\b(?: as follows)?:?|:)"
    r" (?:(?:defined|prespecified|specified) as )?"
)
_BESIDE = re.compile(r"(?:, | of | \(| ['‘“\"]| ?- ?)(?!the (?:study|trial)|this |which|and |in |as )")
_END_OF_A_NAME = re.compile(r"\b(?:was|were|is|are|occurred|did|had|has|showed)\b|[:;’”\"]|, (?:in|with|which)\b")
_BEFORE_THE_VERB = re.compile(r"(?P<name>.+) (?:was|were|is|are|as)(?: \w+ as)?(?: the| an?| our)?(?: [a-z-]+)? $")
_BEFORE_AN_ASIDE = re.compile(
    r"(?P<name>.+?) ?(?:\((?:[^()]*; )?|, (?=the |an? |our ))(?:the |an? |our )?(?:[a-z-]+ )?$"
)
# "The primary outcome was met" and "was analysed by intention to treat" name nothing.
_A_PREDICATE = re.compile(
    r"(?:not|also|met|seen|shown|similar|higher|lower|greater|more|less|consistent|comparable|significant|available|[a-z]+ly"
    r"|in|at|on|[a-z]+ed (?:in|by|with|at|for|using|to|on|as|from|after|between|among|according))\b"
    r"|[a-z]+er (?:with|than)\b|[\d<>-][\d.,]*+(?!-?[a-z]| (?:min|minute|hour|day|week|month|year)\b)"
)
_HOW_IT_WAS_MEASURED = re.compile(
    r"[,;]? (?:as )?(?:assessed|measured|analy[sz]ed|evaluated|tested|adjudicated) (?:in|by|with|using)\b"
    r"|; (?:the )?(?:key )?secondary"
    r"|,? (?:and|with|while|whereas) (?:the |a )?(?:\w+ )?(?:primary|secondary)\b"
)


class Declaration(NamedTuple):
    rank: Rank
    name: str
    """Empty where the sentence only refers to "the primary outcome"."""
    is_definition: bool
    """True for "The primary outcome was X", which surely names an outcome."""
    is_firm: bool
    """False for a "main" or "primary safety" outcome, which a record need not call primary."""


def declarations(sentence: str) -> Iterator[Declaration]:
    text = plain(sentence)
    for mention in islice(_MENTION.finditer(text), MOST_MENTIONS):
        word, kind, before = (
            mention["rank"] or mention["bare"] or mention["alone"],
            mention["kind"] or "",
            text[: mention.start()],
        )
        if re.search(r"primary|secondary", kind) or re.search(r"\bprimary (?:and|or) (?:\w+ )?$", before):
            continue  # "The primary and secondary outcomes".
        if _A_PART_OF.search(before):
            continue
        rank, is_firm = _RANKS.get(word, "other"), word != "main" and "safety" not in kind
        start, end, is_definition = _name(text, mention)
        names = _items(sentence[start:end]) if mention["plural"] else [sentence[start:end]]
        yield from (Declaration(rank, name.strip(" .,;:"), is_definition, is_firm) for name in names)


def _name(text: str, mention: re.Match[str]) -> tuple[int, int, bool]:
    clause = text.rfind("; ", 0, max(text.rfind("(", 0, mention.start()), 0) or mention.start()) + 1
    if (
        (verb := _IS.match(text, mention.end()))
        and not _A_PREDICATE.match(text, verb.end())
        and not _is_an_aside(text, mention)
    ):
        end = _HOW_IT_WAS_MEASURED.search(text, verb.end())
        if row := re.compile(r": [-+<]?\d").search(text, verb.end()):  # A table's row under "Primary outcome:".
            return verb.end(), row.start(), False
        return verb.end(), end.start() if end else len(text), True
    if found := _BEFORE_THE_VERB.match(text, clause, mention.start()):
        return *found.span("name"), True
    if _is_an_aside(text, mention) and (found := _BEFORE_AN_ASIDE.match(text, clause, mention.start())):
        # In a list, the aside belongs to the last item.
        return max(text.rfind(", ", *found.span("name")) + 1, found.start()), found.end("name"), False
    if beside := _BESIDE.match(text, mention.end()):
        end = _END_OF_A_NAME.search(text, beside.end())
        return beside.end(), end.start() if end else len(text), False
    return 0, 0, False


def _is_an_aside(text: str, mention: re.Match[str]) -> bool:
    """Whether the mention is parenthetical, as in "X (the primary outcome)" and "X, the primary outcome, fell"."""
    opens = re.search(
        r"\((?:[^()]*; )?(?:[a-z-]+ ){0,2}$|(?<=.{12}), (?:the|an?|our) (?:[a-z-]+ )?$", text[: mention.start()]
    )
    if opens and opens[0].startswith(","):
        return bool(re.match(r", (?:was|were|did|[a-z]+ed|fell|rose)\b", text[mention.end() :]))
    return bool(opens)


def _items(names: str) -> list[str]:
    """Splits a list of outcomes, but not inside brackets or among a composite's components."""
    masked = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", lambda found: "_" * len(found[0]), names)
    masked = re.sub(
        r"(?i)composite[^;]*?(?: or [^,;]*?(?=,|;| and |$)|(?=;|$))", lambda found: "_" * len(found[0]), masked
    )
    cuts = [
        0,
        *(
            edge
            for found in re.finditer(r"(?:[,;] (?:and )?+| and | as well as )(?!\d+\b(?!-))", masked)
            for edge in found.span()
        ),
        len(names),
    ]
    return [names[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
