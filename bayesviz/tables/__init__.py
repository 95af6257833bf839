"""Files and typed text to tables, and tables to a model's observations."""

from .group_lines import names_each_number, written_name
from .grouping import group_columns, summary_columns, with_groups
from .kinds import READERS, Reader, Role
from .layout import lay_out
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, MOST_LABELS
from .numerals import read_number, read_share
from .picking import pick, settle
from .profiles import Profile
from .records import Ambiguous, Answer, Columns, Kind, Options, listed, quote, shorten
from .sources import read_bytes, read_table, read_text, split
from .table import LeftOut, LeftOutRows, Reading, Source, Table
from .workbook import is_workbook, sheets_of

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "MOST_LABELS",
    "READERS",
    "Ambiguous",
    "Answer",
    "Columns",
    "Kind",
    "LeftOut",
    "LeftOutRows",
    "Options",
    "Profile",
    "Reader",
    "Reading",
    "Role",
    "Source",
    "Table",
    "group_columns",
    "is_workbook",
    "lay_out",
    "listed",
    "names_each_number",
    "pick",
    "quote",
    "read_bytes",
    "read_number",
    "read_share",
    "read_table",
    "read_text",
    "settle",
    "sheets_of",
    "shorten",
    "split",
    "summary_columns",
    "with_groups",
    "written_name",
]
