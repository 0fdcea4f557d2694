"""Sends the claims of flagged results to the reader, and writes its verified answers into those results."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from textwrap import shorten

from mgnet_ctr.modeling_mgnet.configuration_ensemble import EnsembleConfig
from mgnet_ctr.pipelines.cases import domain_of
from mgnet_ctr.pipelines.evidence import MOST_LINES_OF_A_RECORD, best_first, evidence_entries
from mgnet_ctr.pipelines.premises.excerpts import excerpt
from mgnet_ctr.pipelines.results import Result, evidence_keys
from mgnet_ctr.pipelines.second_reader.reader_client import ReaderClient
from mgnet_ctr.pipelines.second_reader.reader_questions import ClaimEntry, is_sure_arithmetic, question_for
from mgnet_ctr.pipelines.second_reader.reader_replies import Answer, Reply, Unverified, verified_answer
from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED, Query

REQUESTS_AT_ONCE = 4
LOWEST_SCORE = 0.51
"""The lowest score of a revised label, so that it stays the highest of the statement's scores."""
WORDS_OF_A_RECORD = 24


def read_again(
    reader: ReaderClient, config: EnsembleConfig, queries: Sequence[Query], results: Sequence[Result]
) -> list[Result]:
    """Returns the results in order, revised by the reader. A result with no verified answer is unchanged."""
    places = [(number, place) for number, result in enumerate(results) for place in flagged_claims(result)]
    answers: dict[int, dict[int, Answer | None]] = {}
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        replies = pool.map(lambda at: _ask(reader, queries[at[0]], results[at[0]], at[1]), places)
        for (number, place), answer in zip(places, replies, strict=True):
            answers.setdefault(number, {})[place] = answer
    revised = list(results)
    for number, own in answers.items():
        if any(own.values()):
            review_below = config.calibration_for(domain_of(queries[number])).review_below
            revised[number] = _revised(queries[number], results[number], own, review_below)
    return revised


def flagged_claims(result: Result) -> list[int]:
    """Returns the indices of the claims to send to the reader.

    A note on a patient has none, since its verdict rests on criteria.
    """
    if not result["needs_review"] or "criteria" in result:
        return []
    return [place for place, claim in enumerate(result["claims"]) if not is_sure_arithmetic(claim, result)]


def _ask(reader: ReaderClient, query: Query, result: Result, place: int) -> Answer | None:
    question = question_for(query, result, result["claims"][place])
    if not question.lines:
        return None
    text = reader.complete(question.messages(), Reply.model_json_schema())
    if text is None:
        reader.count("no reply")
        return None
    try:
        answer = verified_answer(question, text)
    except Unverified as fault:
        reader.count(str(fault))
        reader.report_once("reply", f"gave a reply that was set aside: {fault}. Such claims stay flagged.")
        return None
    reader.count("verified")
    return answer


def _revised(query: Query, result: Result, answers: dict[int, Answer | None], review_below: float) -> Result:
    is_binary = NOT_ADDRESSED not in result["scores"]
    before = result["claims"]
    claims = [
        _answered(query, claim, answer, is_binary) if (answer := answers.get(place)) else claim
        for place, claim in enumerate(before)
    ]
    labels = {claim["label"] for claim in claims}
    found = next(label for label in (CONTRADICTION, NOT_ADDRESSED, ENTAILMENT) if label in labels)
    label = CONTRADICTION if is_binary and found == NOT_ADDRESSED else found
    deciding = [claim for claim in claims if claim["label"] == found]
    read = [claim for claim in deciding if claim["judged_by"] == "reader"]

    # The reader's accuracy is unknown, so a result stays flagged if it adds or removes a Contradiction.
    is_disputed = any(
        (old["label"] == CONTRADICTION) != (new["label"] == CONTRADICTION)
        for old, new in zip(before, claims, strict=True)
    )
    is_doubtful = any(claim["score"] < review_below for claim in deciding if claim not in read)
    changes: Result = {"claims": claims, "needs_review": is_disputed or is_doubtful or not all(answers.values())}
    if label != result["label"]:
        changes["calculation"] = None
    if label != result["label"] or (read and result["calculation"] is None):
        score = (min if label == ENTAILMENT else max)(claim["score"] for claim in deciding)
        changes |= _verdict(result["scores"], label, max(score, LOWEST_SCORE))
    if read and result["evidence"]:
        lines = [dict(zip(evidence_keys(each), _scores(each), strict=True)) for each in (*read, result)]
        room = max(len(result["evidence"]), MOST_LINES_OF_A_RECORD * len(query.trials))
        kept = list(dict.fromkeys(key for each in lines for key in each))[:room]
        changes["evidence"] = evidence_entries(query, {k: s for k, s in best_first(lines).items() if k in kept})
    return result | changes


def _answered(query: Query, claim: ClaimEntry, answer: Answer, is_binary: bool) -> ClaimEntry:
    """Returns the claim with the reader's answer.

    Its score is the mean of the reader's vote, taken as 1, and our own probability of that label.
    """
    label = CONTRADICTION if is_binary and answer.label == NOT_ADDRESSED else answer.label
    own = claim["score"] if label == claim["label"] else (1 - claim["score"]) / (1 if is_binary else 2)
    score = (1 + own) / 2
    line = query.line(answer.lines[0])
    headings = [shorten(heading, 70, placeholder="…") for heading in line.headings if heading not in line.text]
    record = ": ".join(filter(None, [", ".join(headings), excerpt(line.text, claim["text"], WORDS_OF_A_RECORD)]))
    return claim | {
        "label": label,
        "score": score,
        "record": None if answer.label == NOT_ADDRESSED else record,
        "evidence": evidence_entries(query, dict.fromkeys(answer.lines, score)),
        "judged_by": "reader",
    }


def _verdict(scores: dict[str, float], label: str, score: float) -> Result:
    """Gives `label` this score, and shares the rest among the other labels in their old proportions."""
    others = {name: max(value, 1e-9) for name, value in scores.items() if name != label}
    share = (1 - score) / sum(others.values())
    return {"label": label, "score": score, "scores": {n: score if n == label else others[n] * share for n in scores}}


def _scores(judged: Result) -> list[float]:
    return [line["score"] for line in judged["evidence"]]
