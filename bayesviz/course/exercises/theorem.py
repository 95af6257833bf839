"""Exercises on Bayes' theorem: events, a conjugate update, priors compared, and order."""

from collections.abc import Iterator

import bayesviz as bv
from bayesviz.charts import LOOKS, PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import ChoicePart, Guesses, NumberPart, Probability, Whole
from bayesviz.course.exercises.problem import Dice, Problem, listing, scenario_of, typed
from bayesviz.examples import DEFAULT_EXAMPLE, conjugate, summary
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import exact, number, percent

NO_PRIOR = "That uses the data alone. Include the prior too."


def positive_test(dice: Dice) -> Problem:
    ill = dice.among([2, 4, 1, 5], homework=[3, 6, 7, 8])
    found, cleared = dice.roll(16, 19) * 5, dice.roll(90, 96, homework=(88, 98))
    given = {"prevalence": ill / 100, "sensitivity": found / 100, "specificity": cleared / 100}
    p, hit, alarm = ill / 100, found / 100, (100 - cleared) / 100
    # Each person's chance of testing positive is one of two values.
    belief = bv.Binomial().points([hit, alarm], [p, 1 - p])
    once, twice = (float(belief.update([1] * tests).weights[0]) for tests in (1, 2))
    true, false = ill * found, (100 - ill) * (100 - cleared)
    first_slips = {
        "That is the sensitivity, P(positive | ill). The question asks for P(ill | positive).": hit,
        "That is the specificity, P(negative | healthy).": 1 - alarm,
        "That is P(ill and positive). Divide it by P(positive).": p * hit,
        "That is P(positive), the denominator of Bayes' theorem.": (true + false) / 10_000,
        "That gives ill and healthy equal prior probabilities.": hit / (hit + alarm),
        "That is the odds of ill to healthy. Divide by all the positives.": true / false,
    }
    second_slips = {
        "That is the answer after one test. Update it with the second.": once,
        "That combines two posteriors as if they were independent events.": 1 - (1 - once) ** 2,
        "That squares the posterior. Use it as the prior in Bayes' theorem instead.": once**2,
    }
    # Every link holds a scenario, though this lesson needs none.
    unused = Scenario.from_example(DEFAULT_EXAMPLE)
    return Problem(
        question="A test is positive. How likely is it that the person is ill?",
        statement=f"An illness affects **{ill}%** of people. A test is positive for **{found}%** "
        f"of those who have it, and negative for **{cleared}%** of those who don't. Someone chosen "
        "at random tests positive, and then positive again. The two results are independent, "
        "given whether the person is ill.",
        parts=(
            Probability("once", "P(ill | one positive test)", once, first_slips),
            Probability("twice", "P(ill | two positive tests)", twice, second_slips),
        ),
        hints=(
            "Imagine 10,000 people. How many are ill, and how many of those test positive?",
            f"{100 - cleared}% of the healthy people test positive too. Of all the people who test "
            "positive, what proportion are ill?",
            "For the second test, use your first answer as the prior probability of illness.",
        ),
        solution=(
            f"Of 10,000 people, expect {100 * ill} to be ill, and {true} of them to test positive. "
            f"Of the {exact(10_000 - 100 * ill)} healthy people, expect {false} to test positive.",
            rf"$P(\text{{ill}} \mid +) = \dfrac{{{true}}}{{{true} + {false}}} = {number(once)}$",
            "This posterior probability is the prior for the second test. That test is positive "
            f"for {found}% of those who are ill, and {100 - cleared}% of those who are healthy:",
            rf"$P(\text{{ill}} \mid ++) = \dfrac{{{true} \times {hit}}}"
            rf"{{{true} \times {hit} + {false} \times {alarm}}} = {number(twice)}$",
        ),
        pictures=(
            pictures.bars(
                "The probability of illness",
                f"The probability of illness rises from {ill}% to {percent(once)} after one "
                f"positive test, and to {percent(twice)} after two.",
                "probability of being ill",
                [
                    ("Before any test", p, ""),
                    ("After one positive test", once, "once"),
                    ("After two positive tests", twice, "twice"),
                ],
            ),
        ),
        links={
            "See the first test": Saved(unused, "events", given),
            "See the second test": Saved(unused, "events", {**given, "tested": "Positives again"}),
        },
        given=given,
    )


