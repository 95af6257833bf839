"""One-dimensional laws: what a belief says about one parameter, or predicts for one total."""

from bayesviz.marginals.atoms import Atoms
from bayesviz.marginals.averaged import Average, compound
from bayesviz.marginals.base import Marginal, Piece
from bayesviz.marginals.bell import Gaussian, StudentT
from bayesviz.marginals.beta import Beta, BetaPrime
from bayesviz.marginals.comparing import chance_largest, difference, ratio
from bayesviz.marginals.continuous import Continuous
from bayesviz.marginals.counts import (
    BetaBinomial,
    BinomialCount,
    Count,
    NegativeBinomial,
    PoissonCount,
)
from bayesviz.marginals.gamma import Gamma, InverseGamma
from bayesviz.marginals.mixture import Blend
from bayesviz.marginals.moved import Moved
from bayesviz.marginals.panels import Panels
from bayesviz.marginals.stacked import Stacked
from bayesviz.marginals.truncated import Truncated
from bayesviz.marginals.waiting import BetaNegativeBinomial

__all__ = [
    "Atoms", "Average", "Beta", "BetaBinomial", "BetaNegativeBinomial", "BetaPrime",
    "BinomialCount", "Blend",
    "Continuous", "Count", "Gamma", "Gaussian", "InverseGamma", "Marginal", "Moved",
    "NegativeBinomial", "Panels", "Piece", "PoissonCount", "Stacked", "StudentT", "Truncated",
    "chance_largest", "compound", "difference", "ratio",
]  # fmt: skip
