"""Files and typed text to tables, and tables to a model's observations."""

from .known import count_mark, read_known
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from .numerals import read_number
from .picking import pick
from .records import Ambiguous, Columns, Kind, LeftOut, Options, Reading, Table
from .sources import read_bytes, read_table, read_text

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "Ambiguous",
    "Columns",
    "Kind",
    "LeftOut",
    "Options",
    "Reading",
    "Table",
    "count_mark",
    "pick",
    "read_bytes",
    "read_known",
    "read_number",
    "read_table",
    "read_text",
]
