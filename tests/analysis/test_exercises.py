"""Every exercise's answers, against quadrature and enumeration that share no code with it."""

import re
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import comb, factorial, prod

import numpy as np
import pytest

from bayesviz.course.exercises import DEFAULT_SEED, EXERCISES
from bayesviz.course.exercises.parts import (
    LARGEST,
    SMALLEST,
    ChoicePart,
    NumberPart,
    Probability,
    Whole,
)
from bayesviz.course.exercises.problem import Dice
from bayesviz.scenario import links
from bayesviz.ui.menu import LESSONS

SEEDS = range(1, 41)
titles = pytest.mark.parametrize("title", EXERCISES)

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(200)
THETA, RATE = (_NODES + 1) / 2, (_NODES + 1) * 25


def average(values, kernel):
    return np.sum(_WEIGHTS * kernel * values) / np.sum(_WEIGHTS * kernel)


def variance(values, kernel):
    return average(values**2, kernel) - average(values, kernel) ** 2


def beta(a, b):
    return THETA ** (a - 1) * (1 - THETA) ** (b - 1)


def binomial(y, n):
    return comb(n, y) * THETA**y * (1 - THETA) ** (n - y)


def gamma(a, b):
    return RATE ** (a - 1) * np.exp(-b * RATE)


def poisson(*counts):
    return prod(RATE**y * np.exp(-RATE) / factorial(y) for y in counts)


def positive_test(prevalence, sensitivity, specificity):
    ill = [prevalence * sensitivity**tests for tests in (1, 2)]
    well = [(1 - prevalence) * (1 - specificity) ** tests for tests in (1, 2)]
    return [a / (a + b) for a, b in zip(ill, well, strict=True)]


def gamma_poisson(shape, rate, counts):
    kernel = gamma(shape, rate) * poisson(*counts)
    mean, spread = average(RATE, kernel), variance(RATE, kernel)
    k = np.arange(60)
    pmf = np.array([average(poisson(y), kernel) for y in range(60)])
    return [mean**2 / spread, mean / spread, pmf[0], pmf @ k**2 - (pmf @ k) ** 2]


def three_priors(y, n, sizes):
    kernels = [beta(a, a) * binomial(y, n) for a in sizes]
    return [*(average(THETA, k) for k in kernels), np.argmin([variance(THETA, k) for k in kernels])]


def two_steps_or_one(alpha, beta_, successes, trials):
    def fitted(likelihood):
        kernel = beta(alpha, beta_) * likelihood
        mean = average(THETA, kernel)
        size = mean * (1 - mean) / variance(THETA, kernel) - 1
        return [mean * size, (1 - mean) * size]

    days = prod(map(binomial, successes, trials))
    return fitted(days) + fitted(binomial(sum(successes), sum(trials)))


def prior_predictive(alpha, beta_, m, k):
    pmf = [average(binomial(y, m), beta(alpha, beta_)) for y in range(m + 1)]
    return [pmf[k], np.dot(pmf, range(m + 1))]


def streak(alpha, beta_, y, n, m):
    kernel = beta(alpha, beta_) * binomial(y, n)
    return [average(THETA, kernel) ** m, average(THETA**m, kernel)]


def fair_coin(y, n, weight):
    bent, fair = average(binomial(y, n), beta(1, 1)), comb(n, y) / 2**n
    return [bent, bent / fair, weight * bent / (weight * bent + (1 - weight) * fair)]


def two_treatments(k, y, n):
    new, old = binomial(k, k), binomial(y, n)
    # The new chance is the old one plus a share of what lies above it.
    above = [(1 - t) * np.sum(_WEIGHTS * (t + (1 - t) * THETA) ** k) for t in THETA]
    better = average(np.array(above) / np.sum(_WEIGHTS * new), old)
    return [better, average(THETA, new) * average(1 - THETA, old)]


def urn(draws, red, blue, added=1):
    balls, chance = [blue, red], Fraction(1)
    for draw in draws:
        chance *= Fraction(balls[draw], sum(balls))
        balls[draw] += added
    return chance


def claims(red, blue):
    """Whether each claim holds, by words that only it contains."""
    triples = list(product((0, 1), repeat=3))

    def exchangeable(distribution):
        return all(
            distribution(order) == distribution(draws)
            for draws in triples
            for order in permutations(draws)
        )

    def polya(draws):
        return urn(draws, red, blue)

    def unreplaced(draws):
        return urn(draws, 3, 3, added=-1)

    def coins(draws):
        return prod(Fraction(i if draw else 4 - i, 4) for i, draw in enumerate(draws, 1))

    def behaves_as(distribution):
        return all(np.isclose(float(polya(draws)), distribution(draws)) for draws in triples)

    def flips(draws):
        return average(prod(THETA if draw else 1 - THETA for draw in draws), beta(red, blue))

    dependent = exchangeable(polya) and polya([1, 1]) != polya([1]) ** 2
    # In a mixture, P(1, 1) − P(1)² is the variance of θ, which can't be negative.
    no_mixture = exchangeable(unreplaced) and unreplaced([1, 1]) < unreplaced([1]) ** 2
    return {
        "exactly as likely": polya([1, 1, 0]) == polya([0, 1, 1]),
        "likelier": polya([1, 1, 0]) > polya([0, 1, 1]),
        "can depend": dependent,
        "always i.i.d.": not dependent,
        "can fail": not exchangeable(coins),
        "always exchangeable": exchangeable(coins),
        "not mixtures": no_mixture,
        "Every exchangeable": not no_mixture,
        "drawn once": behaves_as(flips),
        "afresh": behaves_as(lambda draws: prod(flips([draw]) for draw in draws)),
    }


