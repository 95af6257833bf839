"""One category's chance under a Dirichlet belief, when another's is truncated."""

from functools import cached_property

import numpy as np

from bayesviz.marginals import Beta, Marginal, Moved, Truncated
from bayesviz.marginals.averaged import Compound
from bayesviz.marginals.base import elementwise
from bayesviz.numerics import Floats, quiet

# Up to this second shape, a beta density ends too abruptly to average over fixed nodes.
ABRUPT = 4


def share_of_rest(share: Beta, taken: Floats) -> Marginal:
    return Moved(share, 0, np.maximum(1 - taken, 1e-16))


class ShareOfRest(Compound):
    """A beta share of what a truncated chance leaves over."""

    def __init__(self, taken: Truncated, share: Beta) -> None:
        super().__init__(taken, lambda p: share_of_rest(share, p))
        self.taken, self.share = taken, share
        if not self.batch.ndim and share.beta < ABRUPT:
            self._narrow, self.fewest_nodes = -1, np.inf

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        # Bayes' theorem: the untruncated density, times the chance of the range given x.
        first, own, rest = self.taken.whole.arguments[0], *self.share.arguments
        left = np.maximum(1 - x, 1e-300)
        allowed = Beta(first, rest).log_between(self.taken.low / left, self.taken.high / left)
        height = Beta(own, first + rest).logpdf(x) + allowed - self.taken.log_mass
        return np.where(allowed > -np.inf, height, -np.inf)

    @cached_property
    def _ranges(self) -> Floats:
        return np.array([law.interval(1 - 1e-13) for law in (self.share, self.taken)])

    @quiet
    def _window(self, x: Floats) -> tuple[Floats, Floats]:
        (least, most), taken = np.maximum(self._ranges, 1e-300)
        return np.clip(1 - x / least, *taken), np.clip(1 - x / most, *taken)
