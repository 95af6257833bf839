"""Distributions of one number: what a belief says about a parameter, or predicts for a total."""

from bayesviz.stats.distributions.atoms import Atoms
from bayesviz.stats.distributions.averaged import compound
from bayesviz.stats.distributions.base import Marginal, Piece
from bayesviz.stats.distributions.beta import BetaDistribution, BetaPrime
from bayesviz.stats.distributions.comparing import chance_largest, difference, ratio
from bayesviz.stats.distributions.continuous import Continuous
from bayesviz.stats.distributions.counts import (
    BetaBinomial,
    BinomialCount,
    Count,
    NegativeBinomial,
    PoissonCount,
)
from bayesviz.stats.distributions.gamma import GammaDistribution, InverseGammaDistribution
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.distributions.moved import Moved
from bayesviz.stats.distributions.normal import Gaussian, StudentT
from bayesviz.stats.distributions.panels import Panels
from bayesviz.stats.distributions.shaped import Shaped
from bayesviz.stats.distributions.waiting import BetaNegativeBinomial

__all__ = [
    "Atoms",
    "BetaBinomial",
    "BetaDistribution",
    "BetaNegativeBinomial",
    "BetaPrime",
    "BinomialCount",
    "Blend",
    "Continuous",
    "Count",
    "GammaDistribution",
    "Gaussian",
    "InverseGammaDistribution",
    "Marginal",
    "Moved",
    "NegativeBinomial",
    "Panels",
    "Piece",
    "PoissonCount",
    "Shaped",
    "StudentT",
    "chance_largest",
    "compound",
    "difference",
    "ratio",
]  # fmt: skip
