"""Text typed a line a group, such as "control: 39/674" or "school A: 28 ± 15"."""

import re
from dataclasses import replace

from .grid import Grid
from .limits import TOP_ROWS, check_shape
from .numerals import is_numeric, to_number
from .records import Ambiguous, Options, Row, quote
from .runs import as_vectors, check_length, content_of, split_lines, tidy
from .table import Source
from .words import fold, name_variables

GROUP, TALLY = "group", ("label", "count")
# A colon between digits is a time of day.
_NAMED = re.compile(r'\s*(?:"((?:[^"]|"")+)"\s*|([^:\t,;"]{1,200})):(?!(?<=\d:)\d)(.*)')
_ESTIMATE = re.compile(r"([^\s±]+?) ?(?:±|\+/?-) ?([^\s±]+)")
_STATED = re.compile(r"([^\W\d][\w.]{0,20}) ?= ?([^\s=]+?)[,;]?(?: +|$|(?<=[,;])(?=[^\W\d]))")
_TALLIED = re.compile(r"(\S.{0,200}?)(?: ?× ?|: ?| )(\d+)")
_PLAIN_WORD = re.compile(r"\D{3,}")
_ARM = re.compile("control|placebo|before|group", re.IGNORECASE)
_LONGEST_SUMMARY, _MOST_VARIABLES = 200, 4

# A line's number, its group and its values.
Line = tuple[int, str, str]
Columns = tuple[tuple[str, ...], list[Row]]


def written_name(name: str) -> str:
    """A group's name as it must be typed."""
    return '"{}"'.format(name.replace('"', '""')) if re.search('[:,;"]|^# ', name) else name


def _named(lines: list[str]) -> list[Line] | None:
    """Estimates need no names, as nothing else is written with ±."""
    found = []
    for number, line in content_of(lines):
        if match := _NAMED.fullmatch(line):
            name = match[1].replace('""', '"') if match[1] else match[2]
            found.append((number, name.strip(), match[3].strip()))
        elif len(line) < _LONGEST_SUMMARY and _estimate(line.strip()):
            found.append((number, f"Group {len(found) + 1}", line.strip()))
        else:
            return None
    return found


def _is_one_number(text: str) -> bool:
    """Not 14/20, nor 170 182 165, which could also be read as millions."""
    return is_numeric(text) and not re.search("[ /]", text)


def names_each_number(text: str) -> bool:
    """Whether each line is a name and one number: a tally of labels, or one value a group."""
    named = _named(text.splitlines()) or []
    return len(named) > 1 and all(_is_one_number(values) for _, _, values in named)


def split_groups(lines: list[str], options: Options, width: int) -> Source | None:
    """One row an observation or a summary, after its group; None if the text is another form."""
    if options.header or options.sideways or options.separator == "":
        return None
    if not (named := _named(lines)):
        return None
    check_length(lines, width)
    found = _summaries(named)
    if not found:
        is_tally = all(_is_one_number(v) for _, _, v in named if v) or any(
            re.match(r"\d+[,;] *[^\d\s][^:]{0,200}:", values) for _, _, values in named
        )
        if is_tally or _are_coded_labels(named) or len({fold(name) for _, name, _ in named}) < 2:
            return None
        _refuse_partial_summaries(named)
        if options.header is None and (table := _as_variables(named, options)):
            return table
        found = _vectors(named, options, width) if width > 1 else _tallies(named)
    if not found and width == 1:
        found = _values(named, options)
    if not found:
        return None
    names, rows = found
    check_shape(len(rows), len(names) + 1)
    used = replace(options, header=False, separator=options.separator or " ")
    return Source(Grid.of(rows), used, typed=True, is_run=True, names=(GROUP, *names))


def _as_variables(named: list[Line], options: Options) -> Source | None:
    """Lines that are a table's columns, as "x: 1 2 3" above "y: 2.1 3.9 6.2" are."""
    names = [name for _, name, _ in named]
    if len(names) > _MOST_VARIABLES or any(map(_ARM.search, names)):
        return None
    if any(re.search(r"[(\[/]", values) for _, _, values in named):
        return None
    is_named = name_variables(names)
    # Long lines are not split twice on so little evidence.
    is_short_pair = len(names) == 2 and len(named[0][2]) < 10_000
    if not is_named and not (is_short_pair and all(map(_PLAIN_WORD.fullmatch, names))):
        return None
    rows, _ = split_lines([(number, values) for number, _, values in named], options, 1)
    columns = [row.cells for row in rows]
    if len(columns) < len(names) or not all(is_numeric(cells[0]) for cells in columns):
        return None
    if len(columns[0]) != len(columns[1]) and {*map(fold, names)} == {"x", "y"}:
        raise Ambiguous.about(
            "header",
            f"{quote(names[0])} has {len(columns[0])} values and {quote(names[1])} has "
            f"{len(columns[1])}. Pairs need equally many.",
            {False: "They are two groups, not pairs"},
        )
    if len(set(map(len, columns))) > 1 or not (is_named or _differ_in_scale(columns)):
        return None
    check_shape(len(columns[0]), len(columns))
    grid = Grid.of(enumerate([names, *map(list, zip(*columns, strict=True))]))
    return Source(grid, replace(options, header=True, separator=options.separator or " "), True)


