"""A prior's table of points, as it is typed: one point a line, then its weight."""

import re

import numpy as np

from bayesviz.scenario.format import MOST_POINTS
from bayesviz.scenario.reading import Spec
from bayesviz.stats.models import Model
from bayesviz.tables import read_number


def read_points(model: Model, text: str) -> Spec:
    """A missing weight is 1."""
    symbols, rows = [field.symbol for field in model.point_fields], []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            cells = [read_number(cell) for cell in re.split(r",?\s+|;", line.strip()) if cell]
            if len(cells) not in (0, len(symbols), len(symbols) + 1):
                raise ValueError(f"Give {', '.join(symbols)} and a weight, with spaces between.")
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
        rows += [[*cells, 1][: len(symbols) + 1]] if cells else []
    if len(rows) > MOST_POINTS:
        raise ValueError(f"The limit is {MOST_POINTS} points.")
    return {"kind": "points", "values": [r[:-1] for r in rows], "weights": [r[-1] for r in rows]}


def points_text(spec: Spec) -> str:
    lines = zip(spec["values"], np.atleast_1d(spec["weights"]), strict=True)
    return "\n".join("  ".join(f"{x:.12g}" for x in [*point, weight]) for point, weight in lines)