def gamma_poisson(dice: Dice) -> Problem:
    a, b, n = dice.roll(2, 5, homework=(6, 9)), dice.roll(2, 3), dice.roll(3, 5)
    counts = [dice.roll(2, 5), *(dice.roll(0, 4) for _ in range(n - 1))]
    scenario = scenario_of("poisson", typed(counts), {"Prior": conjugate(shape=a, rate=b)})
    model, prior, y = scenario.model, scenario.prior.belief, sum(counts)
    h = model.prior(shape=a, rate=b).update(counts).hyperparameters
    shape, rate = int(h["shape"]), int(h["rate"])
    posterior, tomorrow = scenario.posterior.marginal(), scenario.posterior.predictive()
    plug_in = model.points([posterior.mean()]).predictive()
    none, mean, variance = float(tomorrow.pmf(0)), float(tomorrow.mean()), float(tomorrow.var())

    def curves(guesses: Guesses) -> Iterator[Curve]:
        yield Curve("Prior", PRIOR, prior.marginal())
        if {"shape", "rate"} <= guesses.keys():
            guessed = model.prior(shape=guesses["shape"], rate=guesses["rate"])
            yield Curve("Your guess", pictures.GUESS, guessed.marginal())
        yield Curve("Posterior", POSTERIOR, posterior, filled=True)

    shape_slips = {
        "That is the power of λ, which is one less than the shape.": shape - 1,
        "That adds the number of days to the shape. Add the number of calls.": a + n,
        NO_PRIOR: y,
    }
    rate_slips = {
        "That adds the number of calls to the rate. Add the number of days.": b + y,
        NO_PRIOR: n,
    }
    none_slips = {
        "That fixes λ at its posterior mean. Average over the posterior instead.": plug_in.pmf(0),
        "That uses the prior's shape and rate. Use the posterior's.": prior.predictive().pmf(0),
        "That swaps the negative binomial's p and 1 − p.": (rate + 1.0) ** -shape,
    }
    variance_slips = {
        "That is the Poisson variance alone. Add the posterior variance of λ.": mean,
        "That is λ's variance alone. Add the Poisson variance, which is λ's mean.": posterior.var(),
    }
    return Problem(
        question="What is the posterior of a rate, and what does it predict?",
        statement="The number of calls to a help desk each day has a Poisson distribution with "
        f"mean λ. The prior for λ is a Gamma distribution with **shape {a}** and **rate {b}**. On "
        f"{n} days the desk gets **{listing(counts)}** calls. Find the posterior, which is also a "
        "Gamma distribution, and the posterior predictive distribution of tomorrow's count.",
        parts=(
            Whole("shape", "Shape of the posterior", shape, shape_slips),
            Whole("rate", "Rate of the posterior", rate, rate_slips),
            Probability("none", "P(no calls tomorrow)", none, none_slips),
            NumberPart("variance", "Variance of tomorrow's count", variance, variance_slips),
        ),
        hints=(
            r"A Gamma density with shape $a$ and rate $b$ is proportional to "
            r"$\lambda^{a-1}e^{-b\lambda}$. The likelihood of a day with $y_i$ calls is "
            r"proportional to $\lambda^{y_i}e^{-\lambda}$. Multiply them, and collect the powers.",
            r"Given λ, the probability of no calls is $e^{-\lambda}$. Average that over the "
            r"posterior, using $\int_0^\infty \lambda^{a-1}e^{-b\lambda}\,d\lambda = "
            r"\Gamma(a)/b^a$.",
            "The predictive variance is the posterior mean of λ plus its posterior variance.",
        ),
        solution=(
            f"There were {y} calls in {n} days. The prior times the likelihood is proportional to",
            rf"$\lambda^{{{a}-1}}e^{{-{b}\lambda}} \times \lambda^{{{y}}}e^{{-{n}\lambda}} = "
            rf"\lambda^{{{shape}-1}}e^{{-{rate}\lambda}}$,",
            f"which has the form of **Gamma({shape}, {rate})**. Call its shape $a_n$ and its rate "
            "$b_n$, and average the Poisson probability of $k$ calls over this posterior:",
            r"$\displaystyle P(k) = \int_0^\infty \frac{\lambda^k e^{-\lambda}}{k!}\,"
            r"\frac{b_n^{a_n}\lambda^{a_n-1}e^{-b_n\lambda}}{\Gamma(a_n)}\,d\lambda = "
            r"\frac{\Gamma(a_n+k)}{k!\,\Gamma(a_n)} \left(\frac{b_n}{b_n+1}\right)^{a_n} "
            r"\left(\frac{1}{b_n+1}\right)^{k}$",
            rf"This is a **negative binomial** distribution. So "
            rf"$P(0) = ({rate}/{rate + 1})^{{{shape}}} = "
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
                f"The probability of no calls is {number(none)}. A Poisson distribution with the "
                f"same mean would make it {number(float(plug_in.pmf(0)))}.",
                "calls tomorrow",
                [
                    Curve("Poisson", PLUG_IN, plug_in),
                    Curve("Predictive", POSTERIOR, tomorrow, filled=True),
                ],
                0,
                {"Predictive": "none"},
            ),
        ),
        links={
            "See this update": Saved(scenario, "update", {"fold:derivation": True}),
            "See its predictions": Saved(
                scenario, "predictive", {"horizon": 1, "fold:variance": True}
            ),
        },
        given={"shape": a, "rate": b, "counts": counts},
    )


