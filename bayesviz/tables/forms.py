"""The typed grammar: the few forms in which one sample's data can be written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayesviz.stats.data.labels import count_mark

from .labels import are_strings_of_flips, fold, is_missing, outcome_pair
from .limits import MAX_ROWS, TOP_ROWS, check_shape
from .numerals import decimal_marks, is_censored, is_numeric, starts_like_a_number
from .records import Ambiguous, Answer, Options, quote

# The columns of a list, and of labels with numbers.
LIST, LABELLED = ("values",), ("label", "number")

_NUMBER = r"[-+−]?+(?:\d++(?:[.,]\d++)*+|\.\d++)(?:[eE][-+]?\d++)?+"
_WORDS = r"[^\W\d][^\d,;:=±\n]{0,60}?"
# What may stand between two items, and what must follow one.
_BETWEEN = re.compile(r"(?:[\s,;]|and )*+(?:\.$)?")
_ENDS = r"[,;\n]|\.?$|(?<= )and "
# The names of a summary's numbers, in the order of their columns.
_STATISTICS = ("n", "mean", "sd", "variance", "estimate", "se", "failures")

_STATISTIC = re.compile(
    rf"(?i)({'|'.join(_STATISTICS)}|successes|trials|[kx]|y(?!:)) *+[=:] *+({_NUMBER})"
)
_ESTIMATE = re.compile(rf"({_NUMBER}) *+(?:±|\+/?-) *+({_NUMBER})")
_SENTENCE = re.compile(
    rf"({_NUMBER}) ++(?:({_WORDS}) )??(?:out of|of|in|/) ++({_NUMBER})(?: ({_WORDS}))??"
    rf"(?= *+(?:{_ENDS}|\d))"
)
_POINT = re.compile(r"[(\[]([^()\[\]]{1,400})[)\]]")
# A share may follow the count, as in "yes 14 (70%)".
_LABEL_THEN_COUNT = re.compile(
    rf"([^,;:=×±\n]{{1,80}}?)(?: *+[=×] *+|(?<!\d):|: ++| [-–—x] | \(| ++)({_NUMBER})\)?"
    rf"(?: \([\d.,]+ ?%\))?(?= *+(?:{_ENDS}))"
)
_COUNT_THEN_LABEL = re.compile(rf"(\d++) ({_WORDS})(?= *+(?:{_ENDS}))")
# c(…), […], array([…]) and their like; and at the start of each line, R's [1] or a bullet.
_WRAPPED = re.compile(r"(?s)(?:[\w.]*+\(\s*+[\[{]|c\(|[\[{])(.*?)[\]}]?\)?")
_MARGIN = re.compile(r"(?m)^ *+(?:\[\d+\] |[•*·◦-] (?=\S)(?!\d+ \d))")


@dataclass(frozen=True)
class TypedForm:
    """What one form holds: rows of cells, under columns that are named for their roles."""

    names: tuple[str, ...]
    # Each row's line, which a form counts from 0 within its text, and its cells.
    rows: list[tuple[int, list[str]]]
    # Whether the form itself says what the columns are for. If not, the person is asked.
    is_certain: bool = True
    # What a sentence says was counted, and in what: each row's heads and flips.
    nouns: list[tuple[str, str]] = field(default_factory=list)
    title: str = ""
    # Whether a line holds several observations.
    is_list: bool = False


def unwrapped(text: str) -> str:
    """The text without what R, Python or a word processor puts round a list."""
    if all(_MARGIN.match(line) for line in text.split("\n", TOP_ROWS)[:TOP_ROWS] if line):
        text = _MARGIN.sub("", text)
    if (wrapped := _WRAPPED.fullmatch(text.strip(" "))) and text.rstrip()[-1] in ")]}":
        return re.sub(r"'([^'\n]*)'", r"\1", wrapped[1]).replace('"', "")
    return text


def _items(pattern: re.Pattern[str], text: str) -> list[tuple[int, list[str]]]:
    """The line and the groups of each match, if the text holds nothing else."""
    found, at, line = [], 0, 0
    while (start := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if not (match := pattern.match(text, start)):
            return []
        line += text.count("\n", at, start)
        found.append((line, [(group or "").strip() for group in match.groups()]))
        check_shape(len(found))
        at = match.end()
    return found


def known_labels(text: str, categories: Sequence[str]) -> TypedForm | None:
    """A model's own categories, which may hold spaces, commas or digits: "type 1, type 2 × 5"."""
    names = "|".join(map(re.escape, sorted(categories, key=len, reverse=True)))
    # Beside a name such as "type 1" or "2", a space can't be what parts it from its count.
    mark = " *× *" if "×" in count_mark(categories) else " *[×:] *| +"
    item = re.compile(rf"(?i)({names})(?:(?:{mark})(\d{{1,11}}))?(?= *+(?:[,;\n]|$))")
    if not categories or not (rows := _items(item, text)):
        return None
    if not any(count for _, (_, count) in rows):
        return TypedForm(LIST, [(line, [label]) for line, (label, _) in rows])
    counted = [(line, [label, count or "1"]) for line, (label, count) in rows]
    return TypedForm(LABELLED, counted)


