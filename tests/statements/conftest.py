import json

import pytest

from mgnet_ctr.trials.library import TrialLibrary

FICTIONAL_EXTRACT = {
    "Clinical Trial ID": "NCT99999901",
    "Eligibility": ["Inclusion Criteria:", "  Adults with fictional fever", "Exclusion Criteria:", "  Pregnancy"],
    "Intervention": ["INTERVENTION 1: ", "  Fictimab 10 mg daily"],
    "Results": [],
    "Adverse Events": ["Adverse Events 1:", "  Total: 3/40 (7.50%)", "  Nausea 2/40 (5.00%)"],
}


@pytest.fixture
def trial_file(tmp_path):
    path = tmp_path / "CT json" / "NCT99999901.json"
    path.parent.mkdir()
    path.write_text(json.dumps(FICTIONAL_EXTRACT))
    return path


@pytest.fixture
def library(trial_file):
    return TrialLibrary(trial_file.parent)
