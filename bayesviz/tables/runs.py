"""Text typed as a run of values, such as "H T T H" or "3.1 2.7; 4", rather than in columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from .delimited import are_answers
from .limits import MAX_ROWS, TOP_ROWS, check_shape, too_large
from .numerals import is_dressed_number, is_numeric, to_number
from .records import Ambiguous, Answer, Options, Row, quote
from .words import OUTCOMES, fold, is_column_name, is_missing, known_pair

_WRAPPED = re.compile(r"\s*\(([^()]*)\)\s*")
_OUT_OF = re.compile(r"(?<=\d)(?: ?/ ?| (?:out )?of )(?=\d)")
_LOOSE_SPACE = re.compile(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d{3}(?!\d))|\u3000")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2} 0\d\d(?!\d)")
_COMMA_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_BREAK = re.compile(r"[\t;,] *| +")
_OPENING = re.compile(r"\s*(?:[\w.]+ *(?:<-|=) *\[|(?:[\w.]+ *(?:<-|=) *)?(?:c|(?:np\.)?array)\()")
_R_POSITION = re.compile(r"^(?:##|#>)? *\[\d+\] +(?=[^\s\[])")
_R_ASIDE = re.compile(r"> *[^\W\d]|>\s*$|(?:## |#> )?(?:\d+ )?Levels:")
_LOOSE_BOUND = re.compile(r"(?<=[<>≤≥=]) (?=\d)")
_LIST_MARKS = str.maketrans("，、[]{}", ",,    ")
_LAST_AND = re.compile(r"(?<=[\d,]) and (?=\S*\d\.?$)")
_LAKHS = re.compile(r"[1-9]\d?(,\d\d)+,0\d\d")
_MIXED = re.compile(r"(?<![\w/.:])\d{1,6} (1/2|[12]/3|[13]/4|[1357]/8)(?![\w/]|\.\d)")
_WORDS_FIRST = re.compile(r"[^\W\d][^\d,;\t]* (-?\d[-\d., ]*)")
_CHUNK = re.compile(r"[^ \t;]+")


def split_run(
    lines: list[str], options: Options, width: int, *, typed: bool
) -> tuple[list[Row], Options] | None:
    """One row an observation, and the options used; None if the text is in columns."""
    if options.header or options.separator == "":
        return None
    printed = _printed_by_r(lines) or _written_as_code(lines)
    lines = printed or lines
    top = list(islice(content_of(lines), TOP_ROWS))
    if not printed and not _may_be_run([line for _, line in top], typed):
        return None
    if len(top) == 1:
        check_length(lines, width)
        lines = _as_lines(top[0][1], width)
        top = list(islice(content_of(lines), TOP_ROWS))
    elif not printed:
        # The first lines decide, so that a long table is never split as a run.
        first = split_lines([(number, line[:10_000]) for number, line in top], options, width)[0]
        if not first or _is_in_columns(first, options, width, typed):
            return None
    check_length(lines, width)
    rows, used = split_lines(list(content_of(lines)), options, width)
    if not rows or (len(rows) == 1 and not printed and _is_in_columns(rows, options, width, typed)):
        return None
    observations = _observations(rows, width, top[0][1].strip(" ,;"))
    return observations, replace(options, header=False, separator=options.separator or used)


def split_titled_run(lines: list[str], options: Options) -> tuple[list[Row], Options] | None:
    """A line of words above a run of flips or numbers, as a column with that header."""
    top = list(islice(content_of(lines), TOP_ROWS))
    if len(top) < 2 or options.header is False or options.separator is not None:
        return None
    (number, title), *later = top
    heading, *values = (_CHUNK.findall(line[:1000]) for _, line in top)
    widths = [len(line) for line in values]
    # R prints a name before each row of a table.
    is_table = max(widths) - len(heading) in (0, 1) or (len(widths) > 1 and len(set(widths)) == 1)
    if (
        is_table
        or max(widths) < 3
        or (len(values) > 1 and _is_under_a_count(*values[-2:]))
        or re.search("[\t;,]", title)
        or any(map(is_numeric, heading))
        or all(map(_is_brief, heading))
        or all(is_numeric(line) for _, line in later)
        or any("\t" in line for _, line in later)
        or not all(is_numeric(w) or _is_brief(w) for line in values for w in _bare(line))
    ):
        return None
    check_length(lines, 1)
    rows, _ = split_lines(list(content_of(lines))[1:], options, 1)
    column = [Row(row.number, [cell]) for row in rows for cell in row.cells]
    check_shape(len(column))
    return [Row(number, [title.strip(" :")]), *column], replace(options, separator="")


def without_opening_words(lines: list[str], options: Options) -> list[str]:
    """A line such as "Heights in cm 171", above more numbers, may end in the first of them."""
    if options.header or len(lines) < 2 or not (first := _WORDS_FIRST.fullmatch(lines[0][:1000])):
        return lines
    words = [w for x in (first[1], *lines[1:TOP_ROWS]) for w in _BREAK.split(x[:1000]) if w]
    value, *others = (to_number(word, ".") or to_number(word, ",") or 0 for word in words)
    # A number far from the others is the title's own, as in "Sales 2024".
    is_near = any(abs(value - other) <= abs(other) / 2 + 3 for other in others)
    if not is_near or not all(map(is_numeric, words)):
        return lines
    if options.header is None:
        answers = {False: f"{quote(words[0])} is a value", True: "Row 1 is only a title"}
        raise Ambiguous.about("header", f"Row 1: {quote(lines[0])} may hold a value.", answers)
    return [lines[0][first.start(1) :], *lines[1:]]


def _bare(words: list[str]) -> list[str]:
    return [word.rstrip(",") for word in words]


def content_of(lines: list[str]) -> Iterator[tuple[int, str]]:
    return (
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith("# ")
    )


def _printed_by_r(lines: list[str]) -> list[str] | None:
    """The lines without R's positions, such as [6], if they are a vector that it printed."""
    first = next((line for line in lines if line.strip() and not _R_ASIDE.match(line)), "")
    if not _R_POSITION.match(first):
        return None
    return ["" if _R_ASIDE.match(line) else _R_POSITION.sub("", line) for line in lines]


