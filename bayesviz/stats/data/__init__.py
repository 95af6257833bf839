"""The kinds of data. Nothing else asks which kind it has: it asks the kind."""

from bayesviz.stats.data.counts import Events, Failures
from bayesviz.stats.data.labels import Labels
from bayesviz.stats.data.numbers import Measurements, Waits
from bayesviz.stats.data.successes import Successes
from bayesviz.stats.data.vectors import Pairs, Vectors

__all__ = [
    "Events", "Failures", "Labels", "Measurements", "Pairs", "Successes", "Vectors", "Waits",
]  # fmt: skip
