"""Verifies a reader's reply against the record. None of the reader's own words reach a result."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field, StrictInt, ValidationError

from mgnet_ctr.pipelines.second_reader.reader_questions import Question
from mgnet_ctr.statements.claims.typography import plain, without_references
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, LineKey
from mgnet_ctr.trials.trial import RESULTS

VERDICTS = {"confirmed": ENTAILMENT, "contradicted": CONTRADICTION, "not stated": NOT_ADDRESSED}
_NUMBER = re.compile(r"(?:(?<![\w%)])(?<![\d%] )-)?(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|(?<![\w.])\.\d+)")


class Reply(BaseModel):
    lines: list[StrictInt] = Field(min_length=1, max_length=5)
    quote: str
    verdict: Literal["confirmed", "contradicted", "not stated"]
    wrong_words: str | None = None


@dataclass(frozen=True)
class Answer:
    label: str
    lines: list[LineKey]
    """The quoted line comes first."""


class Unverified(Exception):
    """Raised for a reply that fails verification. The message says why, without quoting the reply."""


def verified_answer(question: Question, text: str) -> Answer:
    reply, shown = _parsed(text), list(question.lines)
    if not all(1 <= number <= len(shown) for number in reply.lines):
        raise Unverified("it cites a line that does not exist")
    cited = list(dict.fromkeys(shown[number - 1] for number in reply.lines))
    quoted = next((key for key in cited if _stands_in(reply.quote, question.lines[key])), None)
    if quoted is None:
        raise Unverified("its quotation is not in the lines that it cites")
    label = VERDICTS[reply.verdict]
    if label == ENTAILMENT:
        _verify_confirmation(question, cited)
    elif label == CONTRADICTION:
        _verify_accusation(question, quoted, reply.wrong_words or "")
    return Answer(label, sorted(cited, key=lambda key: key != quoted))


def _parsed(text: str) -> Reply:
    """Parses the JSON object in a reply, ignoring any code fence or greeting around it."""
    try:
        return Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        raise Unverified("it is not the JSON that was asked for") from None


def _verify_confirmation(question: Question, cited: list[LineKey]) -> None:
    """Raises `Unverified` unless the claim's figures appear in the cited lines, allowing for rounding.

    Figures that are claims of their own are skipped.
    """
    claim = question.claim
    text = without_references(plain(claim["text"]))
    for part in question.parts:
        start, end = part["start"] - claim["start"], part["end"] - claim["start"]
        text = text[:start] + " " * (end - start) + text[end:]
    # Signs are left aside, since "fell by 4.1" is the record's "-4.1".
    posted = [abs(number) for key in cited for number in _numbers(plain(question.lines[key]))]
    for number in map(abs, _numbers(text)):
        half_a_unit = Decimal("0.5").scaleb(int(number.as_tuple().exponent))
        if not any(abs(number - other) <= half_a_unit for other in posted):
            raise Unverified("it confirms a figure that is not in the lines that it cites")


def _verify_accusation(question: Question, quoted: LineKey, wrong_words: str) -> None:
    if not _stands_in(wrong_words, question.claim["text"]):
        raise Unverified("it does not say which words of the claim are wrong")
    if any(_stands_in(part["text"], wrong_words) for part in question.sure_parts if part["label"] == ENTAILMENT):
        raise Unverified("it disputes a figure that the arithmetic has confirmed")
    if (quoted.section, quoted.position) == (RESULTS, question.query.trials[quoted.trial].tables.no_results_line):
        raise Unverified("it takes missing results for a conflict")


def _stands_in(quote: str, text: str) -> bool:
    """Whether `text` contains `quote` as whole words and figures: "3/200" is not in "33/200", nor "4.1" in "-4.1"."""
    quote, text = (" ".join(plain(each).split()) for each in (quote, text))
    quote = quote.strip("\"'“”⟦⟧ ").rstrip(".")
    if not any(map(str.isalnum, quote)):
        return False
    is_there = re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", text) is not None
    return is_there and set(_numbers(quote)) <= set(_numbers(text))


def _numbers(plain_text: str) -> list[Decimal]:
    return [Decimal(found.replace(",", "")) for found in _NUMBER.findall(plain_text)]
