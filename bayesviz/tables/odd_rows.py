"""The questions about rows that may not be data, such as a total or a sentence."""

import numpy as np

from .column_types import NUMERIC, ColumnType
from .records import Ambiguous, listed, quote
from .table import DataTable

# So many rows at the top, and at the foot, are looked at.
_FIRST_ROWS, _LAST_ROWS = 3, 8
_SUMMARY = r"^.{0,30}\b(totals?|sum|mean|average)\b.{0,30}$"


@np.errstate(all="ignore")
def ask_about_odd_rows(table: DataTable) -> None:
    """Raise `Ambiguous` if the table begins or ends with rows that may not be data."""
    _ask_about_sentence(table)
    data = table.left_out.data()
    count, rows = len(data), table.grid.numbers[data]
    if table.source.is_list or count < 3:
        return
    columns = {name: table.cells(name)[data] for name in table.names}
    numeric = [name for name in columns if table.types[name] in NUMERIC]
    numbers = {name: columns[name].numbers(table.decimal) for name in numeric}

    # A row is odd if it has words where the rest have numbers, or lacks a label that they have.
    no_digits = np.full(count, bool(numeric))
    has_words, lacks_label, is_called_total = np.zeros((3, count), bool)
    for name, cells in columns.items():
        is_called_total |= cells.matching(_SUMMARY)
        if name in numeric:
            no_digits &= ~cells.matching(r"^\W*\d")
            has_words |= np.isnan(numbers[name]) & ~table.missing(name)[data]
        elif 3 * (empty := cells.among([""])).sum() <= count:
            lacks_label |= empty & ~empty[_FIRST_ROWS:-_LAST_ROWS].any()
    is_odd = (no_digits & has_words) | lacks_label

    def is_summary(at: int, rest: slice) -> bool:
        if is_called_total[at]:
            return not is_called_total[rest].any()
        names = [name for name in numeric if table.types[name] != ColumnType.COUNTER]
        names = [name for name in names if not np.isnan(numbers[name][at])]
        is_at_an_end = at in (0, count - 2, count - 1) and bool(names)
        return is_at_an_end and all(_sums_up(numbers[n][at], numbers[n][rest]) for n in names)

    first = min(int(is_odd.argmin()), _FIRST_ROWS) or int(is_summary(0, slice(1, None)))
    if first and rows[0] not in table.options.kept:
        raise _question(table, data[:first])
    foot = range(max(count - _LAST_ROWS, 2), count)
    starts = [at for at in foot if is_odd[at:].all() or is_summary(at, slice(at))]
    # After a blank row, a row without numbers begins a note or a second table.
    for at in np.flatnonzero((np.diff(rows) > 1) & no_digits[1:]) + 1:
        if has_words[at] or no_digits[at:].all():
            starts.append(int(at))
    if starts := [at for at in starts if rows[at] not in table.options.kept]:
        raise _question(table, data[min(starts) :])


def _ask_about_sentence(table: DataTable) -> None:
    """In a typed list of labels, some repeat. Words that don't may be a sentence."""
    is_settled = table.options.kept or table.options.not_missing
    if is_settled or not table.source.is_form or table.types.get("values") != ColumnType.NAMES:
        return
    # A cell such as 158cm is reported later, as a number that can't be read.
    if not table.cells("values").matching(r"^\W*\d").any():
        raise Ambiguous.about(
            "kept",
            f"This would count each of these labels once: {listed(table.labels('values', 50))}. "
            "If you meant something else, write it like 14/20 or like red, blue, red.",
            {(1,): "Yes, count them as labels"},
        )


def _sums_up(value: float, others: np.ndarray) -> bool:
    """Whether the value is the sum or the mean of the others, and hardly so by chance."""
    others = others[~np.isnan(others)]
    if np.count_nonzero(others) < 3 or value in others:
        return False
    decimals = next((d for d in range(9) if round(value, d) == value), 9)
    step = 10.0**-decimals
    # Data often lie near their mean, so it must be written more finely than they are spread.
    is_fine = 50 * step <= others.std() or np.allclose(others, others.round(decimals - 1))
    is_mean = decimals and is_fine and abs(value - others.mean()) <= step / 2
    return bool(is_mean or np.isclose(value, others.sum(), rtol=1e-9, atol=0))


def _question(table: DataTable, places: np.ndarray) -> Ambiguous:
    numbers, row = table.grid.numbers[places].tolist(), table.grid.rows(places[:1])[0]
    which = f"Row {row.number}, {quote(row.text)}, is"
    if len(numbers) > 1:
        which = f"Rows {row.number} to {numbers[-1]}, from {quote(row.text)} on, are"
    text = f"{which} unlike the other rows. A total, a note or a row of units is not data."
    return Ambiguous(text, "dropped", table.options.answers_about(numbers))
