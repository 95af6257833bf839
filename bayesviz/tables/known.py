"""Typed labels whose names are known, so that nothing about the text has to be guessed."""

import re
from collections.abc import Sequence

import numpy as np

from bayesviz.stats.data.labels import count_mark

from .grid import Grid
from .layout import lay_out
from .limits import check_bytes, check_shape
from .records import Columns, Options, Row
from .table import Reading, Source, Table


def read_known(text: str, names: Sequence[str]) -> tuple[Table, Reading] | None:
    """Read a list such as "group 1, group 2 × 5"; None if it holds anything but these names."""
    check_bytes(len(text))
    label = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    mark = " *× *" + "| +" * (count_mark(names) == " ")
    item = re.compile(rf"(?i)\s*+({label})(?:(?:{mark})([0-9]{{1,11}}))? *+(?:[,;\r\n]|\Z)")
    text, at, line, found = text.rstrip(), 0, 1, []
    while at < len(text):
        if not (match := item.match(text, at)):
            return None
        found.append((line + text.count("\n", at, match.start(1)), match[1], match[2]))
        check_shape(len(found))
        line, at = line + match[0].count("\n"), match.end()
    if not found:
        return None
    lines, cells, counts = zip(*found, strict=True)
    rows = np.array(lines) if lines[0] < lines[-1] else np.arange(1, len(found) + 1)
    spelt = {name.casefold(): name for name in names}
    values = np.array([spelt.get(cell.casefold(), cell) for cell in cells], dtype=object)
    sizes = np.array([count or 1 for count in counts], dtype=float) if any(counts) else None
    grid = Grid.of(Row(row, [label]) for row, label in zip(rows.tolist(), values, strict=True))
    options = Options(decimal=".", not_missing=tuple(names))
    table = lay_out(Source(grid, options, typed=True, is_run=True), options)
    columns = Columns(tuple(table.names), "")
    return table, Reading(
        values, sizes, rows, table.left_out, columns, tuple(dict.fromkeys(values))
    )
