"""An update in LaTeX, with its live numbers."""

import re
from typing import Any

import numpy as np

from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.summary import Summary


def update_equations(prior: Conjugate, s: Summary) -> list[str]:
    """Each hyperparameter's update in LaTeX: in symbols, with the live numbers, and its result."""
    model, posterior = prior.model, prior.absorb(s)
    formulas = model.formulas
    values = {**prior.distribution.textbook, **model.formula_values(s)}
    lines = []
    for name, template in formulas.updates.items():
        symbolic = re.sub("<(\\w+)>", lambda found: f"{{{formulas.symbols[found[1]]}}}", template)
        numeric = re.sub("<(\\w+)>", lambda found: latex(values[found[1]], guard=True), template)
        result = latex(posterior.distribution.textbook[name])
        lines.append(f"{formulas.symbols[name]}' = {symbolic} = {numeric} = {result}")
    return lines


def latex(value: Any, guard: bool = False) -> str:
    """A number, a column or a matrix. `guard` brackets a number that a power would garble."""
    x = np.squeeze(value)
    if x.ndim:
        rows = (" & ".join(map(latex, np.atleast_1d(row))) for row in x)
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    if np.isinf(x):
        return r"\infty" if x > 0 else r"-\infty"
    digits = 12 if 1e5 <= abs(x) < 1e15 else 6
    mantissa, _, power = f"{x + 0.0:.{digits}g}".partition("e")
    text = rf"{{{mantissa} \times 10^{{{int(power)}}}}}" if power else mantissa
    return f"({text})" if guard and (x < 0 or power) else text
