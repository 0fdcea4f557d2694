"""Checks generated labels against fictional trials whose facts the tests know."""

import re
from collections import Counter

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from mgnet_ctr.statements.query import CONTRADICTION, ENTAILMENT, NOT_ADDRESSED
from mgnet_ctr.training.generation.generate import generate_examples, generate_relations
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary
from mgnet_ctr.trials.readers.trial_files import read_record

COUNTS = {"nausea": (23, 7), "vertigo": (4, 13), "rash": (0, 9)}
EXTRACT = {
    "Clinical Trial ID": "NCT99999901",
    "Intervention": [
        "INTERVENTION 1: ", "  Fictinib", "  Fictinib 40 mg orally twice daily.",
        "INTERVENTION 2: ", "  Mythumab", "  Mythumab 200 mg IV every 3 weeks.",
    ],
    "Eligibility": [
        "Inclusion Criteria:", "  Measurable disease", "  No cirrhosis",
        "Exclusion Criteria:", "  Glaucoma", "  Asthma, unless it is mild",
    ],
    "Results": [],
    "Adverse Events": [
        line
        for arm in (0, 1)
        for line in (
            f"Adverse Events {arm + 1}:",
            "  Total: 30/100 (30.00%)",
            *(f"  {term.title()} {counts[arm]}/100 ({counts[arm]}.00%)" for term, counts in COUNTS.items()),
        )
    ],
}  # fmt: skip
NUMBER_WORDS = dict(
    enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"], 1)
)
DENIES = re.compile(r"\bnot\b|cannot|ineligible|exclu|barred|closed")


def study(number, exclusion):
    arms = [{"label": f"Drug{number}ol"}, {"label": "Placebo"}]
    return read_record(
        {
            "protocolSection": {
                "identificationModule": {"nctId": f"NCT9999991{number}", "briefTitle": "A fictional trial"},
                "armsInterventionsModule": {"armGroups": arms},
                "eligibilityModule": {
                    "eligibilityCriteria": f"Exclusion Criteria:\n\n* {exclusion}\n* Gout",
                    "minimumAge": "18 Years",
                    "maximumAge": "65 Years",
                    "sex": "FEMALE",
                },
            }
        }
    )


@pytest.fixture(scope="module")
def extract():
    return read_record(EXTRACT)


@pytest.fixture(scope="module")
def examples(extract):
    return generate_examples([extract], 1500, seed=0)


def of_kind(examples, kind):
    chosen = [example for example in examples if example.id.startswith(f"{kind}/")]
    assert chosen
    return [(example.query.statement.lower(), example.label == ENTAILMENT) for example in chosen]


def read_count(statement):
    """The event, cohort and count in a plain statement, read without the generator's help."""
    text = re.sub(r"(cohort|group) 1|first cohort", "@a", statement.lower())
    text = re.sub(r"(cohort|group) 2|second cohort", "@b", text).replace(" 100 ", " ")
    for number, word in NUMBER_WORDS.items():
        text = re.sub(rf"\b{word}\b", str(number), text)
    terms, numbers = [term for term in COUNTS if term in text], re.findall(r"\d+", text)
    plain = len(terms) == len(numbers) == text.count("@") == 1 and not re.search(
        "%|than|over|under|least|most|no ", text
    )
    return (terms[0], int("@b" in text), int(numbers[0])) if plain else None


def test_counts_are_true_exactly_when_the_table_says_so(examples):
    for statement, holds in of_kind(examples, "event-count"):
        term, cohort, count = read_count(statement)
        assert holds == (COUNTS[term][cohort] == count), statement


def test_comparisons_follow_the_table(examples):
    for statement, holds in of_kind(examples, "event-comparison"):
        first, second = next(COUNTS[term] for term in COUNTS if term in statement)
        subject_is_first = re.findall(r"\b(1|2|first|second)\b", statement)[0] in ("1", "first")
        subject_is_first ^= statement.startswith("compared")
        says_more = bool(re.search("more|higher|larger", statement))
        assert holds == ((first > second) == (subject_is_first == says_more)), statement


