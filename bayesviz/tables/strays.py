"""Rows inside a table that are not data: further headers, totals, other summaries and notes.

One sign is seldom enough, as a person may be called Max and a sum may be chance. A row goes when
its numbers follow from the others' and it also looks unlike them. With less, the reader asks.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .header import is_mistyped, is_unit
from .limits import TOP_ROWS
from .numerals import is_numeric, to_number
from .records import Ambiguous, Answer, Options, Row, quote
from .table import LeftOutRows
from .words import fold, is_missing

TOTAL, SUMMARY, NOTE = "a totals row", "a summary row", "a note below the table"
DESCRIPTION, FULL_MARKS = "a second header", "a row of highest possible values"

_HEAD_ROWS, _FOOT_ROWS, _MOST_COLUMNS, _MOST_TOTALS = 3, 20, 12, 200
_TOTALS = r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|insgesamt|合计|σ)"
_TOTAL = re.compile(rf"{_TOTALS}\W*")
_STATISTIC = re.compile(
    r"(mean|avg|median|stdev|std|st(an)?d(ard)?\.? ?dev\w*|variance|mittelwert|moyenne)\W*"
)
# These are in labels too (a rating, a name, a state), so they need the numbers to agree.
_SUMMED = re.compile(rf"\b({_TOTALS}|gesamt\w+|all|overall)\b")
_AVERAGED = re.compile(r"\b(mean|avg|average|durchschnitt|mittelwert|moyenne|all|overall)\b")
_HINT = re.compile(
    rf"{_SUMMED.pattern}|{_AVERAGED.pattern}"
    rf"|\b({_STATISTIC.pattern}|sd|sem?|min(imum)?|max(imum)?|range|count|n)\b"
)
_CEILING = re.compile(r"\b(possible|max\w*|out of|full marks)\b")
_NOTE = re.compile(r"[*†].*\w.*|(notes?|sources?|quelle|name|dtype)\s*:.*")

Statistic = Callable[[np.ndarray], float]
# What the other words of a summary claim.
_CLAIMS: dict[str, tuple[Statistic, ...]] = {
    "median": (np.median,),
    "min": (np.min,),
    "max": (np.max,),
    "range": (np.ptp,),
    r"count|\bn\b": (len,),
    "var": (np.var, lambda x: x.var(ddof=1)),
    "sd|std|dev": (np.std, lambda x: x.std(ddof=1)),
    r"\bsem?\b": (lambda x: x.std(ddof=1) / np.sqrt(len(x)),),
}


class _Verdict(NamedTuple):
    reason: str
    sure: bool = True
    likely: bool = True


class _Body:
    """The rows of a table, numbered from 0, with its columns of numbers."""

    def __init__(self, left_out: LeftOutRows, shown: list[int], decimal: str) -> None:
        self.grid, self.places, self.decimal = left_out.grid, left_out.data(), decimal
        self.shown, self.size = shown, len(self.places)
        self.is_data = np.ones(self.size, bool)
        ends = np.arange(self.size)
        ends = ends[(ends < TOP_ROWS) | (ends >= self.size - _FOOT_ROWS)]
        self.rows = dict(zip(ends.tolist(), self._read(ends), strict=True))
        self.numeric = [at for at in shown if self._is_numbers(at)]
        self.numbers = {
            at: self.grid.columns[at][self.places].numbers(decimal)
            for at in self.numeric[-_MOST_COLUMNS:]
        }

    def _read(self, rows: np.ndarray) -> list[Row]:
        shown = set(self.shown)
        return [
            Row(number, [cell * (at in shown) for at, cell in enumerate(cells + padding)])
            for number, cells in self.grid.rows(self.places[rows])
            for padding in [[""] * (len(self.grid.columns) - len(cells))]
        ]

    def _is_numbers(self, at: int) -> bool:
        cells = [row.cells[at] for row in self.rows.values() if not is_missing(row.cells[at])]
        return 2 * sum(map(is_numeric, cells)) >= max(len(cells), 1)

    def row(self, at: int) -> Row:
        return self.rows.get(at) or self._read(np.array([at]))[0]

    def data(self, start: int, end: int) -> np.ndarray:
        return start + np.flatnonzero(self.is_data[start:end])

    def peers(self, others: np.ndarray) -> list[Row]:
        """Some of these rows, to compare one with."""
        return [self.rows[at] for at in others[:TOP_ROWS].tolist() if at in self.rows]

    def terms(self, column: int, others: np.ndarray) -> np.ndarray:
        numbers = self.numbers[column][others]
        return numbers[~np.isnan(numbers)]

    def agreeing(
        self, row: Row, others: np.ndarray, statistic: Statistic, share: float = 1 / 3
    ) -> list[int]:
        """The columns in which the row has this statistic of the others, to its last digit.

        None do, unless this share of those that could tell do.
        """
        found, telling = [], 0
        for at in self.numbers:
            stated = to_number(row.cells[at], self.decimal)
            if stated is None or len(terms := self.terms(at, others)) < 2:
                continue
            # A row that goes on as the others did, with 20, 20, 20 or 1, 2, 3, is no summary.
            steps = np.diff(np.append(terms[-3:], stated))
            if np.ptp(steps) == 0 and steps[0] in (0, 1):
                continue
            places, telling = self.places_in(row.cells[at]), telling + 1
            rounding = (0.51 * 10.0**-places if places else 0) + 1e-9 * abs(stated)
            found += [at] * bool(abs(statistic(terms) - stated) <= rounding)
        return found if len(found) >= share * telling else []

    def has_next_number(self, row: Row, others: np.ndarray) -> bool:
        """Whether a first column numbers the rows, and this one with them."""
        first = next(iter(self.numbers), None)
        if first != self.shown[0] or len(self.numbers) < 2 or len(others) < 2:
            return False
        ids = np.append(self.numbers[first][others[-3:]], to_number(row.cells[first], ".") or 0)
        return bool(np.all(np.diff(ids) == 1))

    def places_in(self, cell: str) -> int:
        return len(cell.partition(self.decimal)[2])

    def lacks_cells(self, row: Row, others: np.ndarray) -> bool:
        """Whether the row has nothing in a column of words or ids that the others all fill."""
        peers = self.peers(others)
        first = next(at for at, cell in enumerate(row.cells) if cell)
        return len(peers) > 1 and any(
            not row.cells[at] and all(peer.cells[at] for peer in peers)
            for at in self.shown
            if at < first or at not in self.numeric
        )


@np.errstate(all="ignore")
def set_aside_strays(left_out: LeftOutRows, shown: list[int], options: Options) -> None:
    """Add the rows that surely aren't data to `left_out`, or ask about those that may not be."""
    body = _Body(left_out, shown, options.decimal or ".")
    kept = np.isin(body.grid.numbers[body.places], options.kept)
    _ask_about_second_table(body, kept, options)
    for find in (_headers, _named_totals, _footers, _first_row):
        if find is _headers and not options.header:
            continue
        verdicts = {at: verdict for at, verdict in find(body).items() if not kept[at]}
        if doubts := {at: verdict for at, verdict in verdicts.items() if not verdict.sure}:
            raise _question(body, doubts, options)
        for at, verdict in verdicts.items():
            body.is_data[at] = False
            left_out.add([body.places[at]], verdict.reason)


