import random

import pytest
from sklearn import metrics

from mgnet_ctr.evaluate_metrics import measures
from mgnet_ctr.evaluate_metrics.loader import load_metric
from mgnet_ctr.trials.errors import InputError

E, C, N = "Entailment", "Contradiction", "NotAddressed"


@pytest.fixture
def load(tmp_path):
    return lambda name: load_metric(name, cache_dir=str(tmp_path))


@pytest.mark.parametrize("seed", range(3))
def test_verdict_measures_agree_with_scikit_learn(seed):
    chance = random.Random(seed)
    said, gold = (chance.choices([E, C, N], k=60) for _ in range(2))
    binary = [[label == E for label in labels] for labels in (gold, said)]
    assert measures.entailment_scores(said, gold) == pytest.approx(
        {
            "statements": 60,
            "f1": metrics.f1_score(*binary),
            "precision": metrics.precision_score(*binary),
            "recall": metrics.recall_score(*binary),
            "accuracy": metrics.accuracy_score(*binary),
            "three_way_accuracy": metrics.accuracy_score(gold, said),
        }
    )
    contrast = measures.contrast_scores(said, gold, ["Preserving"] * 60, said, gold)
    assert contrast["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(*binary))
    assert contrast["faithfulness"] is None


def test_entailment_module_takes_batches_and_sections(load):
    metric = load("entailment")
    metric.add_batch(predictions=[E, E], references=[E, C])
    metric.add(prediction=E, reference=E)
    scores = metric.compute(sections=["Results", "Eligibility", None])
    assert scores["f1"] == pytest.approx(0.8)
    assert {name: own["accuracy"] for name, own in scores["by_section"].items()} == {"Results": 1, "Eligibility": 0}


def test_evidence_is_micro_averaged_keeps_trials_apart_and_counts_a_repeat_once(load):
    scores = load("evidence").compute(
        predictions=[{"primary": [0, 1], "secondary": [2]}, {"primary": [], "secondary": []}],
        references=[{"primary": [0, 0, 2], "secondary": []}, {"primary": [4, 5], "secondary": []}],
    )
    assert scores == pytest.approx({"statements": 2, "precision": 1 / 3, "recall": 1 / 4, "f1": 2 / 7})


def test_faithfulness_looks_at_the_gold_source_and_consistency_at_the_predicted_one(load):
    scores = load("contrast").compute(
        kinds=["Altering", "Altering", "Preserving", "Preserving", "Preserving"],
        predictions=[C, C, C, N, E],
        references=[C, C, E, E, E],
        source_predictions=[C] * 5,
        source_references=[E] * 5,
    )
    assert scores == pytest.approx(
        {"statements": 5, "faithfulness": 1, "consistency": 2 / 3, "balanced_accuracy": 2 / 3}
    )


def test_calibration_keeps_its_fractions(load):
    scores = load("calibration").compute(
        predictions=[E, E, C, C], references=[E, C, C, C], confidences=[0.9, 1.0, 0.62, 0.68]
    )
    assert scores["ece"] == pytest.approx(0.5 * abs(0.95 - 0.5) + 0.5 * abs(0.65 - 1))


def test_probabilities_are_not_taken_for_labels_or_lines(load):
    with pytest.raises(ValueError, match="expected format"):
        load("entailment").compute(predictions=[0.9], references=[E])
    lines = [{"primary": [0.9, 0.2], "secondary": []}]
    with pytest.raises(ValueError, match="not as scores"):
        load("evidence").compute(predictions=lines, references=lines)


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="'entails'"):
        measures.entailment_scores(["entails"], [E])
    with pytest.raises(InputError, match="not 87"):
        measures.calibration_scores([E], [E], [87])
    with pytest.raises(InputError, match="Unknown metric 'bleu'"):
        load_metric("bleu")
