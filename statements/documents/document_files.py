"""Reads a document from a file or from text, whatever its format."""

import re
from collections import Counter
from html import escape, unescape
from pathlib import Path

from mgnet_ctr.statements.documents.document import Document
from mgnet_ctr.statements.documents.formats.docx_reader import read_docx
from mgnet_ctr.statements.documents.formats.html_reader import read_web_page
from mgnet_ctr.statements.documents.formats.jats_reader import read_jats
from mgnet_ctr.statements.documents.formats.markdown_reader import markdown_blocks
from mgnet_ctr.statements.documents.formats.pdf_reader import read_pdf
from mgnet_ctr.statements.documents.formats.pubmed_reader import read_pubmed_text, read_pubmed_xml
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.readers.legacy_xml.xml_values import parse_xml
from mgnet_ctr.trials.record_limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, check_limit
from mgnet_ctr.trials.text_decoding import decoded

MAX_CHARACTERS = 1_000_000
"""The limit on a document's text, without markup. A long paper has 60,000 characters."""
ENDINGS = (".pdf", ".docx", ".xml", ".nxml", ".html", ".htm", ".xhtml", ".md", ".markdown", ".txt", ".nbib")
FORMATS = "PDF, DOCX, JATS XML, HTML, Markdown, plain text or a PubMed export"

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ROOT = re.compile(r"\s*+(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\])?\s*)>\s*+)*+<([\w:-]+)[\s>/]", re.DOTALL)
_HTML_ROOTS = ("html", "head", "body", "title", "meta", "main", "article", "section", "div", "p", "h1", "h2", "table")


def read_document(path: Path) -> Document:
    """Reads a paper from a file. Its first bytes help to tell the format, since the file's extension may be wrong."""
    check_limit(path.stat().st_size, MAX_FILE_BYTES, "It", "bytes")
    if not path.is_file():
        raise InputError(f"It is not a file. Give one paper as {FORMATS}.")
    content, ending = path.read_bytes(), path.suffix.lower()
    if not content.strip():
        raise InputError("It is empty.")
    if content.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError("It is encrypted. Open it with its password, and save a copy without one.")
        raise InputError("It is in Word's old .doc format. Save it as .docx or PDF.")
    if content.lstrip().startswith(b"%PDF-") or ending == ".pdf":
        return _within_limit(read_pdf(content))
    if content.startswith(b"PK\x03\x04") or ending == ".docx":
        return _within_limit(read_docx(content))
    check_limit(len(content), MAX_DOCUMENT_BYTES, "It", "bytes for XML, HTML and text")
    text = decoded(content)
    if "\0" in text or text.startswith("{\\rtf") or ending in (".json", ".csv", ".tsv", ".tex", ".ris"):
        raise InputError(f"It is not in a format that papers are read from. Save it as {FORMATS}.")
    return read_text_document(text, ending)


def read_text_document(text: str, ending: str = "") -> Document:
    text = text.lstrip("\ufeff")
    root = found[1] if (found := _ROOT.match(text[:10_000])) else ""
    is_jats = root in ("article", "pmc-articleset", "OAI-PMH") and bool(re.search(r"<(?:front|sec)[\s/>]", text))
    if is_jats or root.startswith("PubmedArticle"):
        # Their DTDs, which are never fetched, define HTML's named characters.
        tree = parse_xml(re.sub(r"&[A-Za-z]\w{1,30};", lambda named: escape(unescape(named[0])), text))
        return _within_limit(read_jats(tree) if is_jats else read_pubmed_xml(tree))
    if ending in (".html", ".htm", ".xhtml") or (root.lower() in _HTML_ROOTS and ending not in (".md", ".markdown")):
        return _within_limit(read_web_page(text))
    if ending in (".xml", ".nxml"):
        raise InputError(f"Its root is <{parse_xml(text).tag[:40]}>, where a paper in JATS has <article>.")
    check_limit(len(text), MAX_CHARACTERS, "It", "characters")
    return read_pubmed_text(text) or Document(tuple(markdown_blocks(_without_running_heads(text))))


def _without_running_heads(text: str) -> str:
    """Removes repeated page headers and footers from text saved from a PDF, where form feeds separate the pages."""
    pages = [page.strip().splitlines() for page in text.split("\f")]
    if len(pages) < 2:
        return text
    edges = [{re.sub(r"[\d\s]", "", line) for line in (*lines[:2], *lines[-2:]) if line.strip()} for lines in pages]
    repeated = {words for words, count in Counter(words for page in edges for words in page).items() if count > 1}
    kept = (
        "\n".join(
            line
            for number, line in enumerate(lines)
            if 2 <= number < len(lines) - 2 or re.sub(r"[\d\s]", "", line) not in repeated or not line.strip()
        )
        for lines in pages
    )
    return "\n".join(page.strip() for page in kept)


def _within_limit(document: Document) -> Document:
    check_limit(sum(len(block.text) for block in document.blocks), MAX_CHARACTERS, "It", "characters")
    return document
