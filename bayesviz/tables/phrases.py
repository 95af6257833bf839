"""Typed words that name numbers, such as "14 heads and 6 tails" or "n=20, k=14"."""

import re
from dataclasses import replace
from itertools import islice

from .grid import Grid
from .header import is_unit
from .limits import check_shape
from .records import Options, Row
from .runs import check_length, content_of, split_lines, split_run, tidy
from .table import Source
from .words import MISSING, are_opposites, describe_a_sample, fold

_LONGEST_PHRASE, _MOST_LINES = 2000, 3
_NUMBER = r"(?P<number>-?\d+(?:[.,]\d+)*+)"
_NAME = r"""["']?(?P<name>[^\W\d_]+(?:[ -][^\W\d_]+){0,3}?)["']?"""
_JOINT = r"(?:[,;]? (?:and|in|on|over|of|out of) |[,;] ?| |\.?$)"
_NAME_FIRST = re.compile(rf"{_NAME} ?[:=] ?{_NUMBER}(?P<joint>{_JOINT})")
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?: |(?=[HTWL]\b)){_NAME}(?P<joint>{_JOINT})(?=\d|$)")
_BARE_TRIALS = re.compile(r" of \d+$")
_CODE = re.compile(r"(?:\w*\()?\{(.*)\}\)?|c\((.*)\)")
_TITLED = re.compile(r"\s*([^\W\d][^:=\t;]{0,80}?) ?(?::|=|<-) *(\S.*)")


def split_phrase(lines: list[str], options: Options) -> Source | None:
    """None if the text is another form."""
    content = [line.strip() for _, line in islice(content_of(lines), _MOST_LINES + 1)]
    if not 0 < len(content) <= _MOST_LINES or options.separator == "" or options.header is False:
        return None
    if any("\t" in line for line in content):
        return None
    if len(content) == 2 and _is_title(*content) and not options.header:
        return _titled_tally(f"{content[0].rstrip(':')}: {content[1]}", options)
    if len(content) > 1:
        # A tally on several lines is a table, whose rows keep their numbers.
        is_sample = describe_a_sample(re.findall(r"[^\W\d]+", " ".join(content)[:_LONGEST_PHRASE]))
        return _named_numbers(", ".join(content), options) if is_sample else None
    line = content[0]
    return (
        _named_numbers(line, options) or _titled_tally(line, options) or _titled_list(line, options)
    )


def _items(line: str, item: re.Pattern[str]) -> list[re.Match[str]]:
    """The items that make up the whole line, or none."""
    found, at = [], 0
    while match := item.match(line, at):
        found.append(match)
        at = match.end()
    return found if at == len(line) else []


def _named_numbers(line: str, options: Options) -> Source | None:
    if len(line) > _LONGEST_PHRASE:
        return None
    if code := _CODE.fullmatch(line):
        line = code[1] or code[2] or ""
    if "/" in tidy(line):
        return None
    counted = _items(_BARE_TRIALS.sub(r"\g<0> trials", line), _NUMBER_FIRST)
    items = counted or _items(line, _NAME_FIRST)
    names, numbers = [item["name"] for item in items], [item["number"] for item in items]
    # In "3 kg, 500 g" the words are units, and in "3 and 4 cm" they name nothing.
    distinct = set(map(fold, names)) - MISSING - {"and", "or", "to"}
    if len(distinct) < max(len(names), 2) or all(map(is_unit, names)):
        return None
    is_part = any(item["joint"].strip(" ,;.") not in ("", "and") for item in items)
    used = replace(options, separator=options.separator or " ")
    # Of "48 clicks, 1200 views", one may be inside the other. As columns, they are asked about.
    is_part |= len(counted) == 2 and not are_opposites(*names) and not are_opposites(*names[::-1])
    if is_part or describe_a_sample(names):
        return Source(Grid.of([Row(0, names), Row(1, numbers)]), replace(used, header=True), True)
    tally = enumerate(map(list, zip(names, numbers, strict=True)), 1)
    return Source(Grid.of(tally), used, typed=True, is_run=True)


def _titled_tally(line: str, options: Options) -> Source | None:
    """As in "Coin: heads 14, tails 6". The title may be "Heights", so this is no sure tally."""
    titled = _TITLED.fullmatch(line) if len(line) <= _LONGEST_PHRASE else None
    if not titled:
        return None
    if named := _named_numbers(titled[2], options):
        return replace(named, is_run=False)
    rows, used = split_run([titled[2]], options, 1, typed=True) or ([], options)
    return Source(Grid.of(rows), used, typed=True) if rows and len(rows[0].cells) == 2 else None


def _is_title(line: str, below: str) -> bool:
    """Words that are no header, as they don't match the cells below them one for one."""
    return not re.search(r"[\d,;]", line) and len(line.split()) != len(below.split())


def _titled_list(line: str, options: Options) -> Source | None:
    """As in "Heights: 171, 165, 180"."""
    titled = _TITLED.fullmatch(line)
    if not titled or re.search(r"[:=±]|\+/?-|\w\(", titled[2]):
        return None
    check_length([line], 1)
    rows, _ = split_lines([(1, titled[2])], options, 1)
    cells = rows[0].cells if rows else []
    check_shape(len(cells))
    if len(cells) < 2 and not re.fullmatch(r"\d+/\d+|[HT]{4,}", "".join(cells)):
        return None
    column = enumerate(([cell] for cell in (titled[1], *cells)), 0)
    return Source(Grid.of(column), replace(options, header=True, separator=""), typed=True)
