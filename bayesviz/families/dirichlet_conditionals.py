"""How one category's chance under a Dirichlet belief bears on the others."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from bayesviz.marginals import Atoms, Beta, BinomialCount, Marginal, Moved, Truncated, compound
from bayesviz.marginals.averaged import Compound, quick
from bayesviz.marginals.base import elementwise
from bayesviz.numerics import Floats, log_sum, stack

# Up to this second shape, a beta density ends too abruptly to average over fixed nodes.
ABRUPT = 4
# A range narrower than this is lost when it is taken from 1.
ALL_BUT_PINNED = 1e-14


def other_chance(alpha: Floats, j: int, law: Marginal, other: int) -> Marginal:
    """Another category's chance, when category j's follows `law`."""
    if alpha.shape[-1] == 2:
        if isinstance(law, Atoms):
            return Atoms(1 - law.values, law.log_weights)
        return Moved(law, 1, -1)
    share = Beta(alpha[..., other], np.delete(alpha, (j, other), axis=-1).sum(axis=-1))
    low, high = law.support
    if isinstance(law, Truncated) and high - low > ALL_BUT_PINNED:
        return _ShareOfRest(law, share)
    return Moved(share, 0, 1 - low + law.batch)


def count_given(chance: Marginal, m: Floats) -> Marginal:
    """A category's count in m, when its chance follows this law."""

    def kernel(p: Floats) -> Marginal:
        return BinomialCount(m, np.minimum(p, 1))

    if isinstance(chance, _ShareOfRest):
        return _OverACusp(quick(chance), kernel, cusp=1 - chance.taken.high)
    return compound(chance, kernel)


def draw_rest(alpha: Floats, j: int, values: Floats, rng: RandomState) -> Floats:
    """Every category's chance, given category j's."""
    # Gamma draws in logs, because with tiny shapes they all round to zero.
    shapes = np.delete(alpha, j)[:, None] + np.zeros(len(values))
    logs = np.log(rng.gamma(shapes + 1)) + np.log(rng.random_sample(shapes.shape)) / shapes
    return np.insert(np.exp(logs - log_sum(logs)) * (1 - values), j, values, axis=0).T


class _ShareOfRest(Compound):
    """A beta share of what a truncated chance leaves over."""

    def __init__(self, taken: Truncated, share: Beta) -> None:
        # The rest has its own law, as it can be far smaller than 1 less any float.
        mirrored = Beta(*taken.whole.arguments[::-1])
        super().__init__(
            Truncated(mirrored, 1 - taken.high, 1 - taken.low), lambda rest: Moved(share, 0, rest)
        )
        self.taken, self.share = taken, share

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        # Bayes' theorem: the untruncated density, times the chance of the range given x.
        first, own, rest = self.taken.whole.arguments[0], *self.share.arguments
        left = np.maximum(1 - x, 1e-300)
        allowed = Beta(first, rest).log_between(self.taken.low / left, self.taken.high / left)
        height = Beta(own, first + rest).logpdf(x) + allowed - self.taken.log_mass
        return np.where(allowed > -np.inf, height, -np.inf)

    def _read(self, x: Floats, method: str) -> Floats:
        if self.batch.ndim or self.share.beta >= ABRUPT:
            return super()._read(x, method)
        return self._read_around(method, x, centre=x)


class _OverACusp(Compound):
    """A rising kernel, over a density with a corner that no quadrature rule may straddle."""

    def __init__(self, mixing: Marginal, kernel: Callable[[Floats], Marginal], cusp: float) -> None:
        super().__init__(mixing, kernel)
        self.cusp = cusp

    def _read_closely(
        self, method: str, x: Floats, low: Floats, high: Floats, mass: Floats
    ) -> Floats:
        read, between = super()._read_closely, self.mixing.between
        result = read(method, x, low, high, mass)
        split = (between(low, self.cusp) > 0) & (between(self.cusp, high) > 0)
        if split.any():
            sides = stack(low[split], self.cusp), stack(self.cusp, high[split])
            below, above = (read(method, x[split], a, b, between(a, b)) for a, b in sides)
            if method.startswith("log"):
                result[split] = np.logaddexp(below, above)
            else:
                # One side has already counted the whole of the other.
                twice = getattr(self.mixing, method)(self.cusp)
                result[split] = np.clip(below + above - twice, 0, 1)
        return result
