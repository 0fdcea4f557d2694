import re
from pathlib import Path


def test_the_examples_of_calls_and_audits_run(tiny_checkpoint):
    docs = (Path(__file__).parents[2] / "docs" / "pipeline.md").read_text(encoding="utf-8")
    first, premise, patient, audit = re.findall(r"```python\n(.*?)```", docs.partition("## Saving")[0], re.DOTALL)
    names = {}
    exec(first.replace('"ctr-entailment"', f'"ctr-entailment", {str(tiny_checkpoint)!r}'), names)
    assert names["result"]["label"] == "Entailment"
    exec(premise, names)
    assert names["result"]["claims"][0]["text"] == "Nobody died"
    exec(patient, names)
    assert {"Pregnant or breastfeeding", "Minimum age: 18 Years"} < {
        each["text"] for each in names["result"]["criteria"]
    }
    exec(audit, names)
    assert names["audit"]["trial"]["id"] == "NCT99999901" and names["audit"]["sentences"]
