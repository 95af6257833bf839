# mypy: ignore-errors
# ruff: noqa: ANN001, ANN002, ANN202, ANN204
# ruff: noqa: ANN
"""The former names of `bayesviz.models`, for callers that haven't moved yet."""

import sys
from dataclasses import replace
from functools import wraps

import numpy as np

from bayesviz import models
from bayesviz.beliefs import Conjugate, Restricted, conjugate_behind
from bayesviz.core import contract, declarations, matrices, prior
from bayesviz.models import MODELS, Model

__all__ = ["MODELS", "Model", "matrices"]

for _name, _module in list(sys.modules.items()):
    if _name.startswith("bayesviz.models."):
        sys.modules[_name.replace(".models.", ".families.")] = _module
contract.Mathematics = contract.SamplingModel
sys.modules["bayesviz.core.mathematics"] = contract
declarations.Hyper, declarations.Spelling = dict, prior.Spelling


class _Hyper(dict):
    """A dict of hyperparameters that also answers as their distribution."""

    def __init__(self, distribution):
        shape = distribution.batch_shape
        super().__init__((distribution[...] if shape else distribution).values)
        self.distribution = distribution

    def __getattr__(self, name):
        return getattr(self.__dict__.get("distribution"), name)


def _new(model, h):
    if not isinstance(h, dict):
        return h
    return model.family.from_values({name: np.asarray(x, float) for name, x in h.items()})


def _taking_dicts(method):
    @wraps(method)
    def wrapper(model, h, *rest):
        result = method(model, _new(model, h), *rest)
        old = isinstance(h, dict) and isinstance(result, prior.ConjugatePrior)
        return _Hyper(result) if old else result

    return wrapper


def _spellings(model, typical):
    return {
        name: replace(
            spelling,
            read=lambda h, read=spelling.read: read(_new(model, h)),
            write=lambda h, given, write=spelling.write: _Hyper(write(_new(model, h), given)),
        )
        for name, spelling in model.spellings(typical).items()
    }


for _model in (*MODELS.values(), models.Regression):
    for _name in ("predictive", "strength", "with_mean"):
        setattr(_model, _name, _taking_dicts(getattr(_model, _name)))
for _name in ("units", "size_keyword", "whole_units", "deal", "as_data", "from_summary"):
    setattr(Model, _name, property(lambda model, name=_name: getattr(model.kind, name)))
Model.width = 1
Model.data_kind = property(lambda model: model.kind.name)
Model.prior_name = property(lambda model: model.family.__name__)
Model.default_hyper = lambda model, typical: _Hyper(model.weak(typical))
Model.other_spellings = _spellings
Model.marginal = lambda model, h, j: _new(model, h).marginal(j)
Model.mean_weight = lambda model, h, j: _new(model, h).weight(j)
Model.regions = lambda model, h, j, level: _new(model, h).regions(j, level)
Model.draw = lambda model, h, j, values, rng: _new(model, h).draw_given(j, values, rng)
Conjugate.h = property(lambda belief: _Hyper(belief.distribution))
Restricted.j = property(lambda belief: belief.held)
Restricted.whole = property(conjugate_behind)
_init = Conjugate.__init__
Conjugate.__init__ = lambda belief, model, distribution, h=None: _init(
    belief, model, _new(model, h or distribution)
)
