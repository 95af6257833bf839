"""Data in a few words."""

import numpy as np

from bayesviz.core.mathematics import Mathematics
from bayesviz.core.summary import Summary
from bayesviz.wording import exact, number


def units_text(model: Mathematics, size: float) -> str:
    """As in "20 trials" or "1 unit of exposure"."""
    noun, space, rest = model.units.partition(" ")
    return f"{exact(size)} {noun.removesuffix('s') if size == 1 else noun}{space}{rest}"


def data_text(model: Mathematics, s: Summary) -> str:
    """The data in a few words, as in "14 successes in 20 trials"."""
    size = units_text(model, s.weight)
    if not s.weight:
        return "no data"
    if model.data_kind in ("successes", "counts"):
        name = model.outcomes[0].name
        one = name.removesuffix("es") if name.endswith("ses") else name.removesuffix("s")
        return f"{exact(s.sum)} {one if s.sum == 1 else name} in {size}"
    if model.data_kind == "numbers":
        spread = np.sqrt(s.squares) / s.weight if s.scatter.size else None
        return f"{size} with mean {number(s.mean[0], spread)}"
    return size
