"""Files and typed text to tables, and tables to a model's observations."""

from .limits import MAX_BYTES
from .numerals import read_number, read_share
from .observations import Observations
from .picking import pick
from .records import Ambiguous, Answer, Columns, Options, listed, quote, shorten
from .sources import read_bytes, read_table, read_text
from .table import DataTable
from .typed import written_name

__all__ = [
    "MAX_BYTES",
    "Ambiguous",
    "Answer",
    "Columns",
    "DataTable",
    "Observations",
    "Options",
    "listed",
    "pick",
    "quote",
    "read_bytes",
    "read_number",
    "read_share",
    "read_table",
    "read_text",
    "shorten",
    "written_name",
]  # fmt: skip