def fixed_form(text: str, width: int) -> TypedForm | None:
    """A summary, estimates, successes in trials, or points in brackets."""
    if len(rows := _items(_STATISTIC, text)) > 1:
        values = {key.casefold(): number for _, (key, number) in rows}
        trials = values.get("n") or values.get("trials")
        successes = [values[key] for key in ("successes", "k", "x", "y") if key in values]
        if trials and successes and len(rows) == 2:
            return TypedForm(LIST, [(0, [f"{successes[0]}/{trials}"])])
        if len(names := tuple(key for key in _STATISTICS if key in values)) == len(rows):
            # Beside n, failures may be those of n trials or of n waits.
            cells = [values[name] for name in names]
            return TypedForm(names, [(0, cells)], is_certain="failures" not in names)
    if rows := _items(_ESTIMATE, text):
        return TypedForm(("estimate", "se"), rows)
    if rows := _items(_SENTENCE, text):
        fractions = [(line, [f"{cells[0]}/{cells[2]}"]) for line, cells in rows]
        return TypedForm(LIST, fractions, nouns=[(cells[1], cells[3]) for _, cells in rows])
    if rows := _items(_POINT, text):
        points = [(line, re.split(r"[\s,;]+", cells[0].strip())) for line, cells in rows]
        if all(map(is_numeric, points[0][1])) and len(points[0][1]) > 1:
            # One pair of brackets may hold a list, or an interval.
            return as_points(points, len(points[0][1]), is_certain=len(points) > 1 or width > 1)
    return None


def as_points(rows: list[tuple[int, list[str]]], width: int, is_certain: bool) -> TypedForm:
    """Observations of `width` numbers each."""
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(
                f"Row {line + 1}: {quote(' '.join(cells))} should be "
                f"{width} numbers, with a space between them."
            )
    return TypedForm(("x", "y") if width == 2 else ("",) * width, rows, is_certain)


def label_and_number(text: str) -> TypedForm | None:
    """As in "red 12, green 9". Nothing in its shape tells that from "Ann 171, Bo 165"."""
    rows = _items(_LABEL_THEN_COUNT, text)
    # A label may hold a number, as "Day 2" does, only before a mark such as a colon.
    words = (word for _, (label, _) in rows[:TOP_ROWS] for word in label.strip('"').split())
    if any(map(starts_like_a_number, words)) and not re.search("[:=×]| [-–—] ", text):
        rows = []
    rows = rows or [(line, cells[::-1]) for line, cells in _items(_COUNT_THEN_LABEL, text)]
    labels = {fold(label) for _, (label, _) in rows}
    # Only outcomes such as heads and tails are surely counted. Beside y, n may be the trials.
    is_tally = len(labels) == len(rows) > 1 and bool(outcome_pair(labels)) and "n" not in labels
    return TypedForm(LABELLED, rows, is_certain=is_tally) if rows else None


