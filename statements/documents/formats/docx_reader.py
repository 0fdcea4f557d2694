"""Reads a Word document, with its tracked changes accepted."""

from io import BytesIO
from zipfile import ZipFile

from mgnet_ctr.statements.documents.document import Document
from mgnet_ctr.statements.documents.formats.html_reader import read_html
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require
from mgnet_ctr.trials.record_limits import MAX_DOCUMENT_BYTES, check_limit

STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Caption'] => figcaption:fresh
p[style-name='Bibliography'] => footer:fresh
p[style-name='EndNote Bibliography'] => footer:fresh
p[style-name^='toc'] => nav:fresh
p[style-name='footnote text'] => aside:fresh
p[style-name='endnote text'] => aside:fresh
strike => del
"""
"""mammoth's map from Word styles to HTML tags. The HTML reader skips footer, nav and del, and reads aside as a note."""


def read_docx(content: bytes) -> Document:
    mammoth = require("mammoth", "documents")
    try:
        parts = ZipFile(BytesIO(content)).infolist()
        size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        check_limit(size, MAX_DOCUMENT_BYTES, "Unpacked, its text", "bytes")
        html = mammoth.convert_to_html(
            BytesIO(content), style_map=STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except InputError:
        raise
    except Exception:  # mammoth lets through whatever zipfile, zlib and the XML parser raise.
        raise InputError("It is damaged, or is not a Word document. Save it again as .docx or PDF.") from None
    return read_html(html)
