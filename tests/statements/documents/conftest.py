"""One short fictional paper, written in each format by the libraries that people's programs use."""

from io import BytesIO

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

TITLE = "Fictumab in migraine: a fictional trial"
TABLE = [
    ["Event", "Fictumab (n = 200)", "Placebo (n = 200)"],
    ["Nausea", "62 (31)", "30 (15)"],
    ["Rash", "8 (4)", "2 (1)"],
]
REFERENCE = "Invented A. A fictional study of 12% (NCT99999902). J Fict 2020;1:1."


def html():
    rows = "".join(f"<tr><td>{'<td>'.join(row)}" for row in TABLE)
    return (
        f"<!DOCTYPE html><title>Journal</title><nav>Home 12%</nav><script>var a = 1</script><h1>{TITLE}</h1>"
        "<p>Ann Invented, Bo Madeup, Cy Notreal, Fictional University<h2>Introduction</h2>"
        "<p>Pain fell by 40% on imaginib.<sup>1</sup><h2>Methods</h2><p>The trial is registered as NCT99999901."
        "<h2>Results</h2><p>Nausea was commoner with fictumab than with placebo (31% vs 15%). Nobody died."
        f"<table><caption>Table 1. Adverse events</caption>{rows}</table><h2>References</h2><ol><li>{REFERENCE}</ol>"
    ).encode()


def jats():
    head, *rows = (f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in TABLE)
    return (
        '<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS.dtd"><article><front><article-meta>'
        f"<title-group><article-title>{TITLE}</article-title></title-group></article-meta></front><body>"
        '<p>Pain fell by 40% on imaginib.<xref ref-type="bibr">1</xref></p>'
        "<sec><title>Methods</title><p>The trial is registered as NCT99999901.</p></sec><sec><title>Results</title>"
        "<p>Nausea was commoner with fictumab<table-wrap><label>Table 1</label><caption><p>Adverse events</p></caption>"
        f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table></table-wrap> than with placebo "
        f"(31%&nbsp;vs 15%). Nobody died.</p></sec></body>"
        f"<back><ref-list><ref>{REFERENCE}</ref></ref-list></back></article>"
    ).encode()


def word():
    document = docx.Document()
    document.add_heading(TITLE, 0)
    document.add_paragraph("Ann Invented, Bo Madeup, Cy Notreal, Fictional University")
    document.add_heading("Introduction")
    document.add_paragraph("Pain fell by 40% on imaginib.").add_run("1").font.superscript = True
    document.add_paragraph().add_run("Methods").bold = True
    document.add_paragraph("The trial is registered as NCT99999901.")
    document.add_heading("Results")
    paragraph = document.add_paragraph("Nausea was commoner with fictumab than with placebo (")
    for change in (
        "<w:del {}><w:r><w:delText>99%</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>31%</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(docx.oxml.parse_xml(change.format(docx.oxml.ns.nsdecls("w"))))
    paragraph.add_run(" vs 15%). Nobody died.")
    document.add_paragraph("Table 1. Adverse events")
    for row, texts in zip(document.add_table(3, 3).rows, TABLE, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_heading("References")
    document.add_paragraph(REFERENCE)
    document.save(saved := BytesIO())
    return saved.getvalue()


def pdf(numbers_lines=False, **options):
    """Two columns on two pages. One sentence runs over a hyphen, a column, a page and a running head."""
    canvas = Canvas(saved := BytesIO(), **options)
    drawn = iter(range(1, 100))

    def column(left, top, *lines):
        for number, line in enumerate(lines):
            if numbers_lines:
                canvas.setFont("Times-Roman", 10)
                canvas.drawRightString(30, top - 13 * number, str(next(drawn)))
            is_heading = line in ("Introduction", "Methods", "Results", "References")
            canvas.setFont(*(("Helvetica-Bold", 12) if is_heading else ("Times-Roman", 10)))
            canvas.drawString(left, top - 13 * number, line)

    def running_head():
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(50, 810, f"Journal of Invented Results, page {canvas.getPageNumber()} of the fictional issue")

    running_head()
    canvas.setFont("Helvetica-Bold", 18)
    canvas.drawString(50, 770, TITLE)
    column(50, 740, "Ann Invented, Bo Madeup, Cy Notreal, Fictional University")
    column(
        50, 700, "Introduction", "Pain fell by 40% on imaginib.", "Methods", "The trial is registered as NCT99999901."
    )
    column(50, 640, "Results", "Nausea was commoner with fic-")
    column(320, 700, "tumab than with placebo (31%")
    canvas.showPage()
    running_head()
    column(50, 770, "vs 15%). Nobody died.")
    column(50, 740, "Table 1. Adverse events")
    for place, left in enumerate((50, 200, 330)):
        for number, row in enumerate(TABLE):
            canvas.drawString(left, 720 - 14 * number, row[place])
    column(50, 640, "References", REFERENCE)
    canvas.save()
    return saved.getvalue()


def plain_text():
    table = "\n".join("\t".join(row) for row in TABLE)
    head = "Journal of Invented Results, page"
    return (
        (
            f"{head} 1\n\n{TITLE}\n\nAnn Invented, Bo Madeup, Cy Notreal, Fictional University\n\nINTRODUCTION\n"
            "Pain fell by 40% on imaginib [1].\n\n2. Methods\nThe trial is registered as NCT99999901.\n\nRESULTS\n"
            f"Nausea was commoner with fic-\ntumab than with placebo (31% vs\n\f{head} 2\n15%). Nobody died.\n\n"
            f"Table 1. Adverse events\n{table}\n\nReferences\n1. {REFERENCE}\n"
        )
        .replace("\n", "\r\n")
        .encode("utf-16")
    )


@pytest.fixture(scope="session")
def writers():
    return {"html": html, "nxml": jats, "docx": word, "pdf": pdf, "txt": plain_text}


@pytest.fixture
def file_of(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save
