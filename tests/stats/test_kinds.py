"""Kinds of data: labels, what fits, rival readings of the same rows, and big counts."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesviz as bv
from bayesviz.stats.core import random_draws
from bayesviz.stats.dataset import Dataset
from tests.stats.cases import every_model, observations


def counted(names, labels):
    return bv.Multinomial(names).rows(labels).pooled().total.tolist()


def megabytes(work):
    """What the result keeps, and the most that making it took."""
    tracemalloc.start()
    try:
        result = work()
        return result, *(size / 1e6 for size in tracemalloc.get_traced_memory())
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("names", "labels", "counts"),
    [
        (["1.1", "1.2", "1.10"], ["1.1", "1.1", "1.1", "1.2"], [3, 1, 0]),
        (["1", "01", "1e0"], pd.Series(["01", " 1E0", "01"]), [0, 2, 1]),
        (["1", "2", "3"], [1.0, 3, "3.0", "02"], [1, 1, 2]),
        (["9007199254740992", "9007199254740993"], [9007199254740993], [0, 1]),
        (["True", "False"], [True, True, False], [2, 1]),
        (["no", "yes"], np.array([True, True, False]), [1, 2]),
        (["red", "nan", "inf"], np.array([2, 2, 0]), [1, 0, 2]),
    ],
)
def test_each_label_is_counted_under_its_own_name(names, labels, counts):
    assert counted(names, labels) == counts


@pytest.mark.parametrize("label", [1.1, "1.100"])
def test_a_number_that_could_be_either_of_two_names_is_refused(label):
    with pytest.raises(ValueError, match=r"could be any of the categories \(1.1, 1.10\)"):
        counted(["1.1", "1.2", "1.10"], [label])


def test_a_category_s_name_is_never_substituted():
    assert bv.Multinomial(["{m}", "b"]).outcomes[0].describe("5") == "count of {m} in 5"


def test_one_long_label_does_not_pad_the_others():
    kind = bv.Multinomial(["a", "b"]).kind
    fits, _, peak = megabytes(lambda: kind.fits(["a"] * 20_000 + ["x" * 2000]))
    assert not fits
    assert peak < 3


def test_a_hundred_thousand_rolls_take_a_byte_each():
    die = bv.Multinomial(6)
    rolls = die.simulate([1 / 6] * 6, 100_000)

    def used():
        data = Dataset.of_rows(die, die.rows(rolls))
        assert_allclose(data.running.total[-1], data.rows.total.sum(axis=0))
        return data

    data, kept, _ = megabytes(used)
    assert kept < 0.2
    assert np.array_equal(die.kind.as_data(data.given.total), rolls)


def test_a_long_free_form_path_is_read_in_bounded_memory():
    coin, flips = bv.Binomial(), RandomState(0).binomial(1, 0.3, 1500)
    drawn, exact = coin.free_form([0, 1], [0, 1]), coin.prior(alpha=2, beta=1)
    means, _, peak = megabytes(lambda: drawn.path(flips).marginal().mean())
    assert peak < 80
    assert_allclose(means, exact.path(flips).marginal().mean(), rtol=1e-8)
    running = coin.rows(flips[:300]).running()
    odds = (b.absorb(running).marginal().transform("odds").cdf(0.5) for b in (drawn, exact))
    assert_allclose(*odds, atol=1e-6)
    assert_allclose(drawn.log_evidence_of(running), exact.log_evidence_of(running), atol=1e-8)
    for read in (lambda b: b.marginal().cdf([[0.3], [0.5]]), lambda b: b.predictive(5).pmf(2)):
        assert_allclose(*(read(b.absorb(running)) for b in (drawn, exact)), atol=1e-6)


@pytest.mark.parametrize(
    ("values", "sizes", "expected"),
    [
        ([172, 165.5], None, "exponential normal normal-mean normal-variance"),
        ([-1, 2], None, "normal normal-mean normal-variance"),
        ([3, 7], [10, 10], "binomial poisson"),
        (["A", "c"], None, "multinomial"),
        ([[1, 2], [3, 4]], None, "multivariate-normal"),
    ],
)
def test_the_models_that_fit(values, sizes, expected):
    fitting = {
        name for name, model in bv.MODELS.items() if model.starter().kind.fits(values, sizes)
    }
    assert fitting - {"regression"} == set(expected.split())


def test_known_constants_follow_the_data():
    heights = [172, 165.5, 180, 158, 175.2, 169, 183, 161, 177, 170.3]
    data = bv.Normal().rows(heights).pooled()
    assert bv.NormalMean(sd=1).scaled_to(data).sd == 8.1
    assert bv.NormalVariance(mean=0).scaled_to(data).mean == 171.1
    assert bv.NormalMean(sd=3).scaled_to(bv.Normal().rows([5, 5]).pooled()).sd == 3


@every_model
def test_rows_survive_being_written_as_numbers(model):
    rows = model.rows(observations(model))
    again = model.kind.from_numbers(*model.kind.to_numbers(rows))
    for mine, theirs in zip(rows.parts, again.parts, strict=True):
        assert_allclose(mine, theirs)


COUNTS, TIMES = [0, 3, 1, 7, 2], [0.4, 2.5, 1.1, 3.2]
# The first model's rows, a rival's prior, that prior in SciPy, and the distribution of one row.
RIVALS = [
    (bv.Geometric(), COUNTS, bv.Poisson().prior(shape=3, rate=2), stats.gamma(3, scale=0.5),
     lambda y, rate: stats.poisson.pmf(y, rate)),
    (bv.Poisson(), COUNTS, bv.Geometric().prior(alpha=2, beta=5), stats.beta(2, 5),
     lambda y, chance: stats.geom.pmf(y, chance, loc=-1)),
    (bv.Normal(), TIMES, bv.Exponential().prior(shape=3, rate=2), stats.gamma(3, scale=0.5),
     lambda y, rate: stats.expon.pdf(y, scale=1 / rate)),
    (bv.Exponential(), TIMES, bv.NormalMean(sd=2).prior(mean=1, sd=3), stats.norm(1, 3),
     lambda y, mean: stats.norm.pdf(y, mean, 2)),
    (bv.Exponential(), TIMES, bv.NormalVariance(mean=1).prior(shape=3, scale=2),
     stats.invgamma(3, scale=2), lambda y, variance: stats.norm.pdf(y, 1, variance**0.5)),
]  # fmt: skip


@pytest.mark.parametrize(("first", "values", "prior", "density", "row"), RIVALS)
def test_a_rival_s_evidence_for_the_same_rows_has_every_constant(
    first, values, prior, density, row
):
    data = Dataset.of_rows(first, first.rows(values)).read_by(prior.model)
    area, _ = integrate.quad(
        lambda x: density.pdf(x) * row(values, x).prod(), *density.support(), epsabs=0
    )
    assert prior.log_evidence_of(data.summary) == pytest.approx(np.log(area))


def test_the_normal_rival_s_evidence_against_a_double_integral():
    waits, prior = bv.Exponential(), bv.Normal().prior(mean=1, kappa=2, shape=3, scale=2)
    data = Dataset.of_rows(waits, waits.rows(TIMES)).read_by(prior.model)
    mean, variance = np.linspace(-15, 18, 500)[:, None], np.geomspace(0.02, 200, 500)
    joint = stats.invgamma(3, scale=2).pdf(variance) * stats.norm(1, (variance / 2) ** 0.5).pdf(
        mean
    )
    for y in TIMES:
        joint = joint * stats.norm(mean, variance**0.5).pdf(y)
    area = integrate.simpson(integrate.simpson(joint, x=variance), x=mean[:, 0])
    assert prior.log_evidence_of(data.summary) == pytest.approx(np.log(area), abs=1e-5)


def test_rows_of_one_exposure_are_plain_counts_to_a_rival():
    data = Dataset.of_rows(bv.Poisson(), bv.Poisson().rows(COUNTS, exposure=14))
    assert data.read_by(bv.Geometric()).given.sum.tolist() == COUNTS


def test_rows_that_a_rival_cannot_read_are_refused_with_the_reason():
    counts, normal = bv.Poisson(), bv.Normal()
    for data, rival, words in [
        (Dataset.of_rows(counts, counts.rows([1, 1], exposure=[2, 3])), bv.Geometric(), "exposure"),
        (Dataset(counts, counts.rows(COUNTS).pooled()), bv.Geometric(), "only on rows"),
        (Dataset.of_rows(counts, counts.rows(COUNTS)), normal, "another kind"),
        (Dataset.of_rows(normal, normal.rows([1, -2])), bv.Exponential(), "can't be negative"),
    ]:
        with pytest.raises(ValueError, match=words):
            data.read_by(rival)


class NarrowState(RandomState):
    """Draws counts in 32 bits, as on Windows."""


def _narrowed(name):
    def draw(self, *arguments):
        counts = getattr(RandomState, name)(self, *arguments)
        if max(np.max(counts), np.max(arguments[0])) >= 2**31:
            raise OverflowError
        return counts

    return draw


for _name in ("binomial", "poisson", "negative_binomial", "multinomial"):
    setattr(NarrowState, _name, _narrowed(_name))


@pytest.mark.parametrize(
    ("model", "theta"),
    [(bv.Binomial(), [0.9]), (bv.Poisson(), [30]), (bv.Geometric(), [0.1]),
     (bv.Multinomial(3), [0.6, 0.3, 0.1])],
)  # fmt: skip
def test_counts_past_32_bits_are_drawn_and_dealt_on_windows(model, theta, monkeypatch):
    theta, sizes = np.array(theta), np.array([1e9, 8e9])
    small = model.generate(theta, np.ones(50), RandomState(1))
    monkeypatch.setattr(random_draws, "LARGEST_LEGACY_COUNT", 2**30)
    assert np.array_equal(model.generate(theta, np.ones(50), NarrowState(1)), small)
    totals = model.generate(theta, sizes, NarrowState(1))
    assert_allclose(totals, sizes[:, None] * model.observation_at(theta)[0], rtol=1e-3)
    data = type(model.nothing).of(totals, weight=sizes).pooled()
    assert_allclose(model.kind.deal(data, sizes, NarrowState(1)).pooled().total, data.total)
