"""Reads an article in JATS, the XML of PubMed Central and most publishers, by turning it into HTML."""

import re
from dataclasses import replace
from html import escape
from xml.etree.ElementTree import Element

from mgnet_ctr.statements.documents.document import Document, tidy
from mgnet_ctr.statements.documents.formats.html_reader import read_html
from mgnet_ctr.trials.errors import InputError

TAGS = {
    **{name: name for name in ("p", "table", "thead", "tbody", "tr", "td", "th", "sup")},
    **dict.fromkeys(("sec", "app", "boxed-text", "def-item"), "div"),
    **dict.fromkeys(("table-wrap-foot", "fn", "funding-statement"), "aside"),
    "list": "ul",
    "list-item": "li",
    "break": "br",
}
UNREAD = frozenset({"ref-list", "object-id", "label", "tex-math", "alt-text", "supplementary-material", "permissions"})
FLOATS = frozenset({"table-wrap", "fig"})


def read_jats(root: Element) -> Document:
    articles = [root] if root.tag == "article" else root.findall(".//article")
    if len(articles) != 1:
        raise InputError(f"It holds {len(articles)} articles, where one is expected. Save the one to audit by itself.")
    article = articles[0]
    html = [f"<h1>Abstract</h1>{_inner(each, 1)}" for each in article.iterfind("front/article-meta/abstract")]
    body = article.find("body")
    if body is not None:
        # Many journals give the introduction no heading.
        first = body[0] if len(body) else body
        is_untitled = body.find("sec/title") is not None and not first.findtext("title", "").strip()
        html += ["<h1>Introduction</h1>" * is_untitled, _inner(body, 0)]
    html += [_html(each, 0) for each in article.iterfind("back//table-wrap")]
    html += [_inner(each, 0) for each in article.iterfind("floats-group")]
    notes = [*article.iterfind("back//fn"), *article.iterfind("back/ack"), *article.iterfind("front//author-notes")]
    html += [f"<aside>{escape(''.join(each.itertext()))}</aside>" for each in notes]
    title = article.find("front/article-meta/title-group/article-title")
    named = " ".join(
        " ".join([*each.attrib.values(), *each.itertext()])
        for each in article.iterfind("front/article-meta/related-object")
    )
    return replace(
        read_html("".join(html)),
        title="" if title is None else tidy("".join(title.itertext())),
        registrations=tuple(dict.fromkeys(re.findall(r"NCT\d{8}", named))),
    )


def _inner(element: Element, level: int) -> str:
    """Converts an element's contents to HTML. A table or figure inside a paragraph moves to the paragraph's end."""
    floats = [child for child in element if child.tag in FLOATS and element.tag == "p"]
    children = (("" if child in floats else _html(child, level)) + escape(child.tail or "") for child in element)
    return escape(element.text or "") + "".join(children) + "".join(_html(child, level) for child in floats)


def _html(element: Element, level: int) -> str:
    if element.tag in UNREAD:
        return ""
    if element.tag in FLOATS:
        words = [*element.findall("label"), *element.findall("caption/*")]
        caption = " ".join(_inner(each, level) for each in words)
        rest = "".join(_html(child, level) for child in element if child.tag != "caption")
        return f"<figure><figcaption>{caption}</figcaption>{rest}</figure>"
    inner = _inner(element, level + (element.tag in ("sec", "boxed-text")))
    if element.tag == "title":
        return f"<h{min(max(level, 1), 6)}>{inner}</h{min(max(level, 1), 6)}>"
    if element.tag == "xref" and (
        element.get("ref-type") in ("table-fn", "fn")
        or (element.get("ref-type") in ("bibr", "ref") and re.fullmatch(r"[\d,– -]+", inner))
    ):
        return f"<sup>{inner}</sup>"
    if element.tag not in TAGS:
        return inner
    spans = "".join(
        f' {name}="{escape(element.get(name, ""))}"' for name in ("colspan", "rowspan") if element.get(name)
    )
    return f"<{TAGS[element.tag]}{spans}>{inner}</{TAGS[element.tag]}>"
