"""Tables laid out for the eye, as lines with tabs between their cells."""

import re

from .limits import TOP_ROWS
from .numerals import is_numeric

_RULE = re.compile(r"[ |+:]*+-{2,}[- |+:]*")
# Stata rules off its first column, and aligns the others.
_BAR = re.compile(r"(?<=[^\s|]) {2,}+(?=[^\s|])|\|")
_ROW_COUNT = re.compile(r"\(\d+ rows?\)|\d+ rows? in set.*")
_SHORTENED = re.compile(r"^ *\.{2,3} +\.{3}[ .]*$|\d,? (?:\.{3}|…),? +-?\d")
_NAME_AND_NUMBER = re.compile(r'([^:\t,;"]{1,80} [^:\t,;" ]{1,80}|[^\W\d]\w{0,80}): +(\S+) *')


def as_cells(lines: list[str]) -> list[str]:
    """Markdown and database tables lose their rules. Every line keeps its number."""
    top = [line[:2000] for line in lines[:TOP_ROWS]]
    for number, line in enumerate(top, 1):
        if _SHORTENED.search(line) and not re.search(r"[^\W\de]", line):
            raise ValueError(f"Row {number}: “…” hides some values. Give them all.")
        if line.split()[:3] == ["Min.", "1st", "Qu."]:
            raise ValueError(f"Row {number} heads a summary without n and sd. Give the values.")
    if any(map(_RULE.fullmatch, top[:5])) and 3 * sum("|" in line for line in top) > len(top):
        return [_unruled(line.strip()) for line in lines]
    return lines


def _unruled(line: str) -> str:
    if _RULE.fullmatch(line) or _ROW_COUNT.fullmatch(line):
        return ""
    return _BAR.sub("\t", line.removeprefix("|").removesuffix("|"))


def parted_at_colons(lines: list[str]) -> list[str] | None:
    """Lines such as "Day 1: 12", whose names would otherwise be cut at their spaces."""
    parted = []
    for line in lines:
        match = _NAME_AND_NUMBER.fullmatch(line)
        if line.strip() and not (match and is_numeric(match[2])):
            return None
        parted.append(f"{match[1]}\t{match[2]}" if match else "")
    return parted if sum(map(bool, parted)) > 1 else None
