from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from mgnet_ctr import InputError, load_trial
from mgnet_ctr.statements.documents.document_files import read_document, read_text_document
from mgnet_ctr.statements.documents.passages import read_paper
from mgnet_ctr.statements.documents.reported_trial import reported_trial

FORMATS = ["html", "nxml", "docx", "pdf", "txt"]
RESULTS = [
    "Nausea was commoner with fictumab than with placebo (31% vs 15%).",
    "Nobody died.",
    "Nausea: 62 (31%) for Fictumab, 30 (15%) for Placebo.",
    "Rash: 8 (4%) for Fictumab, 2 (1%) for Placebo.",
]


def results_of(paper):
    return [each.statement for each in paper.passages if not each.unchecked and each.part.name == "RESULTS"]


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_gives_the_same_claims(writers, file_of, ending):
    document = read_document(file_of(f"paper.{ending}", writers[ending]()))
    paper = read_paper(document)
    assert results_of(paper) == RESULTS
    assert reported_trial(document) == "NCT99999901"
    assert [each.is_own for each in paper.passages if "40%" in each.statement] == [False]
    assert not any(word in each.block.text for each in paper.blocks for word in ("Invented", "12%", "99%"))


@pytest.mark.parametrize("ending", FORMATS)
def test_the_content_counts_and_not_the_name(writers, file_of, ending):
    assert results_of(read_paper(read_document(file_of("download", writers[ending]())))) == RESULTS


@pytest.mark.parametrize("numbers_lines", [False, True])
def test_a_pdfs_sentences_keep_their_pages(writers, file_of, numbers_lines):
    paper = read_paper(read_document(file_of("paper.pdf", writers["pdf"](numbers_lines))))
    pages = {each.statement: paper.blocks[each.block].block.page_at(each.start) for each in paper.passages}
    assert [pages[statement] for statement in RESULTS] == [1, 2, 2, 2]
    assert paper.title == "Fictumab in migraine: a fictional trial"


@pytest.mark.parametrize("ending", ["html", "nxml", "docx", "pdf"])
def test_a_paper_stands_as_the_trial(writers, file_of, ending):
    lines = {line.text: line.section for line in load_trial(file_of(f"paper.{ending}", writers[ending]())).lines()}
    assert [lines[statement] for statement in RESULTS] == ["Results", "Results", "Adverse Events", "Adverse Events"]
    assert not any("imaginib" in text for text in lines)


def test_heads_that_span_columns_are_given_to_each():
    page = (
        '<table><thead><tr><th rowspan="2">Measure<th colspan="2">Drug<tr><th>Week 4<th>Week 8</thead>'
        '<tr><td colspan="3">Pain<tr><td>At rest<sup>a</sup><td>4.1<td>3.2</table>'
    )
    assert results_of(read_paper(read_text_document(page))) == [
        "Pain, At rest: 4.1 for Drug Week 4, 3.2 for Drug Week 8."
    ]


PUBMED = {
    "text": "1. J Fict. 2020 Jan 1;1(1):1-9.\n\nA fictional \ntrial.\n\nInvented A(1)."
    "\n\nAuthor information:\n(1)Nowhere."
    "\n\nBACKGROUND: Pain is common.\nRESULTS: Pain fell by 12% in \n200 adults (NCT99999901).\n\nPMID: 1 [Indexed]\n",
    "nbib": "PMID- 1\nTI  - A fictional trial.\nAB  - BACKGROUND: Pain is common. RESULTS: Pain fell by 12% in\n"
    "      200 adults (NCT99999901).\nFAU - Invented, Ann\nSI  - ClinicalTrials.gov/NCT99999901\n",
    "xml": "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><ArticleTitle>A fictional trial.</ArticleTitle>"
    '<Abstract><AbstractText Label="BACKGROUND">Pain is common.</AbstractText><AbstractText Label="RESULTS">Pain fell '
    "by <i>12%</i> in 200 adults (NCT99999901).</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
    "</PubmedArticleSet>",
}


