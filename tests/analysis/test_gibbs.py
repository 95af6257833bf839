"""The mixture's samplers, against enumeration, SciPy's distributions and known clusters."""

from itertools import islice, product

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import special, stats

import bayesviz as bv
from bayesviz.analysis import mixing
from bayesviz.analysis.clustering import MOST_POINTS, Sample, obstacle, tours
from bayesviz.analysis.gibbs import FiniteMixture, chances_from, pick, pool
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import Dataset

ALPHA = 0.7
POISSON, COIN, PLANE = bv.Poisson(), bv.Binomial(), bv.MultivariateNormal(2)
COUNTS, HEADS = np.array([0, 1, 4, 9]), np.array([1, 2, 5, 3])
VECTORS = np.array([[0, 0.2], [0.6, 0.1], [1.5, 1.9], [2.6, 1.2]])
WISHART = {"mean": np.array([1, 0.5]), "kappa": 0.5, "df": 4, "scale": np.diag([1.5, 0.8])}


def poisson_evidence(held):
    rate = np.linspace(0, 40, 4001)
    likelihood = stats.poisson.pmf(COUNTS[held, None], rate).prod(axis=0)
    return np.trapezoid(likelihood * stats.gamma.pdf(rate, 3, scale=1 / 0.8), rate)


def coin_evidence(held):
    return stats.binom.pmf(HEADS[held, None], 6, [0.2, 0.7]).prod(axis=0) @ [0.6, 0.4]


def plane_evidence(held):
    """A product of one-step Student t predictives."""
    (mean, kappa, df, scale), evidence = WISHART.values(), 1.0
    for x in VECTORS[held]:
        shape = scale * (kappa + 1) / (kappa * (df - 1))
        evidence *= stats.multivariate_t(mean, shape, df - 1).pdf(x)
        scale = scale + np.outer(x - mean, x - mean) * kappa / (kappa + 1)
        mean, kappa, df = (kappa * mean + x) / (kappa + 1), kappa + 1, df + 1
    return evidence


TINY = {
    "poisson": (POISSON.prior(shape=3, rate=0.8), POISSON.rows(COUNTS), 3, poisson_evidence),
    "coins": (COIN.points([0.2, 0.7], [0.6, 0.4]), COIN.rows(HEADS, trials=6), 2, coin_evidence),
    "plane": (PLANE.prior(**WISHART), PLANE.rows(VECTORS), 2, plane_evidence),
}  # fmt: skip
tiny = pytest.mark.parametrize("name", TINY)


def enumerated(name):
    """The mixture, every grouping, and each one's joint probability with the data."""
    prior, rows, k, evidence = TINY[name]
    groupings = np.array(list(product(range(k), repeat=len(rows))))
    joints = [
        np.prod([evidence(z == c) * special.poch(ALPHA, sum(z == c)) for c in range(k)])
        for z in groupings
    ]
    joints = np.array(joints) / special.poch(k * ALPHA, len(rows))
    return FiniteMixture(prior, rows, k, ALPHA), groupings, joints


def together(groupings):
    return groupings[:, :, None] == groupings[:, None, :]


def example_mixture(name, clusters):
    scenario = Scenario.from_example(name)
    return FiniteMixture(scenario.prior.belief, Sample.of(scenario.data).rows, clusters, 1)


@tiny
def test_joint_and_conditionals_match_enumeration(name):
    mixture, groupings, joints = enumerated(name)
    assert np.exp(mixture.log_joint(groupings)) == pytest.approx(joints, rel=1e-6)
    for z in groupings:
        weights, logs = mixture.leave_out(z, np.arange(len(z)))
        assert weights.sum(axis=1) == pytest.approx(1)
        for i, chances in enumerate(chances_from(np.log(weights) + logs)):
            rivals = joints[np.delete(groupings == z, i, axis=1).all(axis=1)]
            assert chances == pytest.approx(rivals / rivals.sum(), rel=1e-6)


@tiny
@pytest.mark.parametrize("sampler", ["collapsed", "uncollapsed"])
def test_samplers_match_enumeration(name, sampler):
    mixture, groupings, joints = enumerated(name)
    # The uncollapsed chain remembers for longer, and needs more sweeps for the same precision.
    sweeps = 1500 if sampler == "collapsed" else 6000
    chain = islice(getattr(mixture, sampler)(groupings[0], RandomState(3)), sweeps)
    draws = np.array(list(chain))
    expected = np.tensordot(joints / joints.sum(), together(groupings), 1)
    assert together(draws).mean(axis=0) == pytest.approx(expected, abs=0.05)


