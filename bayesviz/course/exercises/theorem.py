"""Exercises on Bayes' theorem: events, a conjugate update, priors compared, and order."""

from collections.abc import Iterator

import bayesviz as bv
from bayesviz.charts import LOOKS, PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Guesses, Number, Pick, Probability, Whole
from bayesviz.course.exercises.problem import Dice, Problem, listing, scenario_of, typed
from bayesviz.examples import DEFAULT_EXAMPLE, conjugate, summary
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import exact, number, percent

NO_PRIOR = "That is the data alone. The prior counts too."


def positive_test(dice: Dice) -> Problem:
    ill, found, cleared = dice.among([2, 4, 1, 5]), dice.roll(16, 19) * 5, dice.roll(90, 96)
    given = {"prevalence": ill / 100, "sensitivity": found / 100, "specificity": cleared / 100}
    p, hit, alarm = ill / 100, found / 100, (100 - cleared) / 100
    # Each person's chance of testing positive is one of two values.
    belief = bv.Binomial().points([hit, alarm], [p, 1 - p])
    once, twice = (float(belief.update([1] * tests).weights[0]) for tests in (1, 2))
    true, false = ill * found, (100 - ill) * (100 - cleared)
    first_slips = {
        "That is the sensitivity, P(positive | ill). The question is the other way round.": hit,
        "That is the specificity, which is about healthy people.": 1 - alarm,
        "That is P(ill and positive). Divide it by P(positive).": p * hit,
        "That is P(positive), the denominator.": (true + false) / 10_000,
        "That treats ill and healthy as equally likely beforehand.": hit / (hit + alarm),
        "That is the odds, ill to healthy. Divide by all the positives instead.": true / false,
    }
    second_slips = {
        "That is the answer after one test. The second is evidence too.": once,
        "That combines two posteriors as if they were independent chances.": 1 - (1 - once) ** 2,
        "That squares the posterior. Multiply it by a likelihood, then rescale.": once**2,
    }
    # Every link holds a scenario, though this lesson needs none.
    unused = Scenario.from_example(DEFAULT_EXAMPLE)
    return Problem(
        question="The test is positive. How likely is the illness?",
        statement=f"An illness affects **{ill}%** of people. A test is positive for **{found}%** "
        f"of those who have it, and negative for **{cleared}%** of those who don't. Someone chosen "
        "at random tests positive, and then positive again. Given a person's health, the two "
        "results are independent.",
        parts=(
            Probability("once", "P(ill) after the first positive", once, first_slips),
            Probability("twice", "P(ill) after both", twice, second_slips),
        ),
        hints=(
            "Picture 10,000 people. How many are ill, and how many of those test positive?",
            f"{100 - cleared}% of the healthy test positive too. What share of positives is ill?",
            "For the second test, use your first answer in place of the prevalence.",
        ),
        solution=(
            f"Of 10,000 people, expect {100 * ill} to be ill, and {true} of them to test positive. "
            f"So do {false} of the {exact(10_000 - 100 * ill)} healthy people.",
            rf"$P(\text{{ill}} \mid +) = \dfrac{{{true}}}{{{true} + {false}}} = {number(once)}$",
            f"That posterior is the prior for the second test, which is positive again for "
            f"{found}% of the true positives and {100 - cleared}% of the false ones:",
            rf"$P(\text{{ill}} \mid ++) = \dfrac{{{true} \times {hit}}}"
            rf"{{{true} \times {hit} + {false} \times {alarm}}} = {number(twice)}$",
        ),
        pictures=(
            pictures.bars(
                "The chance of illness",
                f"The chance goes from {ill}% to {percent(once)}, and then to {percent(twice)}.",
                "probability of being ill",
                [
                    ("Untested", p, ""),
                    ("One positive", once, "once"),
                    ("Two positives", twice, "twice"),
                ],
            ),
        ),
        links={
            "Count the people": Saved(unused, "events", given),
            "Test them again": Saved(unused, "events", {**given, "tested": "Positives again"}),
        },
        given=given,
    )


