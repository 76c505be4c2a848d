"""Finds the figures in a text, and tells them from the digits in dates, names and bar lengths."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d(?!-\d\d-)"
_ENDS = r"(?![\w%]|[.,]\d)"
_LENGTH = r"(?i:(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|quarter|year|yr|period|bar|session)s?)"
_INDEX = (
    r"(?:S&P|S & P|SP|Nasdaq|Russell|FTSE|Nikkei|DAX|CAC|Dow|Stoxx|Nifty|ASX|IBEX|CSI|TSX|Fortune)[ -]"
    r"(?:30|35|40|50|60|100|200|225|250|300|400|500|600|1000|2000|3000)"
)
_NOT_FIGURES = (
    r"https?://\S+",
    r"^[ \t>#*]*\d{1,2}[.)](?=\**[ \t])",  # a list's numbering
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?",
    rf"\d\d?/\d\d?/(?:{_YEAR}|\d\d){_ENDS}",
    rf"{_MONTH}\.? (?:{_DAY}(?:[-\u2013]{_DAY})?(?:,? {_YEAR})?|{_YEAR}){_ENDS}",
    rf"{_DAY} (?:of )?{_MONTH}\b(?:,? {_YEAR}{_ENDS})?",
    rf"(?i:in|since|during|early|late|mid|year|fiscal|(?:end|start|half|rest) of|[QH]\d)[ -]{_YEAR}{_ENDS}",
    rf"\d\d?:\d\d(?::\d\d)?(?: ?(?i:[ap]\.?m))?{_ENDS}|\d\d? ?(?i:[ap]\.?m)\b",
    r"\d+(?:st|nd|rd|th)\b",
    rf"(?i:{_INDEX}){_ENDS}",
    r"\d{4,6}\.[A-Z]{1,2}\b|10-[KQ]\b|8-K\b|401\(?k\b|24/7\b",
    r"[A-Z0-9]{1,8}=[FX]",
    # Lengths of time, alone or sharing a unit: "5-minute", "3 months", "20- and 50-day".
    rf"(?:\d{{1,3}}(?:-,? (?:and |or )?|/)){{0,3}}\d{{1,4}}[ \u2011-]?{_LENGTH}\b",
    r"(?:1|2|5|15|30)m\b|[136]M\b|\d{1,3}[hHdDwWyY]\b",
)
_FIGURE = r"""
    (?:(?i:(?P<falls>down|fell|lost|dropped)|(?P<rises>up|rose|gained))[ ](?:(?:by|about)[ ])?\*{0,2})?
    (?P<spelled>
        (?P<sign>(?<![\w%+-])[-+\u2212])?
        (?P<currency>[$€£¥₹][-\u2212]?|(?<![\w.])|(?<=USD|EUR|GBP|JPY)|(?<=\.\.)|(?<=[a-z]{3}\.)(?=\d))
        (?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<!\.)\.\d+)(?P<exponent>e[-+]?\d\d?\b)?
        (?:(?P<percent>[ ]?%|[ ]per[ ]?cent\b)
          |(?P<scale>(?i:bn|mn|[kmbt]|[ ](?:thousand|million|billion|trillion))\b))?
    )
"""
_END_OF_A_RATIO = r"(?<=\d):1\b"
_PATTERN = re.compile(
    rf"(?<![\w$€£¥₹.])(?:{'|'.join(_NOT_FIGURES)})|{_END_OF_A_RATIO}|(?x:{_FIGURE})", re.MULTILINE
)
_RANGE = re.compile(r" ?[-\u2013] ?| to ")
_SCALES = {"k": 1e3, "th": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_LOOSEST_ROUNDING = 0.01

Sign = Literal[-1, 0, 1]


@dataclass(frozen=True)
class Figure:
    spelled: str
    size: float
    """Without its sign."""
    tolerance: float
    """How far off a value can be and still round to this figure."""
    direction: Sign
    """Whether a sign, or a word such as "down", says which way it goes."""
    percent: bool
    bare: bool
    """Digits alone, as a count or an indicator's setting is written."""
    scale: float = 1


def figures_in(text: str) -> Iterator[Figure]:
    if not re.search(r"\d", text):
        return
    matches = [match for match in _PATTERN.finditer(text) if match["digits"]]
    figures = [_read(match) for match in matches]
    for at, figure in enumerate(figures):
        if at + 1 < len(figures) and _RANGE.fullmatch(text, matches[at].end(), matches[at + 1].start()):
            figure = _with_unit_of(figure, figures[at + 1])
        yield figure


def _read(match: re.Match[str]) -> Figure:
    digits, unit = match["digits"].replace(",", ""), (match["scale"] or " ").strip().lower()
    scale = _SCALES.get(unit[:2]) or _SCALES.get(unit[:1], 1)
    scale *= 10.0 ** int((match["exponent"] or "e0")[1:])
    size, decimals = float(digits) * scale, len(digits.partition(".")[2])
    tolerance = 0.5 * 10.0**-decimals * scale
    if not decimals and scale == 1 and 1_000 <= size < math.inf:
        # "65,000" may be 65,123 rounded, but "2,000" does not pass for 2,400.
        zeros = len(digits) - len(digits.rstrip("0"))
        tolerance = max(tolerance, min(0.5 * 10.0**zeros, _LOOSEST_ROUNDING * size))
    falls = match["falls"] or match["sign"] in ("-", "\u2212")
    return Figure(
        spelled=match["spelled"],
        size=size,
        tolerance=tolerance,
        direction=-1 if falls else 1 if match["rises"] or match["sign"] else 0,
        percent=bool(match["percent"]),
        bare=match["spelled"] == match["digits"],
        scale=scale,
    )


def _with_unit_of(start: Figure, end: Figure) -> Figure:
    """The start of a range such as "60-65k" or "2 to 3%", which has its unit at the end."""
    if start.scale != 1 or start.percent or start.size * end.scale > end.size:
        return start
    if end.scale == 1 and not end.percent:
        return start
    size, tolerance = start.size * end.scale, start.tolerance * end.scale
    return replace(start, size=size, tolerance=tolerance, percent=end.percent, bare=False)