def normalisers(chi, nu, waits, x):
    kernel = RATE**nu * np.exp(-RATE * chi) * prod(RATE * np.exp(-RATE * w) for w in waits)
    mean, spread = average(RATE, kernel), variance(RATE, kernel)
    return [mean / spread, mean**2 / spread - 1, average(RATE * np.exp(-RATE * x), kernel)]


def gibbs_move(shape, rate, alpha, x, clusters):
    def labels(a, b):
        return average(THETA ** len(a) * (1 - THETA) ** len(b), beta(alpha, alpha))

    def evidence(members):
        return average(poisson(*members), gamma(shape, rate))

    a, b = clusters
    in_a, in_b = (labels(p, q) * evidence(p) * evidence(q) for p, q in (([*a, x], b), (a, [*b, x])))
    return [
        labels([*a, x], b) / labels(a, b),
        evidence([*a, x]) / evidence(a),
        in_a / (in_a + in_b),
    ]


def metropolis_step(heads, tails, here, proposal):
    ratio = (proposal / here) ** heads * ((1 - proposal) / (1 - here)) ** tails
    return [min(ratio, 1), min(1 / ratio, 1)]


def coverage(n, level, truth):
    covered = 0
    for y in range(n + 1):
        # A beta's cdf is a binomial tail.
        below = sum(
            comb(n + 1, k) * truth**k * (1 - truth) ** (n + 1 - k) for k in range(y + 1, n + 2)
        )
        if abs(below - 0.5) <= level / 2:
            covered += comb(n, y) * truth**y * (1 - truth) ** (n - y)
    return [covered, level]


CHECKS = {
    "One Metropolis step": metropolis_step,
    "Does the interval cover?": coverage,
    "A positive test": positive_test,
    "Gamma-Poisson": gamma_poisson,
    "Three priors": three_priors,
    "Two steps or one": two_steps_or_one,
    "A prior predictive": prior_predictive,
    "A winning streak": streak,
    "Is the coin fair?": fair_coin,
    "Two treatments": two_treatments,
    "A ratio of normalisers": normalisers,
    "One Gibbs move": gibbs_move,
}


@cache
def posed(title):
    return [EXERCISES[title].pose(seed) for seed in SEEDS]


def expected_answers(title, problem):
    """Each part's answer, from the numbers that the problem gives."""
    if title in CHECKS:
        return CHECKS[title](*problem.given.values())
    truth = claims(**problem.given)
    holds = [next(truth[w] for w in truth if w in part.label) for part in problem.parts]
    assert set(holds) == {True, False}
    return [0 if true else 1 for true in holds]


@titles
def test_answers(title):
    for problem in posed(title):
        expected = expected_answers(title, problem)
        assert [part.answer for part in problem.parts] == pytest.approx(expected, rel=1e-6)


@titles
def test_statement_gives_the_numbers_that_were_checked(title):
    for problem in posed(title):
        words = problem.statement + " ".join(part.label for part in problem.parts)
        shown = set(map(int, re.findall(r"\d+", words)))
        for value in problem.given.values():
            for x in map(float, re.findall(r"[\d.]+", str(value))):
                assert round(100 * x if 0 < x < 1 else x) in shown or f" {x}" in words


@titles
def test_a_seed_fixes_the_numbers_and_others_change_them(title):
    assert EXERCISES[title].pose(SEEDS[6]).given == posed(title)[6].given
    assert len({str(problem.given) for problem in posed(title)}) >= 10


@titles
def test_marking(title):
    for problem in posed(title):
        for part in problem.parts:
            if isinstance(part, ChoicePart):
                marks = [part.mark(part.read(option)).right for option in part.options]
                assert marks == [i == part.answer for i in range(len(marks))]
                continue
            assert part.mark(part.read(f"{part.answer:.3g}")).right
            assert not any(part.mark(part.answer * off).right for off in (0.98, 1.02))
            for value in map(float, part.slips.values()):
                verdict = part.mark(value)
                assert not verdict.right
                assert not part.mark(float(f"{value:.3g}")).right
                assert any(reason in verdict.text for reason in part.slips)


def test_the_plug_in_density_is_marked_wrong_where_it_was_near_the_answer():
    exercise = EXERCISES["A ratio of normalisers"]
    assert exercise.write(Dice(4)).parts[2].rewards_a_slip
    problem = exercise.pose(4)
    chi, nu, waits, x = problem.given.values()
    rate = (nu + len(waits) + 1) / (chi + sum(waits))
    assert "fixes λ" in problem.parts[2].mark(rate * np.exp(-rate * x)).text