def _ask_about_second_table(body: _Body, kept: np.ndarray, options: Options) -> None:
    """After a blank row, new words above the numbers begin another table."""
    grid, numbers = body.grid, body.grid.numbers[body.places]
    has_number = np.logical_or.reduce([~np.isnan(x) for x in body.numbers.values()] or [kept])
    follows_gap = np.diff(grid.numbers, prepend=0)[body.places] > 1
    starts = np.flatnonzero(follows_gap & ~has_number & ~kept)
    for at in starts[starts > 1][:_FOOT_ROWS].tolist():
        heads = [body.row(near) for near in range(at, min(at + 2, body.size - 1))]
        is_headed = any(
            len(row.filled) >= min(2, len(body.shown))
            and not any(is_missing(row.cells[column]) for column in body.numeric[:1])
            and not any(map(is_numeric, row.filled))
            and not _HINT.search(fold(row.filled[0]))
            for row in heads
            if row.filled
        )
        if is_headed and has_number[:at].any() and has_number[at:].any():
            above, below = grid.numbers[: body.places[at]].tolist(), numbers[at:].tolist()
            answers = [
                Answer(f"Use the table {where} row {below[0]}", options.with_rows(rows, used=False))
                for where, rows in (("above", below), ("from", above))
            ]
            whole = Answer("It is all one table", options.with_rows(below[:1], used=True))
            raise Ambiguous(
                f"Row {below[0]}: {quote(body.row(at).text)} seems to begin another table.",
                "dropped",
                [*(answers if 2 * at >= body.size else answers[::-1]), whole],
            )


