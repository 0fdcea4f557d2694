import numpy as np
import pytest

from mgnet_ctr.modeling_mgnet.combination import Calibration


def test_an_accusation_that_misses_the_bar_becomes_not_addressed_and_never_a_confirmation():
    votes = np.array([0.7, 0.25, 0.05])
    scores = Calibration(accusation_bar=2.0).verdicts(votes, np.zeros(2))
    assert scores.argmax() == 2
    assert (scores[1], scores.sum()) == pytest.approx((0.25, 1))


def test_a_doubtful_figure_raises_contradiction():
    calibration, votes = Calibration(link_weights=(2.0, 1.0)), np.array([0.3, 0.6, 0.1])
    assert [calibration.verdicts(votes, np.array([doubt, 0])).argmax() for doubt in (0.0, 0.9)] == [1, 0]


def test_a_high_bar_holds_beside_a_doubtful_figure_too():
    calibration, surely_wrong = Calibration(accusation_bar=4.0), np.array([1.0, 0])
    assert calibration.verdicts(np.array([0.7, 0.1, 0.2]), surely_wrong).argmax() == 2
    assert calibration.verdicts(np.array([0.9, 0.05, 0.05]), surely_wrong).argmax() == 0
    assert calibration.verdicts(np.array([0.9, 0.05, 0.05]), np.zeros(2)).argmax() == 2
