"""Numbers to charts. A `Picture` is tidy tables, and the Altair chart that draws them."""

from bayesviz.charts.axis import Axis
from bayesviz.charts.notebook import chart, page_chart
from bayesviz.charts.picture import Picture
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
    "Picture",
    "Style",
    "chart",
    "page_chart",
]
