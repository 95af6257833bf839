"""Tables laid out for the eye, as lines with tabs between their cells."""

import re

from .limits import TOP_ROWS
from .numerals import is_numeric
from .words import OUTCOMES, fold, known_pair

_RULE = re.compile(r"[ |+:]*+-{2,}[- |+:]*")
# Stata rules off its first column, and aligns the others.
_BAR = re.compile(r"(?<=[^\s|]) {2,}+(?=[^\s|])|\|")
_ROW_COUNT = re.compile(r"\(\d+ rows?\)|\d+ rows? in set.*")
_SHORTENED = re.compile(r"^ *\.{2,3} +\.{3}[ .]*$|\d,? (?:\.{3}|…),? +-?\d")
_STEM = re.compile(r" *\d+ *\| *\d( \d){2,} *")
_BULLET = re.compile(r" *[•*·◦] +(?=\S)")
_ASSIGNED = re.compile(r" *([^\W\d][\w. ]{0,80}?) *(?:<-|=) *+(?:c|(?:np\.)?array)?([^=:]+)")
_NAME = r'([^:\t,;"]{1,80} [^:\t,;" ]{1,80}|[^\W\d]\w{0,80})'
# A share may follow a count, as in "yes 14 (70%)".
_SHARE = r"(?: \([\d.,]+ ?%\))"
_NAME_AND_NUMBER = re.compile(
    rf"{_NAME}(?:(?::| [-–—=x]) +(\S+){_SHARE}?| (\d+){_SHARE}| \((\d+)\)) *"
)


def as_cells(lines: list[str]) -> list[str]:
    """Markdown and database tables lose their rules. Every line keeps its number."""
    top = [line[:2000] for line in lines[:TOP_ROWS]]
    for number, line in enumerate(top, 1):
        if _SHORTENED.search(line) and not re.search(r"[^\W\de]", line):
            raise ValueError(f"Row {number}: “…” hides some values. Give them all.")
        if line.split()[:3] == ["Min.", "1st", "Qu."]:
            raise ValueError(f"Row {number} heads a summary without n and sd. Give the values.")
        if _STEM.fullmatch(line):
            raise ValueError(f"Row {number} seems to be a stem with its leaves. Give the values.")
    if any(map(_RULE.fullmatch, top[:5])) and 3 * sum("|" in line for line in top) > len(top):
        return [_unruled(line.strip()) for line in lines]
    if len(top) > 1 and all(map(_BULLET.match, filter(None, top[1:]))):
        return [_BULLET.sub("", line, 1) if _BULLET.match(line) else line for line in lines]
    return _assigned_lists(lines) or lines


def _assigned_lists(lines: list[str]) -> list[str] | None:
    """Several lines such as "x <- c(1, 2)" or "x = 1, 2", each as "x: 1, 2"."""
    named = []
    for line in lines:
        match = _ASSIGNED.fullmatch(line.rstrip())
        if line.strip() and not (match and re.search(r"\d,|\d \S+ [-\d]", match[2])):
            return None
        named.append(f"{match[1]}: {match[2].strip('()[] ')}" if match else "")
    return named if sum(map(bool, named)) > 1 else None


def _unruled(line: str) -> str:
    if _RULE.fullmatch(line) or _ROW_COUNT.fullmatch(line):
        return ""
    return _BAR.sub("\t", line.removeprefix("|").removesuffix("|"))


def parted_after_names(lines: list[str]) -> list[str] | None:
    """Lines such as "Day 1: 12" or "Ann Lee - 71", whose names would be cut at their spaces."""
    parted = []
    for line in lines:
        match = _NAME_AND_NUMBER.fullmatch(line)
        number = match[match.lastindex or 0] if match else ""
        if line.strip() and not is_numeric(number):
            return _parted_at_last_word(lines)
        parted.append(f"{match[1]}\t{number}" if match else "")
    return parted if sum(map(bool, parted)) > 1 else None


def _parted_at_last_word(lines: list[str]) -> list[str] | None:
    """Lines such as "Ann yes", or "strongly agree 12" above "agree 9", each with its own name."""
    top = [line[:2000].strip().rpartition(" ") for line in lines[:TOP_ROWS] if line.strip()]
    names, lasts = {fold(name) for name, _, _ in top}, {fold(last) for _, _, last in top}
    if len(names) < len(top) or not all(re.fullmatch(r"[^\W\d][^\d\t,;:]+", n) for n in names):
        return None
    is_ragged = len({name.count(" ") for name in names}) > 1 and all(map(is_numeric, lasts))
    are_outcomes = (
        len(top) > 2 and known_pair(lasts) and OUTCOMES.isdisjoint(" ".join(names).split())
    )
    if is_ragged or are_outcomes:
        return ["\t".join(line.strip().rsplit(" ", 1)) for line in lines]
    return None
