import json

import pytest

from mgnet_ctr import EXAMPLE_TRIAL, InputError, load_pipeline
from mgnet_ctr.pipelines.audit.audit_context import contexts
from mgnet_ctr.pipelines.audit.auditing import audit_document
from mgnet_ctr.statements.documents.document_files import read_text_document
from mgnet_ctr.statements.documents.passages import read_paper

PAPER = EXAMPLE_TRIAL.with_name("fictional_paper.md")


@pytest.fixture(scope="module")
def check():
    return load_pipeline()


def test_the_fictional_papers_errors_are_found_and_located(check):
    steps = []
    audit = json.loads(json.dumps(audit_document(check, PAPER, progress=lambda *step: steps.append(step))))

    def words_at(sentence, place):
        block = audit["document"]["blocks"][sentence["place"]["block"]]
        return (block["text"] if place["cell"] is None else block["cells"][place["cell"]])[
            place["start"] : place["end"]
        ]

    wrong = {
        (each["place"]["table"] or each["place"]["section"], words_at(each, claim["place"]))
        for each in audit["sentences"]
        for claim in each["claims"]
        if claim["label"] == "Contradiction" and each["place"]["section"] != "Methods"
    }
    assert wrong == {("Results > Efficacy", "0.52"), ("Table 1", "24"), ("Table 1", "12%")}
    assert [each["finding"] for each in audit["outcomes"]] == ["demoted", None, "promoted", "unregistered"]
    assert [each["title"] for each in audit["harms"] if each["finding"]] == ["Febrile neutropenia"]
    assert [each["reason"] for each in audit["skipped"]].count("other study") == 2
    assert (audit["trial"]["id"], audit["trial"]["date"]) == ("NCT99999901", "2025-01-15")
    assert (steps[0], steps[-1]) == ((0, len(audit["sentences"])), (len(audit["sentences"]),) * 2)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("paper.pdf", "Give Path"),
        (" \n", "no sentences"),
        ("# References\n1. A fictional study.", "no sentences"),
        (b"Nobody died.", "text or a pathlib.Path"),
        (PAPER.with_name("missing.pdf"), "missing.pdf: No such file"),
        ("Nobody died.\n\n" * 5_001, "limit of 5,000 sentences"),
    ],
    ids=range(6),
)
def test_what_cannot_be_audited(check, document, message):
    with pytest.raises(InputError, match=message):
        audit_document(check, document, EXAMPLE_TRIAL)


def test_a_context_explains_its_sentence_and_does_not_grow_with_the_paper():
    def last_context(count):
        filler = "".join(f"Pain score (PS{number}) was noted.\n\n" for number in range(count))
        text = f"The primary outcome was sleep. We noted bone pain (BP).\n\n{filler}{'It was so. ' * 3}BP fell."
        return list(contexts(read_paper(read_text_document(text))))[-1][1]

    assert last_context(2) == last_context(200)
    assert last_context(2) == f"bone pain (BP). The primary outcome was sleep. {'It was so. ' * 3}BP fell."