def test_criteria_keep_their_force_and_those_with_exceptions_are_left_alone(examples):
    checked = 0
    for statement, holds in of_kind(examples, "criterion"):
        assert "asthma" not in statement
        if " with " in statement:
            admits = len(DENIES.findall(statement)) % 2 == 0
            assert holds == (admits == ("measurable" in statement)), statement
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("kind", "fictinib", "mythumab"),
    [
        ("arm-dose", r"\b40 mg", r"\b200 mg"),
        ("arm-route", "orally|mouth", r"intravenous|\biv\b"),
        ("arm-frequency", "twice|two times", "3 weeks|three weeks|21 days"),
    ],
)
def test_regimens_belong_to_their_drug(examples, kind, fictinib, mythumab):
    for statement, holds in of_kind(examples, kind):
        assert holds == bool(re.search(fictinib if "fictinib" in statement else mythumab, statement)), statement


def test_pairs_are_adjacent_and_cite_lines_of_their_section_with_the_heading(examples):
    assert len({example.id for example in examples}) == len(examples) == 1500
    for true, false in zip(examples[::2], examples[1::2], strict=True):
        assert (true.label, false.label) == (ENTAILMENT, CONTRADICTION)
        assert (true.id[-2:], false.id) == ("/0", true.id[:-1] + "1")
        assert true.query.statement != false.query.statement
        assert true.evidence <= set(true.query.line_keys())
        assert {true.query.line(key).is_heading for key in true.evidence} == {True, False}


def test_a_seed_fixes_the_output(extract, examples):
    assert generate_examples([extract], 100, seed=0) == examples[:100]
    assert generate_examples([extract], 100, seed=1) != examples[:100]
    assert generate_relations([extract], 50, seed=0) == generate_relations([extract], 50, seed=0)


def test_whole_records_get_statements_on_what_only_other_trials_mention():
    own = {"NCT99999911": "psoriasis", "NCT99999912": "epilepsy"}
    examples = generate_examples([study(1, "Psoriasis"), study(2, "Epilepsy")], 300, seed=0)
    silent = [example for example in examples if example.label == NOT_ADDRESSED]
    assert 0.12 < len(silent) / len(examples) < 0.17
    assert all(example.query.section is None for example in examples)
    for example in silent:
        assert example.evidence == frozenset()
        assert not re.search(f"gout|{own[example.query.primary.id]}", example.query.statement, re.I)
    for statement, holds in of_kind(examples, "age"):
        if probe := re.search(r"(?<!be )(?:aged|who are) (\d+)", statement):
            assert holds == ((len(DENIES.findall(statement)) % 2 == 0) == (18 <= int(probe[1]) <= 65)), statement


def test_relations_between_counts_follow_from_the_statements(extract):
    pairs = generate_relations([extract], 3000, seed=0)
    shares = Counter(pair.relation for pair in pairs)
    assert [shares[name] / 3000 for name in ("equivalent", "exclusive", "unrelated")] == pytest.approx(
        [0.25, 0.35, 0.4], abs=0.03
    )
    cases = set()
    for pair in pairs:
        first, second = read_count(pair.first.statement), read_count(pair.second)
        if first and second and "secondary" not in pair.first.statement + pair.second:
            assert pair.relation == (
                "unrelated" if first[:2] != second[:2] else "equivalent" if first == second else "exclusive"
            )
            cases.add((pair.relation, sum(COUNTS[term][cohort] == count for term, cohort, count in (first, second))))
    assert {("exclusive", 0), ("exclusive", 1), ("unrelated", 0), ("unrelated", 2), ("equivalent", 0)} <= cases


@pytest.mark.parametrize("generate", [generate_examples, generate_relations])
def test_trials_without_content_are_refused(generate):
    empty = read_record(
        {**EXTRACT, "Intervention": [], "Eligibility": ["See the protocol: it may change."], "Adverse Events": []}
    )
    for trials in ([], [empty]):
        with pytest.raises(InputError, match="Give more trials"):
            generate(trials, 10, seed=0)


@pytest.mark.parametrize("folder", ["nli4ct/CT json", "registry/v2"])
def test_the_statement_alone_does_not_give_the_label_away(shared, folder):
    library = TrialLibrary(shared / folder)
    trials = [library.get(path.stem) for path in sorted((shared / folder).glob("NCT*.json"))[:400]]
    examples = [example for example in generate_examples(trials, 6000, seed=0) if example.label != NOT_ADDRESSED]
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+").fit_transform(
        example.query.statement for example in examples
    )
    labels, groups = [example.label for example in examples], [example.query.primary.id for example in examples]
    accuracy = cross_val_score(LogisticRegression(), words, labels, groups=groups, cv=GroupKFold(5)).mean()
    assert accuracy == pytest.approx(0.5, abs=0.03)