def _written_as_code(lines: list[str]) -> list[str] | None:
    """The lines inside x <- c(…) or array([…]), which may be many."""
    if not (opening := _OPENING.match(lines[0])) or not lines[-1].rstrip().endswith((")", "]")):
        return None
    inner = [lines[0][opening.end() :], *lines[1:]]
    return [*inner[:-1], inner[-1].rstrip()[:-1]]


def check_length(lines: list[str], width: int) -> None:
    """Refuse before splitting. A value has at most three words, as in "14 of 20"."""
    if next(islice(_BREAK.finditer("\n".join(lines)), 3 * MAX_ROWS * width, None), None):
        raise too_large(f"{MAX_ROWS:,} rows")


def split_lines(
    content: list[tuple[int, str]], options: Options, width: int
) -> tuple[list[Row], str]:
    """The values on each line, and what parts them."""
    content = [(number, tidy(line)) for number, line in content]
    if not content:
        return [], " "
    if options.separator is None:
        _ask_about_spaces(content)
    marks = _separators(content[: 20 * TOP_ROWS], options, width)
    rows = [Row(number, _split(line, marks)) for number, line in content]
    used = next((mark for mark in marks if any(mark in line for _, line in content)), " ")
    return [row for row in rows if row.cells], used


def _may_be_run(top: list[str], typed: bool) -> bool:
    """A first look, at the words alone. `_is_in_columns` has the last say."""
    if len(top) < 2:
        return bool(top)
    if any(mark in line for line in top for mark in ("\t" if typed else "\t;,")):
        return False
    if "dtype: " in top[-1] or all(map(is_dressed_number, top)) or are_answers(top):
        return False
    words = [re.findall(r"[^\s;,]+", tidy(line[:1000])) for line in top]
    if all(len(line) < 2 for line in words):
        return False
    # Between yes and no, "not sure" is one answer.
    shared = [is_numeric(w) or _is_brief(w) for line in words if len(line) > 1 for w in line]
    is_plain = all(is_numeric(word) or _is_brief(word) for word in words[-1] + words[0])
    if is_plain and 2 * sum(shared) > len(shared):
        return True
    if len(top) > 2 and _is_heading(top[0], words) and not _may_be_run(top[1:], typed):
        return False
    if not typed or any(is_numeric(word) for line in words for word in line):
        return typed and any(map(is_numeric, words[0][:1]))
    if any(mark in line for line in top for mark in ";,"):
        return True
    if 2 * sum(len(line) > 1 for line in words) < len(words):
        return False
    # In labels such as "strongly agree", one a line, the first word never ends a line.
    openers = {fold(line[0]) for line in words if len(line) > 1}
    if any(fold(line[-1]) in openers for line in words if line):
        return True
    # Nor is a long answer given twice, word for word.
    long = [line for line, own in zip(top, words, strict=True) if len(own) > 4]
    return 2 * len(long) > len(top) and len(set(top)) == len(top)


def _is_heading(line: str, words: list[list[str]]) -> bool:
    """Whether the first line is a question, or has few of the words that the others are made of."""
    first, later = words[0], {fold(word) for own in words[1:] for word in own}
    is_foreign = 2 * sum(fold(word) in later for word in first) < len(first)
    return line.rstrip().endswith("?") or (is_foreign and not any(map(is_numeric, first[:1])))


