import json
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from datasets import Dataset
from safetensors.torch import load_file, save_file
from transformers import pipeline

import mgnet_ctr
from mgnet_ctr import EXAMPLE_TRIAL, InputError, load_pipeline, load_trial
from mgnet_ctr.pipelines.judging import judge_queries
from mgnet_ctr.statements.query import Query


@pytest.fixture(scope="module")
def check(tiny_checkpoint, fictional_benchmark):
    return pipeline("ctr-entailment", model=tiny_checkpoint, trials=fictional_benchmark / "CT json")


@pytest.fixture(scope="module")
def rows(fictional_benchmark):
    benchmark = list(json.loads((fictional_benchmark / "train.json").read_text()).values())[:8]
    statements = ["The drug was taken by mouth.", "Smokers could take part.", "Blood pressure fell on placebo."]
    return benchmark + [{"statement": text, "primary": str(mgnet_ctr.EXAMPLE_TRIAL)} for text in statements]


def assert_same(results, expected):
    for result, other in zip(results, expected, strict=True):
        assert result["label"] == other["label"]
        assert result["scores"] == pytest.approx(other["scores"], abs=1e-4)
        assert {(e["trial"], e["index"]) for e in result["evidence"]} == {
            (e["trial"], e["index"]) for e in other["evidence"]
        }


def test_results_are_plain_and_consistent(check, rows):
    for result in json.loads(json.dumps(check(rows))):
        assert result.keys() == {
            "label",
            "score",
            "scores",
            "needs_review",
            "rectified",
            "calculation",
            "evidence",
            "claims",
        }
        assert result["scores"][result["label"]] == result["score"] == max(result["scores"].values())
        assert sum(result["scores"].values()) == pytest.approx(1)
        scores = [line["score"] for line in result["evidence"]]
        assert scores == sorted(scores, reverse=True)


def test_evidence_indexes_count_as_nli4ct_does(check, rows, fictional_benchmark):
    trial = json.loads((fictional_benchmark / "CT json" / f"{rows[0]['Primary_id']}.json").read_text())
    evidence = check(rows[0])["evidence"]
    assert evidence
    assert all(trial[line["section"]][line["index"]].strip() == line["text"] for line in evidence)


def test_every_kind_of_collection_gives_the_same_list(check, rows):
    expected = check(rows[:8])
    for inputs in (
        tuple(rows[:8]),
        iter(rows[:8]),
        Dataset.from_list([{"Secondary_id": None} | row for row in rows[:8]]),
    ):
        assert check(inputs) == expected
    assert check([]) == []


def test_results_do_not_depend_on_batch_size_or_order(check, rows):
    expected = check(rows)
    assert_same(check(rows, batch_size=1), expected)
    order = random.Random(0).sample(range(len(rows)), len(rows))
    assert_same(check([rows[n] for n in order], batch_size=5), [expected[n] for n in order])


def test_eight_threads_get_the_answers_of_one_even_beside_errors(check, rows):
    def ask(row):
        with pytest.raises(InputError):
            check(row | {"Statement": "", "statement": ""})
        return check(row)

    with ThreadPoolExecutor(8) as pool:
        assert_same(list(pool.map(ask, rows * 2)), [check(row) for row in rows] * 2)


def test_binary_and_paper_give_two_labels(check, rows):
    for options in ({"binary": True}, {"rectify": "paper"}):
        assert all(result["scores"].keys() == {"Entailment", "Contradiction"} for result in check(rows, **options))


def test_arithmetic_decides_and_shows_its_work(check, rows):
    true, false = check(rows[:2])
    assert (true["label"], false["label"]) == ("Entailment", "Contradiction")
    assert "/50" in false["calculation"]


def test_claims_have_their_places_in_the_statement_as_it_was_typed(check):
    typed = (
        "  RESULTS:  Nausea occurred in\n62 of 200 patients (31·0%) on fictumab  and in 34 of 200 (15%) on placebo. "
    )
    result = check({"statement": typed, "primary": mgnet_ctr.EXAMPLE_TRIAL})
    assert all(typed[claim["start"] : claim["end"]] == claim["text"] for claim in result["claims"])
    assert [claim["text"] for claim in result["claims"]] == ["62", "200", "31·0%", "34", "200", "15%"]
    (wrong,) = (claim for claim in result["claims"] if claim["label"] == "Contradiction")
    assert (wrong["text"], wrong["record"]) == ("34", "Nausea, Placebo: 30/200 (15.0%)")
    assert wrong["judged_by"] == "arithmetic"
    assert wrong["evidence"][0]["text"] == result["evidence"][0]["text"] == "Nausea: 30/200 (15.0%)"


def test_a_statements_label_follows_from_its_claims(check, rows):
    joined = "Nausea occurred in 62 fictumab patients; the drug was taken by mouth. Smokers could take part."
    for result in check([*rows, {"statement": joined, "primary": mgnet_ctr.EXAMPLE_TRIAL}]):
        labels = {claim["label"] for claim in result["claims"]}
        assert result["label"] == next(
            name for name in ("Contradiction", "NotAddressed", "Entailment") if name in labels
        )


def test_a_mere_reference_claims_nothing(check):
    result = check({"statement": "ClinicalTrials.gov number, NCT99999901.", "primary": mgnet_ctr.EXAMPLE_TRIAL})
    assert (result["label"], result["evidence"]) == ("NotAddressed", [])


