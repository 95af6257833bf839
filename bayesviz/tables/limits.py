"""How much data is accepted."""

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 60 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 2_000_000
# Titles and the header are sought in this many rows, which don't count towards MAX_ROWS.
TOP_ROWS = 50


class TooLargeError(ValueError):
    """The data exceed a limit."""


def check_shape(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS + TOP_ROWS:
        raise too_large(f"{MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise too_large(f"{MAX_COLUMNS} columns")
    if rows * columns > MAX_CELLS:
        raise too_large(f"{MAX_CELLS:,} cells")


def too_large(limit: str) -> TooLargeError:
    return TooLargeError(
        f"The data exceed the limit of {limit}. Keep only the rows and columns that you need."
    )