def gamma_poisson(dice: Dice) -> Problem:
    a, b, n = dice.roll(2, 5), dice.roll(2, 3), dice.roll(3, 5)
    counts = [dice.roll(2, 5), *(dice.roll(0, 4) for _ in range(n - 1))]
    scenario = scenario_of("poisson", typed(counts), {"Prior": conjugate(shape=a, rate=b)})
    model, prior, y = scenario.model, scenario.prior.belief, sum(counts)
    h = model.prior(shape=a, rate=b).update(counts).hyperparameters
    shape, rate = int(h["shape"]), int(h["rate"])
    posterior, law = scenario.posterior.marginal(), scenario.posterior.predictive()
    plug_in = model.points([posterior.mean()]).predictive()
    none, mean, variance = float(law.pmf(0)), float(law.mean()), float(law.var())

    def curves(guesses: Guesses) -> Iterator[Curve]:
        yield Curve("Prior", PRIOR, prior.marginal())
        if {"shape", "rate"} <= guesses.keys():
            guessed = model.prior(shape=guesses["shape"], rate=guesses["rate"])
            yield Curve("Your guess", pictures.GUESS, guessed.marginal())
        yield Curve("Posterior", POSTERIOR, posterior, filled=True)

    shape_slips = {
        "That is the power of λ, which is one less than the shape.": shape - 1,
        "That adds the number of days. The shape gains the number of calls.": a + n,
        NO_PRIOR: y,
    }
    rate_slips = {"That adds the calls. The rate gains the number of days.": b + y, NO_PRIOR: n}
    none_slips = {
        "That plugs in the posterior mean. Average over λ instead.": plug_in.pmf(0),
        "That is the prior predictive. Use the updated shape and rate.": prior.predictive().pmf(0),
        "That swaps the negative binomial's p and 1 − p.": (rate + 1.0) ** -shape,
    }
    variance_slips = {
        "That is the Poisson noise alone. Add the variance of λ.": mean,
        "That is the variance of λ alone. Add the Poisson noise.": posterior.var(),
    }
    return Problem(
        question="Derive a Gamma posterior, and predict from it",
        statement="A help desk's daily calls are Poisson with rate λ. The prior is Gamma with "
        f"**shape {a}** and **rate {b}**. On {n} days it takes **{listing(counts)}** calls. Derive "
        "the posterior, which is Gamma too, and then the law of tomorrow's count.",
        parts=(
            Whole("shape", "Posterior shape", shape, shape_slips),
            Whole("rate", "Posterior rate", rate, rate_slips),
            Probability("none", "P(no calls tomorrow)", none, none_slips),
            Number("variance", "Variance of tomorrow's count", variance, variance_slips),
        ),
        hints=(
            r"The prior is proportional to $\lambda^{a-1}e^{-b\lambda}$, and each day's likelihood "
            r"to $\lambda^{y_i}e^{-\lambda}$. Multiply them, and collect the powers.",
            r"Given λ, no calls has probability $e^{-\lambda}$. Average that over the posterior, "
            r"using $\int_0^\infty \lambda^{a-1}e^{-b\lambda}\,d\lambda = \Gamma(a)/b^a$.",
            "The predictive variance is the posterior mean of λ plus its posterior variance.",
        ),
        solution=(
            f"There were {y} calls in {n} days. Prior times likelihood is proportional to",
            rf"$\lambda^{{{a}-1}}e^{{-{b}\lambda}} \times \lambda^{{{y}}}e^{{-{n}\lambda}} = "
            rf"\lambda^{{{shape}-1}}e^{{-{rate}\lambda}}$,",
            f"which has the form of **Gamma({shape}, {rate})**. Call its shape $a'$ and its rate "
            "$b'$, and average the Poisson probability of $k$ calls over this posterior:",
            r"$\displaystyle P(k) = \int_0^\infty \frac{\lambda^k e^{-\lambda}}{k!}\,"
            r"\frac{b'^{\,a'}\lambda^{a'-1}e^{-b'\lambda}}{\Gamma(a')}\,d\lambda = "
            r"\frac{\Gamma(a'+k)}{k!\,\Gamma(a')} \left(\frac{b'}{b'+1}\right)^{a'} "
            r"\left(\frac{1}{b'+1}\right)^{k}$",
            rf"This is **negative binomial**. So $P(0) = ({rate}/{rate + 1})^{{{shape}}} = "
            rf"{number(none)}$, and the variance is ${shape}/{rate} + {shape}/{rate}^2 = "
            rf"{number(variance)}$.",
        ),
        pictures=(
            pictures.beliefs(
                "The posterior",
                f"The posterior is Gamma({shape}, {rate}).",
                "mean calls a day",
                scenario,
                curves,
            ),
            pictures.predictions(
                "Tomorrow's count",
                f"No calls has probability {number(none)}. A Poisson with the same mean gives "
                f"{number(float(plug_in.pmf(0)))}.",
                "calls tomorrow",
                [
                    Curve("Poisson", PLUG_IN, plug_in),
                    Curve("Predictive", POSTERIOR, law, filled=True),
                ],
                0,
                {"Predictive": "none"},
            ),
        ),
        links={
            "See this update": Saved(scenario, "update", {"fold:derivation": True}),
            "See its predictive": Saved(
                scenario, "predictive", {"horizon": 1, "fold:variance": True}
            ),
        },
        given={"shape": a, "rate": b, "counts": counts},
    )


