"""A mixture's network for three points, before and after its parameters are integrated out."""

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.style import INK, LIKELIHOOD, MARK, POSTERIOR, TRUTH, Style

HEIGHT = 440
COLUMNS = np.array([-1.0, 0.0, 1.0])
# The rows, from the top, and how far a line stops short of a node's centre.
ALPHA, WEIGHTS, LABELS, DATA, PARAMETERS, PRIOR_ROW = 5.0, 4.1, 2.9, 1.9, 0.7, -0.2
GAP = 0.3
UNKNOWN = POSTERIOR.thick(11).faded(0.35)
OBSERVED = Style(LIKELIHOOD.color, symbol="square", width=11, opacity=0.35)


def _arrows(figure: Figure, start: float, end: float, to_all: bool, from_all: bool = False) -> None:
    """From one row to another: node to node, or branching from one node to three."""
    way = np.sign(end - start)
    x, first, tip = COLUMNS if to_all else 0, start + way * GAP, end - way * (GAP + 0.08)
    if to_all and not from_all:
        fork = tip - way * 0.28
        figure.rules([0, -1], [first, fork], [0, 1], fork, MARK)
        first = fork
    figure.rules(x, first, x, tip, MARK)
    figure.points(x, tip, Style(INK, symbol="triangle-up" if way > 0 else "triangle-down", width=3))


def _ties(figure: Figure, row: float, way: int, style: Style) -> None:
    """A link between each pair in a row. The outer pair's arches over the middle node."""
    figure.rules([-0.78, 0.22], row, [-0.22, 0.78], row, style)
    x = np.linspace(-0.86, 0.86, 31)
    figure.line(x, row + way * (0.72 - 0.5 * (x / 0.86) ** 2), style)


def draw_network(figure: Figure, collapsed: bool) -> None:
    figure.x = Axis("", -1.6, 1.6, ticks=())
    figure.y = Axis("", -0.5, 5.3, ticks=())
    for row, letter, style in (LABELS, "z", UNKNOWN), (DATA, "x", OBSERVED):
        figure.points(COLUMNS, row, style)
        for x, index in zip(COLUMNS, "₁₂₃", strict=True):
            figure.text(x, row, letter + index)
    _arrows(figure, LABELS, DATA, to_all=True, from_all=True)
    figure.key("Sampled", UNKNOWN, "point")
    figure.key("Observed", OBSERVED, "point")
    if collapsed:
        _ties(figure, LABELS, 1, MARK.thick(2.5))
        _ties(figure, DATA, -1, TRUTH.thick(2.5))
        figure.text(0, WEIGHTS, "all labels are tied, through α")
        figure.text(0, PARAMETERS, "points in one cluster are tied,")
        figure.text(0, PARAMETERS, "through the prior", lift=-18)
        return
    figure.points(0, [WEIGHTS, PARAMETERS], UNKNOWN)
    for row, text in (ALPHA, "α"), (WEIGHTS, "π"), (PARAMETERS, "θₖ"), (PRIOR_ROW, "prior"):
        figure.text(0, row, text)
    for row, text in (WEIGHTS, "weights"), (PARAMETERS, "one a cluster"):
        figure.text(0.26, row, text, MARK.faded(0.7), "left")
    _arrows(figure, ALPHA + 0.1, WEIGHTS, to_all=False)
    _arrows(figure, WEIGHTS, LABELS, to_all=True)
    _arrows(figure, PRIOR_ROW - 0.1, PARAMETERS, to_all=False)
    _arrows(figure, PARAMETERS, DATA, to_all=True)