def test_a_checkpoint_of_format_1_opens_and_answers(check, tiny_checkpoint, rows, tmp_path):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "old")
    config = json.loads((folder / "config.json").read_text())
    calibration = {"scale": 0.5, "offsets": [0, 0.3, -1.3], "calculation_accuracy": 0.96, "review_below": 0.89}
    config |= {"format_version": 1, "calibration": {"record": calibration | {"evidence_threshold": 0.26}}}
    (folder / "config.json").write_text(json.dumps(config))
    old = pipeline("ctr-entailment", model=folder)
    assert old.model.config.calibration_for("write-up").review_below == 0.89
    assert old(rows[-1] | {"context": "A fictional write-up."})["claims"]
    old.save_pretrained(tmp_path / "new")
    assert json.loads((tmp_path / "new" / "config.json").read_text())["format_version"] == 2


def test_an_empty_section_addresses_nothing(check, fictional_benchmark):
    trial = json.loads((fictional_benchmark / "CT json" / "NCT99990000.json").read_text()) | {"Results": []}
    result = check({"statement": "Survival was longer on the drug.", "primary": trial, "section": "results"})
    assert (result["label"], result["evidence"]) == ("NotAddressed", [])


@pytest.mark.parametrize(
    ("change", "options", "named"),
    [
        ({"primary": "no-such-trial.json"}, {}, "no-such-trial.json"),
        ({"section": "Methods"}, {}, "Methods"),
        ({"context": ["A list."]}, {}, "context must be text"),
        ({"context": "a" * 1_000_001}, {}, "limit is 1,000,000"),
        ({"statement": "  "}, {}, "statement is empty"),
        ({}, {"rectify": "always"}, "always"),
        ({}, {"batch_size": 0}, "batch_size"),
        ({}, {"rectfy": "none"}, "rectfy"),
    ],
)
def test_bad_input_is_named(check, change, options, named):
    with pytest.raises(InputError, match=named):
        check({"statement": "Nobody died.", "primary": "NCT99990000"} | change, **options)


def drop_a_head(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({k: v.clone() for k, v in weights.items() if "evidence_head" not in k}, folder / "model.safetensors")


def with_config(**changes):
    def damage(folder):
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | changes))

    return damage


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (drop_a_head, "evidence_head"),
        (with_config(format_version=99), "format version 99"),
        (with_config(backbones={}), "lacks a member's backbone"),
        (with_config(backbones={"../../out": {"name": "x", "revision": None}}), "backbones"),
        (with_config(calibration={"record": {"scale": "high"}}), "calibration.record.scale"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "model.safetensors"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json"),
        (lambda folder: (folder / "backbones/0/model.safetensors").write_bytes(b"cut short"), "backbones/0"),
        (lambda folder: (folder / "backbones/0/tokenizer.json").unlink(), "tokenizer.json"),
    ],
)
def test_a_damaged_checkpoint_is_named(tiny_checkpoint, tmp_path, damage, named):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "copy", ignore=shutil.ignore_patterns("members", "cache"))
    damage(folder)
    with pytest.raises(InputError, match=named):
        mgnet_ctr.load_pipeline(folder)
    with pytest.raises((OSError, ValueError), match=named):
        pipeline("ctr-entailment", model=folder)


def test_backbones_that_do_not_fit_take_turns_with_the_same_answers(check, tiny_checkpoint, rows, fictional_benchmark):
    model = mgnet_ctr.EnsembleModel.from_pretrained(tiny_checkpoint)
    model.memory_limit = 1
    in_turns = pipeline("ctr-entailment", model=model, trials=fictional_benchmark / "CT json")
    assert_same(in_turns(rows), check(rows))
    assert not model.members


def test_a_section_far_longer_than_the_benchmarks_is_searched_and_not_read_whole(check):
    lines = [f"  No fictional treatment {number} within a year" for number in range(3000)] + [
        "a." * 40_000 + "treatment"
    ]
    query = Query(
        "Treatment 2718 rules a patient out.", mgnet_ctr.load_trial({"Eligibility": lines}), None, "Eligibility"
    )
    (judgement,) = judge_queries(check.model, [query])
    lines = judgement.clauses[0].case.lines
    assert 2718 in [key.position for key in lines] and len(lines) < 35


def test_a_copy_of_a_loaded_model_gives_the_same_answers(check, rows, fictional_benchmark):
    copied = pickle.loads(pickle.dumps(check.model))
    assert_same(pipeline("ctr-entailment", model=copied, trials=fictional_benchmark / "CT json")(rows), check(rows))


def test_each_kind_of_statement_loads_and_asks_only_its_own_verdict_member(tiny_checkpoint):
    check = load_pipeline(tiny_checkpoint, rectify="none")
    extract = EXAMPLE_TRIAL.with_name("fictional_extract.json")
    check({"statement": "The drug was given by mouth.", "primary": EXAMPLE_TRIAL})
    assert "verdict-nli4ct" not in check.model.members
    queries = [
        Query("Smokers were excluded.", load_trial(each), section="Eligibility") for each in (EXAMPLE_TRIAL, extract)
    ]
    asked = [each.clauses[0].predictions.keys() - {"evidence-bilstm"} for each in judge_queries(check.model, queries)]
    assert asked == [{"verdict"}, {"verdict-nli4ct"}]