def three_priors(dice: Dice) -> Problem:
    y, n, sizes = 3, 5, (1, 2, 20)
    if not dice.is_default:
        n, sizes = dice.roll(4, 9), (1, dice.roll(2, 4), dice.among([15, 20, 30]))
        y = dice.among(heads for heads in range(1, n) if abs(2 * heads - n) >= 2)
    names = [f"Beta({a}, {a})" for a in sizes]
    specs = {name: conjugate(alpha=a, beta=a) for name, a in zip(names, sizes, strict=True)}
    scenario = scenario_of("binomial", summary(successes=y, trials=n), specs)
    laws = {prior.name: scenario.posterior_of(prior).marginal() for prior in scenario.priors}
    parts, steps = [], []
    for a, (name, law) in zip(sizes, laws.items(), strict=True):
        slips = {
            NO_PRIOR: y / n,
            "That is the prior mean. The data count too.": 0.5,
            "That adds all the flips to β. Only tails go there.": (a + y) / (2 * a + n + y),
        }
        mode = {"That is the posterior's mode, not its mean.": (a + y - 1) / (2 * a + n - 2)}
        # Under the firmest prior the mode is always next to the mean.
        far, close = (slips, mode) if a == max(sizes) else (slips | mode, {})
        label = f"Posterior mean from {name}"
        parts.append(Probability(name, label, float(law.mean()), far, close))
        steps.append(
            f"- {name} becomes Beta({a + y}, {a + n - y}), with mean {a + y}/{2 * a + n} = "
            f"**{number(float(law.mean()))}** and standard deviation {number(float(law.std()))}. "
            f"The data have {percent(n / (2 * a + n))} of the weight."
        )
    spreads = [float(law.std()) for law in laws.values()]
    why = f"The standard deviations are {listing(map(number, spreads))}."
    narrowest = spreads.index(min(spreads))
    return Problem(
        question="Three priors see the same flips. Where does each end?",
        statement=f"A coin lands heads **{y} times in {n}** flips. Three people began with "
        f"**{listing(names)}** for its chance of heads, θ. All three priors have mean 0.5.",
        parts=(
            *parts,
            Pick("narrowest", "Which gives the narrowest posterior?", tuple(names), narrowest, why),
        ),
        hints=(
            "Add the heads to α, and the tails to β.",
            "The mean of Beta(α, β) is α / (α + β).",
            "α + β acts like a number of flips already seen. Which posterior has the most?",
        ),
        solution=(
            rf"Beta(α, β) becomes Beta(α + {y}, β + {n - y}). Its mean is a weighted average of "
            f"the prior mean, with weight α + β, and the share of heads, with weight {n}.",
            "\n".join(steps),
            "The firmest prior moves least. Its posterior is narrow because of what it assumed, "
            "which doesn't make it more accurate.",
        ),
        pictures=(
            pictures.means(
                "Three posterior means",
                f"The posterior means are {listing(number(part.answer) for part in parts)}. Each "
                "line is a 95% interval, with your guess at its mean beneath.",
                laws,
                y / n,
            ),
        ),
        links={"Compare these priors": Saved(scenario, "sensitivity", {})},
        given={"y": y, "n": n, "sizes": sizes},
    )


