"""Priors and posteriors. Each kind states Bayes' theorem once."""

from bayesviz.beliefs.base import Belief, ImproperError
from bayesviz.beliefs.conjugate import Conjugate, conjugate_behind
from bayesviz.beliefs.free_form import FreeForm
from bayesviz.beliefs.mixture import Mixture, mix
from bayesviz.beliefs.points import Points
from bayesviz.beliefs.restricted import Restricted

__all__ = [
    "Belief", "Conjugate", "FreeForm", "ImproperError", "Mixture", "Points", "Restricted",
    "conjugate_behind", "mix",
]  # fmt: skip