def three_priors(dice: Dice) -> Problem:
    y, n, sizes = 3, 5, (1, 2, 20)
    if not dice.is_default:
        n = dice.roll(4, 9, homework=(10, 16))
        sizes = (1, dice.roll(2, 4), dice.among([15, 20, 30]))
        y = dice.among(heads for heads in range(1, n) if abs(2 * heads - n) >= 2)
    names = [f"Beta({a}, {a})" for a in sizes]
    specs = {name: conjugate(alpha=a, beta=a) for name, a in zip(names, sizes, strict=True)}
    scenario = scenario_of("binomial", summary(successes=y, trials=n), specs)
    posteriors = {prior.name: scenario.posterior_of(prior).marginal() for prior in scenario.priors}
    parts, steps = [], []
    for a, (name, posterior) in zip(sizes, posteriors.items(), strict=True):
        slips = {
            NO_PRIOR: y / n,
            "That is the prior mean. Update it with the data.": 0.5,
            "That adds all the flips to β. Add only the tails.": (a + y) / (2 * a + n + y),
        }
        mode = {"That is the posterior's mode, not its mean.": (a + y - 1) / (2 * a + n - 2)}
        # Under the firmest prior the mode is always next to the mean.
        far, close = (slips, mode) if a == max(sizes) else (slips | mode, {})
        label = f"Posterior mean under the prior {name}"
        parts.append(Probability(name, label, float(posterior.mean()), far, close))
        steps.append(
            f"- {name} becomes Beta({a + y}, {a + n - y}), with mean {a + y}/{2 * a + n} = "
            f"**{number(float(posterior.mean()))}** and standard deviation "
            f"{number(float(posterior.std()))}. In that mean, the data have "
            f"{percent(n / (2 * a + n))} of the weight."
        )
    spreads = [float(posterior.std()) for posterior in posteriors.values()]
    why = f"The posterior standard deviations are {listing(map(number, spreads))}."
    narrowest = spreads.index(min(spreads))
    return Problem(
        question="How do three priors change after the same flips?",
        statement=f"A coin lands heads **{y} times in {n}** flips. Three people have different "
        f"priors for θ, its probability of heads: **{listing(names)}**. All three priors have mean "
        "0.5.",
        parts=(
            *parts,
            ChoicePart(
                "narrowest",
                "Which prior gives the narrowest posterior?",
                tuple(names),
                narrowest,
                why,
            ),
        ),
        hints=(
            "To update Beta(α, β), add the number of heads to α and the number of tails to β.",
            "The mean of Beta(α, β) is α / (α + β).",
            "α + β is the prior sample size: it acts like a number of flips already seen. For "
            "which posterior is that sum largest?",
        ),
        solution=(
            f"The prior Beta(α, β) becomes Beta(α + {y}, β + {n - y}). The posterior mean is a "
            "weighted average of the prior mean, with weight α + β, and the proportion of heads, "
            f"with weight {n}.",
            "\n".join(steps),
            "The prior with the largest α + β changes least. Its posterior is narrow because the "
            "prior was narrow, and that doesn't make it more accurate.",
        ),
        pictures=(
            pictures.means(
                "Three posterior means",
                f"The posterior means are {listing(number(part.answer) for part in parts)}. Each "
                "line is a 95% credible interval. Your guess at the mean is marked below it.",
                posteriors,
                y / n,
            ),
        ),
        links={"Compare these priors": Saved(scenario, "sensitivity", {})},
        given={"y": y, "n": n, "sizes": sizes},
    )