def two_steps_or_one(dice: Dice) -> Problem:
    a, b, n1, n2 = dice.roll(2, 5), dice.roll(2, 5), dice.roll(4, 8), dice.roll(5, 10)
    y1, y2 = dice.roll(1, n1 - 1), dice.roll(1, n2 - 1)
    y, n = y1 + y2, n1 + n2
    data = {**typed([y1, y2]), "sizes": [n1, n2]}
    scenario = scenario_of("binomial", data, {"Prior": conjugate(alpha=a, beta=b)})
    prior = scenario.model.prior(alpha=a, beta=b)
    monday = prior.update(y1, trials=n1)
    stepped, batch = monday.update(y2, trials=n2), prior.update(y, trials=n)
    (a1, b1), (a2, b2), (a3, b3) = (
        map(int, belief.hyperparameters.values()) for belief in (monday, stepped, batch)
    )
    restarted = "That restarts from the first prior. Tuesday starts from Monday's posterior."
    twice = "That counts the prior twice. It enters once."
    trials = "That adds all the bulbs to β. Only failures go there."

    def curves(guesses: Guesses) -> Iterator[Curve]:
        yield Curve("Prior", PRIOR, prior.marginal())
        yield Curve("After Monday", LOOKS[2].thick(2), monday.marginal())
        ann, ben = ([guesses.get(way + key) for key in ("alpha", "beta")] for way in ("", "batch "))
        guessed = (
            {"Your guess": ann} if ann == ben else {"Guess for Ann": ann, "Guess for Ben": ben}
        )
        looks = pictures.GUESS, LOOKS[1].thick(2)
        for (name, (alpha, beta)), look in zip(guessed.items(), looks, strict=False):
            if alpha and beta:
                yield Curve(name, look, scenario.model.prior(alpha=alpha, beta=beta).marginal())
        yield Curve("Either route", POSTERIOR, batch.marginal(), filled=True)

    return Problem(
        question="Do two small updates equal one big one?",
        statement=f"Bulbs sprout independently with chance θ, and the prior is **Beta({a}, {b})**. "
        f"On Monday **{y1} of {n1}** sprout, and on Tuesday **{y2} of {n2}** others. Ann updates "
        "after each day. Ben waits, and updates once with all the bulbs. Each ends with a "
        "Beta(α, β).",
        parts=(
            Whole("alpha", "Ann's α, after two steps", a2, {restarted: a + y2, twice: a2 + a}),
            Whole("beta", "Ann's β", b2, {restarted: b + n2 - y2, twice: b2 + b, trials: b + n}),
            Whole("batch alpha", "Ben's α, after one batch", a3, {NO_PRIOR: y, twice: a3 + a}),
            Whole("batch beta", "Ben's β", b3, {NO_PRIOR: n - y, twice: b3 + b, trials: b + n}),
        ),
        hints=(
            "An update adds the successes to α, and the failures to β.",
            f"Ann's prior on Tuesday is Monday's posterior, Beta({a1}, {b1}).",
            f"Ben sees {y} successes and {n - y} failures.",
        ),
        solution=(
            f"**Ann.** Monday gives Beta({a} + {y1}, {b} + {n1 - y1}) = Beta({a1}, {b1}). Tuesday "
            f"gives Beta({a1} + {y2}, {b1} + {n2 - y2}) = **Beta({a2}, {b2})**.",
            f"**Ben.** {y} of {n} gives Beta({a} + {y}, {b} + {n - y}) = **Beta({a3}, {b3})**.",
            "They agree for any counts. Given θ the days are independent, so their likelihoods "
            "multiply, and a product can be taken in any order:",
            r"$\big[p(\theta)\,\theta^{y_1}(1-\theta)^{n_1-y_1}\big]\,\theta^{y_2}"
            r"(1-\theta)^{n_2-y_2} = p(\theta)\,\theta^{y_1+y_2}(1-\theta)^{n_1+n_2-y_1-y_2}$",
            "The binomial coefficients differ, but they hold no θ, so normalising removes them.",
        ),
        pictures=(
            pictures.beliefs(
                "Two routes",
                f"Both routes end at Beta({a3}, {b3}).",
                "chance of sprouting",
                scenario,
                curves,
            ),
        ),
        links={"Play these two steps": Saved(scenario, "sequential", {})},
        given={"alpha": a, "beta": b, "successes": (y1, y2), "trials": (n1, n2)},
    )