def test_looking_ahead_gives_the_point_by_point_chain():
    mixture, rng = example_mixture("newcomb", 3), RandomState(5)
    z = RandomState(0).randint(3, size=len(mixture.rows))
    for fast in islice(mixture.collapsed(z.copy(), RandomState(5)), 12):
        for i, uniform in enumerate(rng.random_sample((len(z), 1))):
            weights, logs = mixture.leave_out(z, np.array([i]))
            z[i] = pick(chances_from(np.log(weights) + logs), uniform)[0]
        assert fast.tolist() == z.tolist()


def test_pooling_keeps_the_spread_of_data_near_1e9():
    values, held = np.array([0.5, 2, 7, 3.25]), np.array([True, False, True, True])
    pooled = pool(bv.Normal().rows(values + 1e9), held)
    assert pooled.squares == pytest.approx(3 * values[held].var(), rel=1e-9)


def test_a_move_shows_the_posterior_predictive_of_the_other_points():
    prior, rows, k, _ = TINY["poisson"]
    moves = [move for [move] in tours([FiniteMixture(prior, rows, k, ALPHA)], seed=2)]
    assert sorted(move.point for move in moves) == [0, 1, 2, 3]
    for move in moves:
        curves = move.predictives(POISSON.rows(np.arange(12)))
        for c, held in enumerate(move.others):
            rate = 0.8 + held.sum()
            expected = stats.nbinom.pmf(np.arange(12), 3 + COUNTS[held].sum(), rate / (rate + 1))
            assert curves[:, c] == pytest.approx(expected)
            assert np.exp(move.log_predictives[c]) == pytest.approx(expected[COUNTS[move.point]])


def test_arrival_is_the_first_sweep_at_the_usual_level():
    climbs = [-90, -9, -5, -6, -5, -6, -5, -6, -5], [-90, -70, -40, -20, -6, -7, -5, -6, -6]
    chains = [mixing.Chain("", np.zeros((9, 1)), np.array(logs)) for logs in climbs]
    assert mixing.arrivals(chains) == [2, 4]


def agreement(z, truth):
    """The share of pairs that two groupings treat alike."""
    return np.mean(together(z[None]) == together(truth[None]))


def test_old_faithful_splits_into_short_and_long_eruptions():
    mixture = example_mixture("faithful", 2)
    for chain in mixing.race(mixture, 40, seed=1):
        assert agreement(chain.groupings[-1], mixture.rows.total[:, 0] > 3) > 0.95


def test_penguins_split_into_their_species():
    mixture = example_mixture("penguins", 3)
    everyone = Scenario.from_example("penguins").data.rows.total
    index = (mixture.rows.total[:, None] == everyone).all(axis=-1).argmax(axis=1)
    # The source lists 151 Adelie, then 123 Gentoo, then 68 Chinstrap.
    species = np.digitize(index, [151, 274])
    for chain in mixing.race(mixture, 200, seed=1):
        assert agreement(chain.groupings[-1], species) > 0.88


def test_a_short_run_is_the_start_of_a_longer_one():
    mixture = example_mixture("mendel", 2)
    full = mixing.race(mixture, 3, seed=1)
    for short, whole in zip(mixing.race(mixture, 1, seed=1), full, strict=True):
        assert short.groupings.tolist() == whole.groupings[:2].tolist()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_first_move_on_the_penguins_is_in_doubt(seed):
    assert tours([example_mixture("penguins", 3)], seed)[0][0].chances.max() < 0.7


def test_samples_are_bounded_and_made_of_single_points():
    flips = Sample.of(Dataset(COIN, COIN.rows(7e8, trials=1e9).pooled()))
    assert (len(flips.rows), flips.available, flips.single_trials) == (MOST_POINTS, 1e9, True)
    assert flips.rows.sum.mean() == pytest.approx(0.7, abs=0.13)
    batches = Sample.of(Dataset.of_rows(COIN, COIN.rows([3, 0, 1], trials=[5, 0, 4])))
    assert (batches.rows.weight.tolist(), batches.single_trials) == ([5, 4], False)
    die = bv.Multinomial(2)
    tallies = Sample.of(Dataset.of_rows(die, die.rows(counts=[[3, 0], [0, 5]])))
    assert (len(tallies.rows), tallies.rows.total.sum(axis=0).tolist()) == (8, [3, 5])


def test_priors_that_the_samplers_cannot_use():
    rows = COIN.rows([0, 1, 1])
    assert "improper" in obstacle(COIN.prior(alpha=0, beta=0), rows)
    assert "impossible" in obstacle(COIN.points([0, 1]), rows)
    assert "slow" in obstacle(COIN.points(np.linspace(0, 1, 500)), rows)
    assert not obstacle(bv.mix([COIN.points([1]), COIN.prior(alpha=1, beta=2)]), rows)
