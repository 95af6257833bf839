"""A belief as a notebook shows it."""

import numpy as np

from bayesviz.beliefs.base import Belief
from bayesviz.escaping import plain
from bayesviz.wording import interval_text, moment


def as_markdown(belief: Belief) -> str:
    heading = f"**{plain(repr(belief))}**"
    if not np.all(belief.proper):
        return f"{heading} (improper)"
    if belief.marginal().batch.ndim:
        return heading
    lines = [heading, "", "| | mean | sd | 95% interval |", "|---|---|---|---|"]
    for j, parameter in enumerate(belief.model.parameters):
        law = belief.marginal(j)
        cells = [parameter.symbol, moment(law, "mean"), moment(law, "std"), interval_text(law)]
        lines.append(f"| {' | '.join(map(plain, cells))} |")
    return "\n".join(lines)
