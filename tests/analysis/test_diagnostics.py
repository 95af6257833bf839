"""The diagnostics of Markov chains, against ArviZ and the theory of an autoregression."""

import warnings

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import signal

from bayesviz.analysis.diagnostics import autocorrelation, effective_size, r_hat

with warnings.catch_warnings(action="ignore"):
    import arviz


def autoregression(rho, shape, seed=1):
    return signal.lfilter([1], [1, -rho], RandomState(seed).standard_normal(shape), axis=1)


CHAINS = {
    "independent": autoregression(0, (4, 500)),
    "slow": autoregression(0.95, (4, 501)),
    "alternating": autoregression(-0.7, (2, 300)),
    "short": autoregression(0.9, (2, 20)),
    "apart": autoregression(0.3, (4, 200)) + np.arange(4)[:, None],
    "one wide": autoregression(0.3, (4, 200)) * [[1], [1], [1], [5]],
    "with repeats": np.repeat(autoregression(0.5, (3, 60)), 4, axis=1),
}


@pytest.mark.parametrize("draws", CHAINS.values(), ids=CHAINS)
def test_they_agree_with_arviz(draws):
    assert effective_size(draws) == pytest.approx(float(arviz.ess(draws)), rel=1e-9)
    assert effective_size(draws[:1]) == pytest.approx(float(arviz.ess(draws[:1])), rel=1e-9)
    assert r_hat(draws) == pytest.approx(float(arviz.rhat(draws)), rel=1e-9)


@pytest.mark.parametrize("rho", [0, 0.5, 0.8])
def test_an_autoregression(rho):
    draws = autoregression(rho, (1, 10_000))
    assert autocorrelation(draws[0])[1] == pytest.approx(rho, abs=0.03)
    assert effective_size(draws) == pytest.approx(1e4 * (1 - rho) / (1 + rho), rel=0.2)


def test_a_batch_equals_each_alone():
    each = [autoregression(rho, (4, 100)) for rho in (0, 0.6, 0.99)]
    for measure in effective_size, r_hat:
        assert measure(np.stack(each, axis=-1)) == pytest.approx([measure(x) for x in each])


def test_chains_that_never_move_have_no_diagnostics():
    assert np.isnan([effective_size(np.ones((2, 50))), r_hat(np.ones((2, 50)))]).all()
