"""What every one-dimensional law answers to."""

import numpy as np

from bayesviz.marginals import count_shape, density_shape
from bayesviz.marginals.readable import Piece, Readable, check_probability, elementwise

__all__ = ["Marginal", "Piece", "elementwise"]


class Marginal(Readable):
    """A law's readings, and its shape, which is found from them."""

    def hdi(self, level: float = 0.95) -> list[Piece]:
        """The highest-density region, as (low, high) pieces."""
        check_probability(level, "An interval's level")
        self._refuse_batch()
        return (count_shape if self.counts else density_shape).highest_region(self, level)

    def modes(self) -> list[float]:
        """Every peak. Spikes of 1% or more in all outrank any density. A flat one has no peak."""
        self._refuse_batch()
        return (count_shape if self.counts else density_shape).modes(self)

    def mode(self) -> float:
        """The highest peak, or nan where there is no single one."""
        peaks = np.array(self.modes())
        spikes = self.counts or self.atoms()[1].sum() >= density_shape.LIGHT
        heights = self.logpmf(peaks) if spikes else self.logpdf(peaks)
        best = peaks[heights >= heights.max(initial=-np.inf) - 1e-9]
        return float(best[0]) if len(best) == 1 else np.nan

    def turning_points(self) -> list[float]:
        return density_shape.find_turning_points(self)

    def _refuse_batch(self) -> None:
        if self.batch.ndim:
            raise ValueError("Modes and highest-density regions take one belief, not a path.")
