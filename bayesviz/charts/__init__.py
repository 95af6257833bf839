"""Numbers to charts. A `Figure` collects shapes, and one Altair spec draws any figure."""

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.notebook import chart, page_chart
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, MUTED, PLUG_IN, POSTERIOR, PRIOR, Style

__all__ = [
    "LIKELIHOOD",
    "LOOKS",
    "MARK",
    "MUTED",
    "PLUG_IN",
    "POSTERIOR",
    "PRIOR",
    "Axis",
    "Figure",
    "Style",
    "chart",
    "page_chart",
]