def two_steps_or_one(dice: Dice) -> Problem:
    a, b = dice.roll(2, 5), dice.roll(2, 5)
    n1, n2 = dice.roll(4, 8, homework=(9, 14)), dice.roll(5, 10)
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
    restarted = "That starts again from the first prior. Tuesday's prior is Monday's posterior."
    twice = "That counts the prior twice. Count it only once."
    trials = "That adds all the bulbs to β. Add only those that didn't sprout."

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
        yield Curve("Final posterior", POSTERIOR, batch.marginal(), filled=True)

    return Problem(
        question="Do two small updates equal one big one?",
        statement="Each flower bulb sprouts independently with probability θ. The prior for θ is "
        f"**Beta({a}, {b})**. On Monday **{y1} of {n1}** bulbs sprout, and on Tuesday **{y2} of "
        f"{n2}** other bulbs do. Ann updates the prior after each day. Ben waits, and updates it "
        "once with all the bulbs. Each ends with a posterior of the form Beta(α, β).",
        parts=(
            Whole("alpha", "Ann's final α", a2, {restarted: a + y2, twice: a2 + a}),
            Whole(
                "beta", "Ann's final β", b2, {restarted: b + n2 - y2, twice: b2 + b, trials: b + n}
            ),
            Whole("batch alpha", "Ben's final α", a3, {NO_PRIOR: y, twice: a3 + a}),
            Whole(
                "batch beta", "Ben's final β", b3, {NO_PRIOR: n - y, twice: b3 + b, trials: b + n}
            ),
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
            "Ann and Ben would agree for any counts. Given θ, the two days are independent, so "
            "their likelihoods multiply, and the order of multiplying doesn't matter:",
            r"$\big[p(\theta)\,\theta^{y_1}(1-\theta)^{n_1-y_1}\big]\,\theta^{y_2}"
            r"(1-\theta)^{n_2-y_2} = p(\theta)\,\theta^{y_1+y_2}(1-\theta)^{n_1+n_2-y_1-y_2}$",
            "Their binomial coefficients differ, but those don't depend on θ, so they cancel when "
            "the posterior is normalised.",
        ),
        pictures=(
            pictures.beliefs(
                "Updating in two steps or in one",
                f"Ann and Ben both end with Beta({a3}, {b3}).",
                "probability of sprouting",
                scenario,
                curves,
            ),
        ),
        links={"Play these two steps": Saved(scenario, "sequential", {})},
        given={"alpha": a, "beta": b, "successes": (y1, y2), "trials": (n1, n2)},
    )