def _differ_in_scale(columns: list[list[str]]) -> bool:
    """Whether one line lies far above the other, as groups of one quantity seldom do."""
    numbers = ([to_number(cell, ".") or 0 for cell in cells[:TOP_ROWS]] for cells in columns)
    low, high = sorted(numbers, key=sum)
    return len(low) > 3 and min(high) > max(low) and sum(high) > 3 * sum(low) > 0


def _are_coded_labels(named: list[Line]) -> bool:
    """As in "5: strongly agree", again and again."""
    pairs = {(name, values) for _, name, values in named}
    is_fixed = len(pairs) == len({name for name, _ in pairs}) < len(named)
    return is_fixed and all(name.isdecimal() and values[:1].isalpha() for name, values in pairs)


def _estimate(text: str) -> dict[str, str]:
    match = _ESTIMATE.fullmatch(text)
    return {"estimate": match[1], "se": match[2]} if match and is_numeric(match[1]) else {}


def _summary(text: str) -> dict[str, str]:
    if len(text) > _LONGEST_SUMMARY:
        return {}
    stated = {} if _STATED.sub("", text) else dict(_STATED.findall(text))
    return _estimate(text) or {fold(key): value for key, value in stated.items()}


def _summaries(named: list[Line]) -> Columns | None:
    summaries = [_summary(values) for _, _, values in named]
    if not (first := next(filter(None, summaries), None)):
        return None
    rows = []
    for (number, name, values), summary in zip(named, summaries, strict=True):
        if summary.keys() != first.keys():
            raise ValueError(
                f"Row {number}: {quote(values)} should give {', '.join(first)}, as other lines do."
            )
        rows.append(Row(number, [name, *(summary[key] for key in first)]))
    return tuple(first), rows


def _refuse_partial_summaries(named: list[Line]) -> None:
    for number, _, values in named:
        if re.fullmatch(r"[\d.,]+ ?%", values):
            advice = "doesn't say how many trials there were. Write it as in 14/20"
        elif re.search(r"±|\+/-|\w ?= ?[-−\d]", values):
            advice = (
                "is no summary that can be read. Write an estimate and its standard error as in "
                "28 ± 15, or a sample as in n=32, mean=1.01, sd=0.24"
            )
        else:
            continue
        raise ValueError(f"Row {number}: {quote(values)} {advice}.")


def _tallies(named: list[Line]) -> Columns | None:
    """As in "north: red 12, green 9"."""
    rows = []
    for number, name, values in named:
        found = [_TALLIED.fullmatch(item.strip()) for item in re.split("[,;]", tidy(values))]
        pairs = [match.groups() for match in found if match and not is_numeric(match[1].split()[0])]
        repeats = len({label for label, _ in pairs}) < len(pairs)
        if "×" in values:
            pairs = [match.groups() for match in found if match]
        if len(pairs) < len(found) or (repeats and "×" not in values):
            return None
        rows += [Row(number, [name, *pair]) for pair in pairs]
    return TALLY, rows


def _values(named: list[Line], options: Options) -> Columns:
    split, _ = split_lines([(number, values) for number, _, values in named], options, 1)
    cells = dict(split)
    check_shape(sum(map(len, cells.values())))
    rows = [
        Row(number, [name, cell]) for number, name, _ in named for cell in cells.get(number, [""])
    ]
    return ("value",), rows


def _vectors(named: list[Line], options: Options, width: int) -> Columns | None:
    """As in "adults: (171, 60) (165, 55)". Without brackets, a line may be one coordinate."""
    if not all(re.search(r"[(\[;]", values) for _, _, values in named):
        return None
    content = [(at, vector) for at, _, values in named for vector in as_vectors(values)]
    names = {number: name for number, name, _ in named}
    rows, _ = split_lines(content, options, width)
    for row in rows:
        if len(row.cells) != width:
            text = quote(" ".join(row.cells))
            raise ValueError(f"Row {row.number}: {text} should be {width} numbers.")
    columns = tuple(f"value {at + 1}" for at in range(width))
    return columns, [Row(number, [names[number], *cells]) for number, cells in rows]