def plain_list(line: str, options: Options, number: int) -> TypedForm:
    """Numbers, or labels. A sentence that has both is outside the grammar."""
    are_letters = re.fullmatch("[A-D]{3,}|[ACGT]{4,}", line)  # as in AABC
    items = list(line) if are_letters else list_items(line, options, number)
    check_shape(len(items))
    sample = [item for item in items[:TOP_ROWS] if not is_missing(item)]
    numbers = sum(is_numeric(item) or is_censored(item) for item in sample)
    with_numbers = sum(any(map(is_numeric, item.split())) for item in sample)
    is_sentence = with_numbers > 0 and 3 * numbers < 2 * len(sample)
    are_numbered_labels = not numbers and with_numbers == len(sample)
    # A formula, a call such as rep(1, 14), or numbering as in "1. 171 2. 165".
    has_notation = re.search(r"(?<![<>])=|±|\w\(|\(\d|\[|^1\. \S*\d 2\. \S*\d( |$)", line)
    if has_notation or (is_sentence and not are_numbered_labels):
        raise refusal(line, number)
    if re.search(r"(?<![\d.,])[1-9]\d{0,2} 0\d\d\b", line) and not are_strings_of_flips(sample):
        raise ValueError(f"Row {number}: write a number such as 1 000 without spaces, as 1000.")
    return TypedForm(LIST, [(0, [item]) for item in items])


def list_items(line: str, options: Options, number: int) -> list[str]:
    """The values on one line of a list. Commas part them, unless they are within numbers."""
    line = line.strip().removesuffix(".").replace(" / ", "/")
    pieces = re.split(r" *+[,;\t] *+| +", line, maxsplit=2 * MAX_ROWS)
    check_shape(len(pieces) * 2 // 3)
    if 2 * sum(map(starts_like_a_number, pieces[:TOP_ROWS])) >= len(pieces[:TOP_ROWS]):
        words = re.split(r",? and | *+[;\t] *+|, +| +", line.rstrip(",;"))
        return [item for word in words for item in _split_at_commas(word, line, options, number)]
    if re.search(r"[,;\t]", line):
        # Labels hold spaces only where something else parts them.
        pieces = re.split(r"[,;\t]", line)
    elif outcome_pair(line.split("/")):
        pieces = line.split("/")
    return [piece.strip("\"' ") for piece in pieces]


def _split_at_commas(word: str, line: str, options: Options, number: int) -> list[str]:
    """A word such as 1,52 is one number or two, and only the person knows which."""
    if "," not in word or options.separator == ",":
        return word.split(",")
    marks = decimal_marks(word)
    if not marks or (options.decimal == "." and "." not in marks):
        return word.split(",")
    if options.decimal or options.separator == "" or "." in word:
        return [word]
    if word == line and word.count(",") > 1 and ",0" not in word:
        return word.split(",")  # as in 100,200,300
    meant = {",": word.replace(",", "."), ".": word.replace(",", "")}
    answers = [Answer(f"{quote(word)} is {meant[mark]}", {"decimal": mark}) for mark in marks]
    answers.append(Answer(f"{quote(word)} is {word.replace(',', ' and ')}", {"separator": ","}))
    raise Ambiguous(
        f"Row {number}: the comma in {quote(word)} could be within a number, or between two.",
        "decimal",
        answers,
    )


def shared_nouns(nouns: list[tuple[str, str]]) -> dict[str, str]:
    """What every sentence counts, and in what. Hours can't be added to days."""
    shared = {}
    for role, words in zip(("values", "size"), zip(*nouns, strict=True), strict=False):
        # A word may be left out, or be the singular.
        shared[role] = longest = max(words, key=len)
        for word in words:
            if not fold(longest).startswith(fold(word).removesuffix("y")):
                raise ValueError(
                    f"{quote(word)} and {quote(longest)} can't be counted together. Count the same "
                    "thing in the same unit each time, as in 14/20, 7/10."
                )
    return shared


def refusal(text: str, number: int) -> ValueError:
    """The message for text outside the grammar, with the nearest form to copy."""
    numbers = re.findall(_NUMBER, text[:400])
    keyed = re.findall(rf"(?i)\b(n|mean|sd)\b[ =:]*({_NUMBER})", text[:400])
    if keyed:
        given = {key.casefold(): value for key, value in keyed}
        name = re.match(r"(?i)\s*(?!(?:n|mean|sd)\b)([^\W\d]\w*)", text)
        form = ", ".join(f"{key}={given.get(key, '…')}" for key in ("n", "mean", "sd"))
        form = f"{name[1]}: {form}" if name else form
    elif re.search(r"±|\+/?-", text):
        form = "28 ± 15, which is an estimate and its standard error"
    elif len(numbers) <= 2:
        form = "14 heads in 20 flips"
    else:
        form = "4.1 5.2 3.9 for measurements, or red 12, green 9 for counts of labels"
    return ValueError(f"Row {number}: {quote(text)} can't be read. Write it like this: {form}")