def _is_brief(word: str) -> bool:
    """Whether a word is a whole value, unlikely to be part of a longer label."""
    folded = fold(word)
    return len(folded) == 1 or folded in OUTCOMES or is_missing(word) or bool(known_pair(folded))


def _as_lines(line: str, width: int) -> list[str]:
    """A single line as one a vector, where brackets or semicolons part them, or H/T as H T."""
    if width > 1:
        return as_vectors(line)
    outcomes = re.split("[/-]", line)
    if known_pair(map(fold, set(outcomes))) and not is_numeric(line):
        return [" ".join(outcomes)]
    return [line]


def as_vectors(line: str) -> list[str]:
    parts = [part.strip(" ,;([") for part in re.split(r"[)\]]", line)]
    if len(parts) == 1 and re.search(r"\d,? +[-\d]", line):
        parts = line.split(";")
    return [part for part in parts if part.strip()]


def tidy(line: str) -> str:
    if (wrapped := _WRAPPED.fullmatch(line)) and not wrapped[1].replace(".", "").isdigit():
        line = wrapped[1]
    line = _LOOSE_SPACE.sub(" ", line).translate(_LIST_MARKS)
    if " and " in line:
        line = _LAST_AND.sub(" ", line)
    return _OUT_OF.sub("/", _LOOSE_BOUND.sub("", line)).strip()


def _ask_about_spaces(content: list[tuple[int, str]]) -> None:
    for number, line in content:
        if match := _SPACED_THOUSANDS.search(line):
            raise Ambiguous.about(
                "separator",
                f"Row {number}: {quote(match[0])} could be one number or two. Write it without "
                "the space, or choose the separator.",
                {"": "It is one number", " ": "They are two numbers"},
            )
        if "/" in line and (match := _MIXED.search(line)):
            doubt = f"Row {number}: {quote(match[0])} could be one number or two."
            answers = {" ": "They are two values"}
            raise Ambiguous.about("separator", f"{doubt} For one, write a decimal.", answers)


def _separators(content: list[tuple[int, str]], options: Options, width: int) -> str:
    """The characters that part values. A comma that ends a value always does."""
    lines = [_CHUNK.findall(line) for _, line in content]
    if options.separator == ";":
        return ";\t" + " " * any(is_numeric(chunk) for chunk in lines[0][1:2])
    is_decimal = options.separator != "," and _commas_are_in_numbers(content, lines, options, width)
    marks = "\t;" if is_decimal else "\t;,"
    words = {word.strip("\"'") for line in lines[:TOP_ROWS] for word in ",".join(line).split(",")}
    has_phrases = (
        options.separator != " "
        and any(mark in line for _, line in content[:TOP_ROWS] for mark in marks)
        and not any(map(is_numeric, words))
        and not all(map(_is_brief, words))
    )
    return marks if has_phrases else marks + " "


def _commas_are_in_numbers(
    content: list[tuple[int, str]], lines: list[list[str]], options: Options, width: int
) -> bool:
    chunks = [chunk.rstrip(",") for line in lines for chunk in line]
    inner = [chunk for chunk in chunks if "," in chunk]
    if not options.separator and (lakhs := next(filter(_LAKHS.fullmatch, inner), None)):
        raise ValueError(f"{quote(lakhs)} seems to be one number. Write it without the commas.")
    if not inner or not all(is_numeric(chunk) and chunk[0] != "," for chunk in inner):
        return False
    several = any(len(line) > 1 for line in lines)
    parts = [part for chunk in inner for part in chunk.split("/") if "," in part]
    may_be_thousands = all(map(_COMMA_THOUSANDS.fullmatch, parts))
    is_list = several or len(inner) < len(chunks) or "/" in inner[0]
    if may_be_thousands and (
        (is_list and width == 1) or any(re.search(r",0\d\d", chunk) for chunk in inner)
    ):
        return True
    if options.separator or options.decimal:
        return options.decimal == "," or (options.decimal is None and options.separator == " ")
    if any(chunk.count(",") > 1 + chunk.count("/") for chunk in inner):
        return False
    if width > 1:
        if not several:
            return False
        if len(lines) > 1 and all(len(line) == width for line in lines):
            return True
    elif several and (len(inner) == len(chunks) or not any(", " in line for _, line in content)):
        return True
    number = next(number for number, line in content if inner[0] in line)
    answers = [
        Answer("It is one value, with a decimal comma", {"decimal": ","}),
        Answer("They are two values", {"decimal": "."}),
    ]
    if may_be_thousands and not several:
        whole = f"It is {inner[0].replace(',', '')}"
        answers.insert(0, Answer(whole, {"decimal": ".", "separator": ""}))
    raise Ambiguous(
        f"Row {number}: {quote(inner[0])} could be two values, or one with a comma in it. "
        "Put a space after the comma for two values, or choose the decimal mark.",
        "decimal",
        answers,
    )


