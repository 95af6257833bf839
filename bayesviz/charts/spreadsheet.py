"""A picture's tables as one CSV file."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesviz.charts.picture import DECORATIONS, LOOK, Picture, Rows

# Columns that only place a mark.
_PLACING = (*LOOK, "piece", "left", "right", "height", "pile", "align", "lift")


def inert(text: str) -> str:
    """Keep a spreadsheet from running a cell as a formula, also where it splits on semicolons."""
    return re.sub(r"""(^|;)(?=[\s"]*[-=+@])""", r"\1'", text)


def _records(rows: Rows, frames: int) -> Iterator[dict[str, Any]]:
    """A row that stays on from frame to frame is listed once, with the frame in which it comes."""
    if rows.frames:
        for frame in range(frames):
            yield from ({"frame": frame, **row} for row in rows.records(frame))
    elif rows.since is not None:
        yield from Rows({"frame": np.asarray(rows.since, int).reshape(-1), **rows.columns}).records(
            0
        )
    else:
        yield from Rows(rows.columns).records(0)


def to_csv(picture: Picture) -> bytes:
    """Every table but those that only decorate, and without the trails of earlier frames."""
    records = [
        {"series": name, **record}
        for name, table in picture.tables.items()
        for rows in table
        if not name.endswith(DECORATIONS) and not rows.lag
        for record in _records(rows, picture.last + 1)
    ]
    names = dict.fromkeys(["series", "frame", *(name for row in records for name in row)])
    out = io.StringIO()
    writer = csv.DictWriter(out, [n for n in names if n not in _PLACING], extrasaction="ignore")
    writer.writeheader()
    for row in records:
        writer.writerow({name: inert(v) if isinstance(v, str) else v for name, v in row.items()})
    return out.getvalue().encode("utf-8-sig")
