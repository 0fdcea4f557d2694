"""Joins the lines of a paragraph, and decides whether a hyphen at the end of a line belongs to the word."""

import re

_HYPHENS = "-‐‑\u00ad"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Common hyphenated compounds, as a fallback when the word appears nowhere else in the text.
_COMPOUND = re.compile(
    r"(?:non|self|double|single|open|high|low|long|short|all|well|first|second|once|twice|one|two|three|six|twelve"
    r"|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)-.*"
    r"|.*-(?:free|related|associated|based|blind|blinded|controlled|treated|induced|adjusted|specific|dependent"
    r"|emergent|label|term|dose|risk|week|month|year|day|up|old|group|arm)"
)


class LineJoiner:
    """Joins wrapped lines. It keeps or drops a line's final hyphen by how the rest of the text spells the word."""

    def __init__(self, text: str) -> None:
        unbroken = re.sub(rf"\w{{1,40}}[{_HYPHENS}][ \t\r]*\n\s*\w+", " ", text.lower())
        compounds = {tuple(word.split("-")) for word in _WORD.findall(unbroken)}
        self._words = {word for parts in compounds for word in parts}
        self._pairs = {parts[place : place + 2] for parts in compounds for place in range(len(parts) - 1)}

    def join(self, above: str, below: str) -> str:
        if re.search(r"\S[–—/]$|[ (\[]−$", above[-2:]):
            return above + below
        if len(above) < 2 or above[-1] not in _HYPHENS or above[-2] == " ":
            return f"{above} {below}".strip()
        left, right = re.search(r"[^\W\d_]+$", above[-41:-1]), re.match(r"[a-z]+", below)
        if right and right[0] in ("and", "or") and not (left and left[0].lower() + right[0] in self._words):
            return f"{above} {below}"  # "First- and second-line".
        is_broken = above[-1] == "\u00ad" or (left and right and self._is_one_word(left[0], right[0]))
        return above[:-1] + below if is_broken else f"{above[:-1]}-{below}"

    def _is_one_word(self, left: str, right: str) -> bool:
        is_abbreviation, left = not left[1:].islower(), left.lower()
        if left + right in self._words:
            return True
        if is_abbreviation or (left, right) in self._pairs or _COMPOUND.fullmatch(f"{left}-{right}"):
            return False
        return not (len(left) > 3 and len(right) > 3 and {left, right} <= self._words)