def _split(line: str, marks: str) -> list[str]:
    strong = "[\t;,]" if "," in marks else r"[\t;]|,(?= |$)"
    pieces = [piece.strip() for piece in re.split(strong, line)]
    if not pieces[-1]:
        pieces.pop()
    if " " in marks:
        pieces = [word for piece in pieces for word in _CHUNK.findall(piece) or [""]]
    return [piece.strip("\"'“”‘’:") for piece in pieces]


def _is_in_columns(rows: list[Row], options: Options, width: int, typed: bool) -> bool:
    first = rows[0].cells
    may_be_header = len(set(first)) == len(first) and not any(map(is_numeric, first))
    is_header = may_be_header and any(map(is_column_name, first))
    if len(rows) == 1:
        return is_header and not typed
    if may_be_header and not all(map(is_missing, first)) and any(map(is_numeric, rows[1].cells)):
        return True
    if len({len(row.cells) for row in rows}) > 1:
        return False
    if is_header or (options.separator and len(first) > 1):
        return True
    columns = list(zip(*(row.cells for row in rows), strict=True))
    numeric = [sum(map(is_numeric, column)) for column in columns]
    if max(numeric) == len(rows) and (min(numeric) == 0 or not typed):
        return True
    if not any(numeric) and len(rows) > 5 and _have_own_labels(columns):
        return True
    if width == 1 and len(rows) == 2 and _is_under_a_count(first, rows[1].cells):
        return True
    counter = [int(cell) for cell in columns[0] if cell.isdecimal() and len(cell) < 5]
    is_counted = len(counter) == len(rows) > 3 and all(b == a + 1 for a, b in pairwise(counter))
    return width == 1 and (is_counted or (len(rows) > 2 and _have_own_ranges(columns)))


def _is_under_a_count(first: list[str], second: list[str]) -> bool:
    """Whether 0 1 2 3 or 1 2 3 4 heads a line of other numbers, as in a table that R prints."""
    start = int(first[0] == "1")
    count = [str(start + at) for at in range(len(first) + 1)]
    return (
        len(first) > 3
        and first == count[:-1]
        and len(second) == len(first)
        and second[0] != count[-1]
    )


def _have_own_labels(columns: list[tuple[str, ...]]) -> bool:
    """Whether a few columns of words each repeat their own, as groups and their answers do."""
    labels = [set(map(fold, column)) for column in columns]
    repeat = all(len(own) < len(columns[0]) - 1 for own in labels)
    return 1 < len(columns) <= 3 and repeat and sum(map(len, labels)) == len(set().union(*labels))


def _have_own_ranges(columns: list[tuple[str, ...]]) -> bool:
    """Whether two or three columns of numbers don't overlap, as heights and weights don't."""
    numbers = [[to_number(cell, ".") for cell in column] for column in columns]
    ranges = sorted(sorted(x for x in column if x is not None) for column in numbers)
    return (
        1 < len(columns) <= 3
        and all(len(column) == len(columns[0]) for column in ranges)
        and all(low[-1] < high[0] for low, high in pairwise(ranges))
        and ranges[-1][0] > 1
    )


def _observations(rows: list[Row], width: int, line: str) -> list[Row]:
    if len(rows) == 1:
        cells = rows[0].cells
        # Any even number of values can be cut into pairs, but only "1 2, 3 4" or the like says so.
        parts = [1, *(len(line.split(mark)) for mark in (";", ",", " ", "  ", "\t"))]
        if width > 1 and len(cells) / width not in parts:
            raise ValueError(
                f"This model needs {width} numbers for each observation, not {quote(line)}. "
                "Write one observation a line."
            )
        if width == 1 and _is_tally(cells):
            width = 2
        check_shape(len(cells) // width)
        starts = range(0, len(cells), width)
        return [Row(number, cells[at : at + width]) for number, at in enumerate(starts, 1)]
    if width == 1:
        check_shape(sum(len(row.cells) for row in rows))
        return [Row(row.number, [cell]) for row in rows for cell in row.cells]
    expected = max(width, min(len(row.cells) for row in rows))
    check_shape(len(rows), expected)
    for row in rows:
        if len(row.cells) != expected:
            raise ValueError(
                f"Row {row.number}: {quote(' '.join(row.cells))} should be {expected} numbers. "
                "Write one observation a line."
            )
    return rows


def _is_tally(cells: list[str]) -> bool:
    """Whether labels alternate with their counts, as in "red 12, green 9"."""
    labels, counts = cells[::2], cells[1::2]
    return (
        len(set(labels)) == len(labels) == len(counts) > 1
        and all(count.isdecimal() for count in counts)
        and not any(is_numeric(label) or is_missing(label) for label in labels)
    )
