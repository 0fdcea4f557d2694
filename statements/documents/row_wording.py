"""Rewrites a table row as a sentence, and keeps track of which cell each character came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

Source = tuple[int, int] | None
"""A character's origin as (cell index, offset in the cell), or None if the rewriting added it."""

_SIZE = re.compile(r"[(\[]?\b[Nn] ?= ?(\d[\d, ]*)\b[)\]]?")
_FOOTNOTE_MARKS = "*†‡§¶‖#£, "
_FORM = re.compile(
    r" (?:occurring |reported )?in (?:[≥>]|at least) ?\d+ ?%.*|"  # Which events the table lists.
    r"[,;—–-]? ?[(\[]?\b(?i:n|no\.?|number)(?: of (?:patients|participants))?"
    r"(?:/(?i:n|total no\.))?,? ?[(\[]%[)\]][)\]]?"
    r"|[*†‡§¶‖#]+(?!\w)"
)
_LEVEL = re.compile(r",? ?[(\[]?(\d\d(?:\.\d+)? ?% (?:CI|confidence interval))[)\]]?", re.IGNORECASE)
_STATISTIC = re.compile(r"(?i:\bp\b|ratio|difference|effect|estimate|relative risk)|\b(?:[HOR]R|CI)\b")
_WHOLE_TRIAL = re.compile(r"(?i)(?:total|overall|all)(?: patients| participants| subjects| population)?")
_COUNT_AND_SHARE = re.compile(r"(\d[\d,]*)(?:/(\d[\d,]*))? ?\((\d+(?:[.·]\d+)?)(?=\)\W*$)")
_SHARES_ONLY = re.compile(r"(?:, ?%|\(%\))\W*$")
_ONLY_A_FORM = re.compile(r"(?i)(?:\W|\b(?:mean|median|sd|sem?|iqr|range|value|or)\b)*+")
_AVERAGE = re.compile(r"(?i)\b(?:mean|median|sd|sem?|iqr)\b")


class WordedRow(NamedTuple):
    statement: str
    sources: tuple[Source, ...]


def has_figures(cells: tuple[str, ...]) -> bool:
    return any(re.search(r"\d", cell) for cell in cells[1:])


def worded_row(cells: tuple[str, ...], header: tuple[str, ...], group: str, caption: str) -> WordedRow:
    """Rewrites a row as a sentence such as "Nausea: 62 (31%) for Fictumab, 30 (15%) for Placebo, P = 0.01".

    `group` is the label row above it, such as "Sex".
    """
    heads = [*header, *[""] * (len(cells) - len(header))]
    label = _bare(cells[0])
    lead = ", ".join(filter(None, (_subject(caption, f"{group} {label}"), _bare(group))))
    pieces = [_added(f"{lead}, " if lead and label else lead), _taken(label, 0, cells[0].find(label)), _added(": ")]
    has_shares = _gives_shares(cells, heads, group)
    filled = [column for column, cell in enumerate(cells) if column and re.search(r"[^\W_]", cell)]
    for column in filled:
        pieces += _cell(cells, column, heads[column], has_shares)
        pieces.append(_added("." if column == filled[-1] else ", "))
    return WordedRow("".join(each.statement for each in pieces), sum((each.sources for each in pieces), ()))


def _added(text: str) -> WordedRow:
    return WordedRow(text, (None,) * len(text))


def _taken(text: str, cell: int, start: int) -> WordedRow:
    return WordedRow(text, tuple((cell, start + place) for place in range(len(text)))) if start >= 0 else _added(text)


def _bare(label: str) -> str:
    """Strips "n (%)", "(n = 200)" and footnote marks from a label."""
    return " ".join(_FORM.sub("", _SIZE.sub("", label)).split()).strip(" ,:;")


def _subject(caption: str, label: str) -> str:
    """Returns "At baseline" or "Serious adverse events" if only the caption says so, and otherwise "".

    The prefix tells apart rows that have the same label in two of the record's tables.
    """
    if re.search(
        r"(?i)\bbaseline (?:\w+ ){0,3}(?:characteristics|data)|demographic|characteristics.* at baseline", caption
    ):
        return "" if "baseline" in label.lower() else "At baseline"
    is_serious = (
        len(re.findall(r"(?i)\bevents", caption))
        == len(re.findall(r"(?i)(?<!non-)\bserious adverse events", caption))
        > 0
    )
    return "Serious adverse events" if is_serious and "serious" not in label.lower() else ""


def _gives_shares(cells: tuple[str, ...], heads: list[str], group: str) -> bool:
    """Whether "62 (31)" is a count with its percentage: the table says so, or a column's size bears it out."""
    if _AVERAGE.search(cells[0]):
        return False
    for cell, head in zip(cells[1:], heads[1:], strict=False):
        if found := _COUNT_AND_SHARE.match(cell):
            size = _SIZE.search(head)
            total = int(re.sub(r"\D", "", found[2] or (size[1] if size else "0"))[:12])
            share = 100 * float(found[1].replace(",", "")) / total if total else -1
            if abs(share - float(found[3].replace("·", "."))) <= 0.55:
                return True
    return any("%" in _LEVEL.sub("", text) for text in (cells[0], group, *heads[:2]))


def _cell(cells: tuple[str, ...], column: int, head: str, has_shares: bool) -> Iterator[WordedRow]:
    cell, level, name = cells[column].rstrip(_FOOTNOTE_MARKS), _LEVEL.search(head), _bare(_LEVEL.sub("", head))
    is_statistic = (
        bool(_STATISTIC.search(head))
        and not _SIZE.search(head)
        and (not level or not name or bool(_STATISTIC.search(name)))
    )
    is_p_value = re.match(r"(?i)p\b", name) or re.search(r"(?i)\bp[ -]?value$", name)
    if re.search(r"\b[Nn]$", name) and cell.isdecimal():  # A column of the numbers analysed.
        yield from (_added("n = "), _taken(cell, column, 0), _added(f" for {name[:-1]}".rstrip() if name[1:] else ""))
        return
    name = "" if _ONLY_A_FORM.fullmatch(name) else name
    cut, insertion = len(cell), ""
    if level and "CI" not in cell and (bracket := re.search(r"[(\[]", cell) or (not name and re.match("", cell))):
        cut, insertion = bracket.end(), f"{level[1]} "
    elif not is_statistic and has_shares and (found := _COUNT_AND_SHARE.match(cell)):
        cut, insertion = found.end(), "%"
    elif not is_statistic and re.fullmatch(r"[\d.·]+", cell) and _SHARES_ONLY.search(_bare(cells[0])):
        insertion = "%"
    if is_p_value:
        yield _added("" if cell[0] in "Pp" else "P = " if cell[0] in "0123456789." else "P ")
    elif is_statistic and name:
        yield _added(f"{name} ")
    yield from (_taken(cell[:cut], column, 0), _added(insertion), _taken(cell[cut:], column, cut))
    if name and not is_statistic:
        yield _added(" in total" if _WHOLE_TRIAL.fullmatch(name) else f" for {name}")
