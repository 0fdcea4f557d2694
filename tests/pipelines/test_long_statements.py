import pytest

from mgnet_ctr import EXAMPLE_TRIAL, load_pipeline
from mgnet_ctr.statements.fields import MAX_STATEMENT_CHARACTERS


@pytest.mark.parametrize(
    "trial",
    [{"primary": EXAMPLE_TRIAL}, {"primary": "NCT99990000", "section": "Eligibility"}],
    ids=["record", "extract"],
)
def test_a_statement_at_the_limit_is_answered_though_no_window_holds_it(tiny_checkpoint, fictional_benchmark, trial):
    statement = ("she has fictional breast cancer without fever " * 300)[:MAX_STATEMENT_CHARACTERS]
    result = load_pipeline(tiny_checkpoint, trials=fictional_benchmark / "CT json")({"statement": statement} | trial)
    assert sum(result["scores"].values()) == pytest.approx(1)
