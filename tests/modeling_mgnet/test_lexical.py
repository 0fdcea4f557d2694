import pytest

from mgnet_ctr.modeling_mgnet.members.modeling_lexical import Bm25Config, Bm25Model


def test_bm25_gives_the_scores_of_rank_bm25():
    """The expected values are those of BM25Okapi in rank-bm25 0.2.2. "in" and "cohort" take the floor on IDF."""
    lines = ["Nausea in cohort 1", "Rash in cohort 1", "Nausea and more Nausea in cohort 2", "", "Total"]
    model = Bm25Model(Bm25Config())
    expected = [0.57675714, 0.27431018, 1.97877586, 0, 0]
    assert model.scores("Nausea in cohort 2 2 unknown", lines) == pytest.approx(expected)
    assert model.scores("Nausea", ["", " "]).tolist() == [0, 0]
