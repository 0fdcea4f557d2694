"""Reads PubMed's three exports of an abstract: "Abstract (text)", "PubMed" (.nbib) and XML."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from mgnet_ctr.statements.documents.document import Block, Document, tidy
from mgnet_ctr.trials.errors import InputError

_LAST_LINE = re.compile(r"(?m)^PMID: \d+")
_CITATION = re.compile(r"(?:\d+\. )?[^.]{2,100}\. (?:19|20)\d\d\b")
_FIELD = re.compile(r"(?m)^([A-Z]{2,4}) {0,2}- (.*(?:\n {6}.*)*)")
_ABOUT_THE_RECORD = re.compile(
    r"Author information:|Collaborators:|(?:Comment|Erratum|Update|Retraction|Republished) (?:in|on|of|for|from)\b"
    r"|Copyright|©|DOI:|PMC?ID:|Conflict of interest statement:|\[Article in "
)


def read_pubmed_text(text: str) -> Document | None:
    """Reads PubMed's "Abstract (text)" or .nbib export, or returns None if the text is neither."""
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if text.startswith("PMID- "):
        fields = _FIELD.findall(text)
        _check_single(sum(name == "PMID" for name, _ in fields))
        titles, abstract, banks = ([value for name, value in fields if name == each] for each in ("TI", "AB", "SI"))
        return _abstract(" ".join(titles), abstract, " ".join(banks))
    paragraphs = [tidy(each) for each in re.split(r"\n{2,}", text)]
    if len(paragraphs) < 4 or not _LAST_LINE.search(text) or not _CITATION.match(paragraphs[0]):
        return None
    _check_single(len(_LAST_LINE.findall(text)))
    _, title, _authors, *rest = paragraphs
    return _abstract(title, (each for each in rest if not _ABOUT_THE_RECORD.match(each)))


def read_pubmed_xml(root: Element) -> Document:
    articles = root.findall(".//MedlineCitation/Article")
    _check_single(len(articles))
    title = "".join(text for each in articles[0].iterfind("ArticleTitle") for text in each.itertext())
    paragraphs = [
        f"{each.get('Label', '').upper()}: ".lstrip(": ") + "".join(each.itertext())
        for each in articles[0].iterfind("Abstract/AbstractText")
    ]
    return _abstract(title, paragraphs, " ".join(each.text or "" for each in articles[0].iter("AccessionNumber")))


def _check_single(count: int) -> None:
    if count != 1:
        raise InputError(
            f"It holds {count:,} PubMed records, where one is expected. Export the one to audit by itself."
        )


def _abstract(title: str, paragraphs: Iterable[str], data_banks: str = "") -> Document:
    blocks = [Block("paragraph", text) for text in map(tidy, paragraphs) if text]
    if not blocks:
        raise InputError('The PubMed record has no abstract. Export it as "Abstract (text)", or give the paper.')
    registrations = tuple(dict.fromkeys(re.findall(r"NCT\d{8}", data_banks)))
    return Document((Block("heading", "Abstract", 1), *blocks), tidy(title).rstrip("."), registrations)
