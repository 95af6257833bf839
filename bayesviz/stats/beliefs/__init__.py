"""Priors and posteriors. Each kind states Bayes' theorem once."""

from bayesviz.stats.beliefs.base import Belief
from bayesviz.stats.beliefs.conjugate import Conjugate, conjugate_behind
from bayesviz.stats.beliefs.mixture import Mixture, mix
from bayesviz.stats.beliefs.points import Points
from bayesviz.stats.beliefs.restricted import Restricted
from bayesviz.stats.errors import ImproperError

__all__ = [
    "Belief", "Conjugate", "ImproperError", "Mixture", "Points", "Restricted",
    "conjugate_behind", "mix",
]  # fmt: skip