def _question(body: _Body, doubts: dict[int, _Verdict], options: Options) -> Ambiguous:
    first = min(doubts)
    row, verdict = body.row(first), doubts[first]
    numbers = body.grid.numbers[body.places[sorted(doubts)]].tolist()
    more = len(numbers) - 1
    answers = options.answers_about(numbers)
    also = f" So could row {numbers[1]}{f' and {more - 1} more' * (more > 1)}." if more else ""
    return Ambiguous(
        f"Row {row.number}: {quote(row.text)} could be data, or {verdict.reason}.{also}",
        "dropped",
        answers if verdict.likely else answers[::-1],
    )


def _words(row: Row) -> list[tuple[int, str]]:
    cells = enumerate(row.cells)
    return [(at, fold(cell)) for at, cell in cells if not (is_missing(cell) or is_numeric(cell))]


def _headers(body: _Body) -> dict[int, _Verdict]:
    """Units or descriptions under the header."""
    found = {}
    for at in range(min(_HEAD_ROWS, body.size - 1)):
        row, below = body.row(at), body.peers(body.data(at + 1, TOP_ROWS))
        if any(map(is_numeric, row.filled)):
            break
        over_numbers = [row.cells[column] for column in body.numeric]
        words = [cell for cell in over_numbers if not is_missing(cell) and not is_mistyped(cell)]
        if any(map(is_unit, over_numbers)):
            found[at] = _Verdict("a row of units")
        elif len(set(words)) > 1 or (at == 0 and _is_under_questions(row, below)):
            found[at] = _Verdict(DESCRIPTION)
        elif (words and len(row.filled) == 1 < len(body.shown)) or _describes(row, below):
            found[at] = _Verdict(DESCRIPTION, sure=False)
        elif not row.filled or words or not body.lacks_cells(row, body.data(at + 1, TOP_ROWS)):
            break
    return found


def _is_under_questions(row: Row, below: list[Row]) -> bool:
    """Whether it lacks the ids and dates that begin every other row, as SurveyMonkey's does."""
    is_stamped = all(all(other.cells[:3]) and is_numeric(other.cells[0]) for other in below)
    return is_stamped and len(below) > 1 and not any(row.cells[:3])


def _describes(row: Row, below: list[Row]) -> bool:
    """Whether every cell is new to its column, and one is a sentence above brief answers."""
    columns = [(cell, [other.cells[at] for other in below]) for at, cell in enumerate(row.cells)]
    later = [(cell, others[_HEAD_ROWS - 1 :] or others) for cell, others in columns if cell]
    return (
        len(below) > 1
        and not any(cell in others for cell, others in later)
        and any(
            len(cell) > 2 * max(map(len, others))
            and (
                cell.endswith(("?", "}"))
                or (cell.count(" ") > 2 and len(set(others)) < len(others))
                or (cell.count(" ") > 1 and all(map(is_numeric, others)) and not is_mistyped(cell))
            )
            for cell, others in later
        )
    )