@titles
def test_a_seed_keeps_its_first_numbers_unless_they_reward_a_slip(title):
    for seed, problem in list(zip(SEEDS, posed(title), strict=True))[:10]:
        first = EXERCISES[title].write(Dice(seed))
        clashes = any(isinstance(part, NumberPart) and part.rewards_a_slip for part in first.parts)
        assert (first.given == problem.given) != clashes


def test_a_mode_next_to_the_mean_is_told_by_its_digits():
    firm = EXERCISES["Three priors"].pose(DEFAULT_SEED).parts[2]
    assert all(firm.mark(guess).right for guess in (23 / 45, 0.511, 0.51))
    for guess in 22 / 43, 0.512, 0.5116:
        assert not firm.mark(guess).right
        assert "mode" in firm.mark(guess).text


@titles
def test_charts_reach_any_guess(title):
    problem = posed(title)[0]
    ends = {
        Whole: (1, LARGEST),
        NumberPart: (SMALLEST, LARGEST),
        Probability: (0, 1),
        ChoicePart: (0, 1),
    }
    for values in product(*(ends[type(part)] for part in problem.parts)):
        guesses = {part.key: float(x) for part, x in zip(problem.parts, values, strict=True)}
        for picture in (each.picture(guesses) for each in problem.pictures):
            x, y = picture.axes["x"], picture.axes["y"]
            marks = picture.records("guesses")
            assert len(marks) == len(picture.tables.get("guesses", []))
            for mark in marks:
                assert x.low <= mark["value"] <= x.high
                assert y.low <= mark["height"] <= y.high


def guesses_drawn(picture):
    rows = [row for table in ("guesses", "curves") for row in picture.records(table)]
    return {row["series"]: row for row in rows if "guess" in row["series"].lower()}


def answered(title, **changed):
    problem = posed(title)[0]
    return problem.pictures[0].picture({part.key: part.answer for part in problem.parts} | changed)


@titles
def test_pictures_need_no_guess(title):
    for picture in (each.picture({}) for each in posed(title)[0].pictures):
        assert picture.records("labels")
        assert not guesses_drawn(picture)


def test_both_guesses_at_a_streak_stand_over_their_own_bars():
    picture = answered("A winning streak", **{"plug-in": 0.9, "full": 0.1})
    plug_in, full = guesses_drawn(picture).values()
    assert plug_in["value"] < posed("A winning streak")[0].given["m"] < full["value"]
    assert (plug_in["height"], full["height"]) == (0.9, 0.1)


def test_two_routes_are_drawn_apart_only_if_the_guesses_differ():
    assert len(guesses_drawn(answered("Two steps or one"))) == 1
    assert len(guesses_drawn(answered("Two steps or one", **{"batch beta": 1}))) == 2


@titles
def test_links_survive_an_address(title):
    for problem in posed(title)[:10]:
        for saved in problem.links.values():
            opened = links.from_query(links.to_query(saved))
            assert (opened.page, opened.controls) == (saved.page, saved.controls)
            assert repr(opened.scenario.posterior) == repr(saved.scenario.posterior)


def test_the_exercises_come_in_the_order_of_the_course():
    pages = [next(iter(posed(title)[0].links.values())).page for title in EXERCISES]
    assert list(dict.fromkeys(pages)) == [page for page in LESSONS if page in pages]
    assert len(set(pages)) >= 12


def test_the_default_comparison_is_three_of_five():
    problem = EXERCISES["Three priors"].pose(DEFAULT_SEED)
    assert problem.given == {"y": 3, "n": 5, "sizes": (1, 2, 20)}
    assert [part.answer for part in problem.parts[:3]] == pytest.approx([4 / 7, 5 / 9, 23 / 45])
    assert "data alone" in problem.parts[0].mark(0.6).text


def test_chi_and_nu_mean_what_they_do_in_the_lesson():
    for problem in posed("A ratio of normalisers"):
        scenario = next(iter(problem.links.values())).scenario
        form, h = scenario.model.natural_form, scenario.posterior.distribution
        assert [*form.chi.value(h), *form.nu.value(h)] == [p.answer for p in problem.parts[:2]]


@pytest.mark.parametrize("typed", ["0.25", "1/4", "25%", " 25 % ", "0,25", "2.5e-1"])
def test_ways_to_write_a_probability(typed):
    assert Probability("p", "P", 0.25).read(typed) == 0.25


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        *product(
            (NumberPart, Whole, Probability), ("", "%", "nan", "inf", "-1", "1/0", "two", "1e99")
        ),
        (Probability, "25"),
        (Probability, "101%"),
        (Whole, "2.5"),
        (NumberPart, "25%"),
    ],
)
def test_what_is_no_guess_is_refused(kind, typed):
    with pytest.raises(ValueError, match=r"number|probability|zero"):
        kind("x", "x", 1).read(typed)
