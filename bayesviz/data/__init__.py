"""The kinds of data. Nothing else asks which kind it has: it asks the kind."""

from bayesviz.data.counts import Events, Failures
from bayesviz.data.labels import Labels
from bayesviz.data.numbers import Measurements, Waits
from bayesviz.data.successes import Successes
from bayesviz.data.vectors import Pairs, Vectors

__all__ = [
    "Events", "Failures", "Labels", "Measurements", "Pairs", "Successes", "Vectors", "Waits",
]  # fmt: skip