def _named_totals(body: _Body) -> dict[int, _Verdict]:
    """Rows anywhere that are called a total, as subtotals are."""
    if not body.numeric:
        return {}
    named = body.grid.matching(rf"^{_TOTALS}\W*$|\S total$")[body.places] & body.is_data
    rows = np.flatnonzero(named).tolist()
    others = body.is_data & ~named
    everything, start, adds_up, plain = np.flatnonzero(others), 0, [], []
    for at in rows[: _MOST_TOTALS if body.size < 5000 else _FOOT_ROWS]:
        row, section = body.row(at), start + np.flatnonzero(others[start:at])
        labels = [column for column, word in _words(row) if _TOTAL.fullmatch(word)]
        adds_up.append(
            any(body.agreeing(row, terms, np.sum) for terms in (section, everything))
            or (len(section) == 1 and _repeats(body, row, body.row(section[0])))
            or (bool(labels) and (labels[0] in body.numeric or len(row.filled) == 1))
        )
        plain += [at] * bool(labels)
        start = at + 1
    if 2 * sum(adds_up) >= len(adds_up):
        return dict.fromkeys(rows, _Verdict(TOTAL))
    # "Total" may be a label, as of an eclipse.
    return dict.fromkeys(rows if plain else (), _Verdict(TOTAL, False, likely=len(rows) == 1))


def _repeats(body: _Body, row: Row, other: Row) -> bool:
    return any(row.cells[at] == other.cells[at] != "" for at in body.numeric)


def _footers(body: _Body) -> dict[int, _Verdict]:
    """The longest run of last rows that are all about the rows above them."""
    last = body.data(max(body.size - _FOOT_ROWS, 1), body.size).tolist()
    for index, start in enumerate(last):
        above, found = body.data(0, start), {}
        if not len(above):
            continue
        for at in last[index:]:
            follows = at > start or not body.is_data[at - 1]
            if not (verdict := _footer(body, at, above, follows)):
                break
            found[at] = verdict
        else:
            return found
    return {}


def _footer(body: _Body, at: int, above: np.ndarray, follows: bool) -> _Verdict | None:
    row, before = body.row(at), body.row(at - 1)
    words, peers = _words(row), body.peers(above)
    if not row.filled or all(is_missing(cell) for cell in row.filled):
        return None
    if words and any(words[0][1] == fold(peer.cells[words[0][0]]) for peer in peers):
        return None
    is_apart = row.is_apart_from(before) and _has_no_gaps(peers)
    if not any(map(is_numeric, row.filled)):
        return _remark(body, row, peers, is_apart or follows)
    if follows and not words and len(before.filled) == len(_words(before)) == 1:
        is_stated = any(_agrees(body, row, above, rule) for rule in (np.sum, np.mean))
        return _Verdict(TOTAL) if is_stated else None
    return _summary(body, row, above, is_apart=is_apart, follows=follows)


def _has_no_gaps(rows: list[Row]) -> bool:
    return bool(rows) and rows[-1].number - rows[0].number == len(rows) - 1


def _remark(body: _Body, row: Row, peers: list[Row], is_apart: bool) -> _Verdict | None:
    """A last row of words alone."""
    at, label = _words(row)[0]
    is_alone = len(row.filled) == 1
    if _TOTAL.fullmatch(label) or (body.numeric and _STATISTIC.fullmatch(label)):
        return _Verdict(TOTAL if _TOTAL.fullmatch(label) else SUMMARY)
    is_sentence = label.count(" ") >= (1 if is_apart else 2) and not is_mistyped(row.cells[at])
    stands_out = bool(body.numeric) and (is_apart or any(len(peer.filled) > 1 for peer in peers))
    if _NOTE.fullmatch(label) or (is_alone and is_sentence and stands_out):
        return _Verdict(NOTE) if is_alone or body.numeric else None
    return None


def _agrees(body: _Body, row: Row, others: np.ndarray, statistic: Statistic) -> bool:
    return bool(body.agreeing(row, others, statistic))