@pytest.mark.parametrize("export", PUBMED)
def test_pubmeds_exports(export):
    paper = read_paper(document := read_text_document(PUBMED[export]))
    assert [(each.statement, each.unchecked) for each in paper.passages] == [
        ("Pain is common.", "background"),
        ("Pain fell by 12% in 200 adults (NCT99999901).", None),
    ]
    assert (paper.title, paper.is_abstract, reported_trial(document)) == ("A fictional trial", True, "NCT99999901")


def pages_without_text(count):
    canvas = Canvas(saved := BytesIO())
    for _ in range(count):
        canvas.rect(50, 50, 400, 600, fill=True)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def zipped(name, content):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return saved.getvalue()


OLE = b"\xd0\xcf\x11\xe0"
REFUSALS = {
    "empty.pdf": (lambda _: b" ", "empty"),
    "scan.pdf": (lambda _: pages_without_text(2), "probably a scan"),
    "long.pdf": (lambda _: pages_without_text(301), "limit of 300 pages"),
    "locked.pdf": (lambda write: write["pdf"](encrypt="secret"), "encrypted"),
    "cut.pdf": (lambda write: write["pdf"]()[:200], "damaged"),
    "cut.docx": (lambda write: write["docx"]()[:2000], "damaged"),
    "sheet.docx": (lambda _: zipped("xl/workbook.xml", "<a/>"), "not a Word document"),
    "huge.docx": (lambda _: zipped("word/document.xml", " " * 20_000_001), "limit of 20,000,000 bytes"),
    "locked.docx": (lambda _: OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "old.doc": (lambda _: OLE, "old .doc format"),
    "photo.png": (lambda _: b"\x89PNG\0\0", "not in a format"),
    "cut.nxml": (lambda write: write["nxml"]()[:400], "not valid XML"),
    "record.xml": (lambda _: "<clinical_study/>", "<clinical_study>"),
    "entities.xml": (lambda _: '<!DOCTYPE article [<!ENTITY a "b">]><article><front/></article>', "XML entities"),
    "deep.html": (lambda _: "<div>" * 151, "limit of 150 levels"),
    "wide.html": (lambda _: "<table>" + '<tr><td colspan="500">1' * 201, "limit of 100,000 cells"),
    "long.txt": (lambda _: "word " * 200_001, "limit of 1,000,000 characters"),
    "two.nbib": (lambda _: PUBMED["nbib"] * 2, "2 PubMed records"),
    "bare.nbib": (lambda _: "PMID- 1\nTI  - A title.", "no abstract"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(writers, file_of, name):
    content, message = REFUSALS[name]
    with pytest.raises(InputError, match=message):
        read_document(file_of(name, content(writers)))


PIECES = [
    "\n",
    "\n\n",
    "\f",
    "\t",
    "|",
    "- ",
    "# ",
    "Results",
    "RESULTS: ",
    "Table 1. ",
    "12 (4)",
    "It fell. ",
    "-",
    ":",
]
PIECES += [
    "<table><tr>",
    "<td>",
    "<tr>",
    "<p>",
    "<sup>",
    "<h2>",
    "<li>",
    "\n|a|b|\n|-|-|\n",
    "(n = 0)",
    "¹",
    "Abstract",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["", ".html"]))
def test_every_passage_points_at_its_own_words(pieces, ending):
    with suppress(InputError):
        paper = read_paper(read_text_document("".join(pieces), ending))
        for passage in paper.passages:
            block = paper.blocks[passage.block].block
            if block.cells:
                pairs = zip(passage.statement, passage.sources, strict=True)
                assert all(block.cells[source[0]][source[1]] == own for own, source in pairs if source)
            else:
                assert passage.statement.endswith(block.text[passage.start : passage.end])


def test_published_papers_give_their_results_and_no_references(shared):
    for path in sorted((shared / "documents").glob("NCT*")):
        paper = read_paper(read_document(path), path.name[:11])
        assert len(results_of(paper)) >= 5, path.name
        assert not any(" et al." in each.statement for each in paper.passages if not each.unchecked), path.name
