"""Every registered model with every kind of prior, built only from what a model declares."""

from functools import cache

import numpy as np
import pytest
from numpy.random import RandomState

import bayesviz as bv

MODELS = {name: cls.starter() for name, cls in bv.MODELS.items()}
# A line predicts at some x: here, for data sets with these three.
PLACES = [1, 2, 6]
MODELS["regression"] = bv.Regression().given(
    bv.Regression().rows([[x, 0] for x in PLACES]).pooled()
)
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
# Those whose observations are identically distributed. A line's each have their own x.
without_x = {name: model for name, model in MODELS.items() if not model.x_scale}
every_model_without_x = pytest.mark.parametrize("model", without_x.values(), ids=without_x)


def lopsided(model, seed=0):
    """A conjugate prior with no symmetry for a swapped update to hide behind."""
    typical = np.array(model.default_point)
    h, rng = model.weak_prior().distribution.values, RandomState(seed)
    for field in model.hyper_fields(typical):
        if field.log:
            h = field.write(h, field.read(h) * rng.uniform(1.3, 3))
        else:
            h = field.write(h, field.read(h) + np.ptp(field.typical) * rng.uniform(0.05, 0.15))
    return model.prior(**h)


def truth(model):
    return lopsided(model).sample(1, seed=5)[0]


def observations(model, n=6, seed=1):
    anywhere = model.starter() if model.x_scale else model
    return anywhere.simulate(truth(model), n, seed)


@cache
def priors(model):
    """One proper prior of each kind, by name."""
    whole = lopsided(model)
    distribution = whole.marginal()
    kinds = {
        "conjugate": whole,
        "points": model.points(whole.sample(3, seed=2), [1, 2, 4]),
        "mixture": bv.mix([whole, lopsided(model, seed=3)], [0.3, 0.7]),
        "spike and slab": bv.mix(
            [whole.truncate(distribution.ppf(0.4), distribution.ppf(0.4)), whole], [0.4, 0.6]
        ),
        "quantiles": model.from_quantiles(
            {0.2: distribution.ppf(0.3), 0.9: distribution.ppf(0.8)}, like=whole
        ),
        "one-sided": whole.truncate(low=distribution.ppf(0.6)),
    }
    # Categories and coordinates are all treated alike, so the first and last stand for the rest.
    every = range(len(model.parameters))
    for j in every if model.x_scale else sorted({every[0], every[-1]}):
        low, high = whole.marginal(j).ppf([0.2, 0.7])
        kinds[f"truncated {j}"] = whole.truncate(low, high, of=j)
        kinds[f"pinned {j}"] = whole.truncate(high, high, of=j)
    if len(model.parameters) == 1:
        kinds["free-form"] = model.free_form(
            distribution.ppf([0.02, 0.2, 0.5, 0.7, 0.97]), [0, 3, 1, 2, 1]
        )
    return kinds


def with_priors(*prefixes):
    """Run a test on each model's priors whose kinds start so, or on all of them."""
    return pytest.mark.parametrize(
        "prior",
        [
            pytest.param(prior, id=f"{name}-{kind}")
            for name, model in MODELS.items()
            for kind, prior in priors(model).items()
            if kind.startswith(prefixes or "")
        ],
    )


every_prior = with_priors()
# One of each way in which distributions are computed. The other kinds differ only in their numbers.
every_route = with_priors("conjugate", "points", "spike", "one-sided", "free-form", "truncated 1")


def halved(whole, j):
    """The same belief, as a mixture of two truncated ones."""
    cut = whole.marginal(j).ppf(0.3)
    return bv.mix([whole.truncate(high=cut, of=j), whole.truncate(low=cut, of=j)], [0.3, 0.7])


def marginals(belief):
    return [belief.marginal(j) for j in range(len(belief.model.parameters))]


def forecasts(belief, m):
    return [belief.forecast(m, k) for k in range(len(belief.model.outcomes))]


def replicate(model, theta, m, rng):
    """One summary of m observations at each point."""
    pooled = None
    for i in range(m):
        placed = model.at(PLACES[i % 3]) if model.x_scale else model
        totals = placed.generate(theta, np.ones(len(theta)), rng)
        rows = model.rows(model.kind.as_data(totals))
        pooled = rows if pooled is None else pooled + rows
    return pooled


def assert_drawn_from(distribution, draws):
    """The distribution's cdf matches the draws' at their deciles, to 4.5 standard errors."""
    x = np.quantile(draws, [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98], method="lower")
    x = x + 1e-12 * abs(x)
    seen = (draws[:, None] <= x).mean(axis=0)
    error = np.sqrt(np.maximum(seen * (1 - seen), 1e-3) / len(draws))
    np.testing.assert_array_less(abs(distribution.cdf(x) - seen), 4.5 * error)


def assert_near_simulated(distribution, exact, x):
    """A simulation is as close as it says. Its error is two standard errors, of several."""
    assert distribution.error < 0.03
    np.testing.assert_allclose(
        distribution.cdf(x), exact.cdf(x), atol=1.5 * distribution.error, rtol=0
    )
    for moment, share in ("mean", 0.03), ("std", 0.08):
        found, wanted = getattr(distribution, moment)(), getattr(exact, moment)()
        assert np.all(np.isnan(found) | (abs(found - wanted) <= share * exact.std()))