def _summary(
    body: _Body, row: Row, others: np.ndarray, *, is_apart: bool = False, follows: bool = False
) -> _Verdict | None:
    """A row with numbers, which may be worked out from the others."""
    words = _words(row)
    label = words[0][1] if words else ""
    is_hinted, lacks = bool(_HINT.search(label)), body.lacks_cells(row, others)
    is_nameless = lacks and not words
    sums, means = (body.agreeing(row, others, rule) for rule in (np.sum, np.mean))
    sums = [at for at in sums if np.count_nonzero(body.terms(at, others)) > 1]
    reason = TOTAL if sums else SUMMARY
    # A word among numbers is no name. Nor is a row's own name ever only "Mean".
    if is_hinted and (words[0][0] in body.numeric or _STATISTIC.fullmatch(label)):
        return _Verdict(reason)
    if body.has_next_number(row, others):
        return None
    if (sums and _SUMMED.search(label)) or (means and _AVERAGED.search(label)):
        return _Verdict(reason, sure=len(others) > 2 or bool(sums) or lacks)
    if not words and ((sums and (lacks or is_apart)) or ((sums or means) and follows)):
        return _Verdict(reason, sure=lacks or len(others) > 2)
    claimed = [rules for claim, rules in _CLAIMS.items() if follows or re.search(claim, label)]
    is_other = (is_hinted or follows) and any(
        body.agreeing(row, others, rule, share=1) for rules in claimed for rule in rules
    )
    if (is_other or sums or means) and (follows or (is_hinted and is_apart)):
        return _Verdict(reason, sure=is_other and (is_hinted or is_nameless))
    if follows and (is_hinted or is_nameless):
        return _Verdict(reason, sure=False)
    is_rare = _is_rare_sum(body, sums, others) or _is_rare_mean(body, row, means, others)
    if is_other or is_rare or ((sums or means) and (lacks or is_apart)):
        return _Verdict(reason, sure=is_nameless and is_rare)
    # A "class average" may be rounded, weighted, or of rows that have since gone.
    *qualifiers, noun = label.split() or [""]
    is_titled = bool(qualifiers and (_SUMMED.match(noun) or _AVERAGED.match(noun)))
    return (
        _Verdict(reason, sure=False) if is_titled or (is_hinted and (lacks or is_apart)) else None
    )


def _is_rare_sum(body: _Body, columns: Sequence[int], others: np.ndarray) -> bool:
    """Whether these sums would seldom be chance, as that of 1, 2, 3 may be."""
    terms = [body.terms(at, others) for at in columns]
    terms = [column[column > 0] for column in terms if column.min() >= 0]
    count, total = sum(map(len, terms)), sum(column.sum() for column in terms)
    return (count >= 3 and total >= 20) or count >= 5


def _is_rare_mean(body: _Body, row: Row, columns: Sequence[int], others: np.ndarray) -> bool:
    """Whether a mean has more digits than any value, or holds in several columns that vary."""
    peers = body.peers(others)
    return len(peers) > 2 and (
        sum(np.ptp(body.terms(at, others)) > 4 for at in columns) > 2
        or any(
            body.places_in(row.cells[at]) > max(body.places_in(peer.cells[at]) for peer in peers)
            for at in columns
        )
    )


def _first_row(body: _Body) -> dict[int, _Verdict]:
    """A total, or a gradebook's full marks, above the data."""
    data = body.data(0, body.size)
    filled = [at for at in data[:_HEAD_ROWS].tolist() if any(map(is_numeric, body.row(at).filled))]
    if not filled or len(others := data[data > filled[0]]) < 2:
        return {}
    row = body.row(first := filled[0])
    stated = {at: numbers[first] for at, numbers in body.numbers.items()}
    stated = {at: number for at, number in stated.items() if not np.isnan(number)}
    is_highest = bool(stated) and all(
        np.all(body.terms(at, others) <= number) for at, number in stated.items()
    )
    words = _words(row)
    label = words[0][1] if words else ""
    lacks_id = any(not row.cells[at] for at in body.numeric[:1] if stated and at < min(stated))
    signs = (body.lacks_cells(row, others) or lacks_id) + bool(
        _CEILING.search(label) and label != "max"
    )
    if is_highest and signs:
        return {first: _Verdict(FULL_MARKS, sure=signs > 1)}
    if words and _is_rare_sum(body, body.agreeing(row, others, np.sum), others):
        return {first: _Verdict(TOTAL, sure=bool(_HINT.search(label)))}
    return {}
