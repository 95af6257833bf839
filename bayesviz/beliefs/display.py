"""A belief as a notebook shows it."""

from collections.abc import Mapping

from bayesviz.escaping import plain
from bayesviz.marginals import Marginal
from bayesviz.wording import interval_text, moment


def as_markdown(name: str, laws: Mapping[str, Marginal]) -> str:
    """A heading, and a row for each parameter's symbol and law."""
    lines = [f"**{plain(name)}**"]
    if laws:
        lines += ["", "| | mean | sd | 95% interval |", "|---|---|---|---|"]
    for symbol, law in laws.items():
        cells = [symbol, moment(law, "mean"), moment(law, "std"), interval_text(law)]
        lines.append(f"| {' | '.join(map(plain, cells))} |")
    return "\n".join(lines)
