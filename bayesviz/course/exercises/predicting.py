"""Exercises on prediction: before the data, after them, and as a score."""

from math import comb, exp

from bayesviz import mix
from bayesviz.charts import PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import NumberPart, Probability
from bayesviz.course.exercises.problem import Dice, Problem, scenario_of, typed
from bayesviz.examples import conjugate, summary
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number, percent

BETA_FUNCTION = (
    r"For whole numbers, the beta function is $B(a, b) = \dfrac{(a-1)!\,(b-1)!}{(a+b-1)!}$."
)


def prior_predictive(dice: Dice) -> Problem:
    a, b, m = dice.roll(2, 4), dice.roll(1, 4), dice.roll(4, 6, homework=(7, 9))
    scenario = scenario_of("binomial", typed([]), {"Prior": conjugate(alpha=a, beta=b)})
    predictive = scenario.prior.belief.predictive(m)
    plug_in = scenario.model.points([a / (a + b)]).predictive(m)
    # Ask only where the plug-in would be marked wrong.
    k = dice.among(k for k in range(1, m) if abs(plug_in.pmf(k) / predictive.pmf(k) - 1) > 0.05)
    chance, mean = float(predictive.pmf(k)), float(predictive.mean())
    slips = {
        "That fixes θ at its prior mean. Average over the prior instead.": plug_in.pmf(k),
        f"That counts one order of the outcomes, but there are {comb(m, k)}.": chance / comb(m, k),
        "That makes all counts equally likely, as only Beta(1, 1) does.": 1 / (m + 1),
    }
    mean_slips = {f"That is the mean of θ. Multiply it by the {m} patients.": a / (a + b)}
    return Problem(
        question="What does a prior predict, before there are any data?",
        statement=f"A treatment works with probability θ. The prior for θ is **Beta({a}, {b})**. "
        f"The treatment will be given to **{m} patients**, who respond independently given θ. Let "
        "Y be the number of patients for whom it works. Find the prior predictive distribution of "
        "Y.",
        parts=(
            Probability("chance", f"P(Y = {k})", chance, slips),
            NumberPart("mean", "The mean of Y", mean, mean_slips),
        ),
        hints=(
            "Given θ, Y has a binomial distribution. Average its probabilities over the prior.",
            rf"$\int_0^1 \theta^{{a-1}}(1-\theta)^{{b-1}}\,d\theta = B(a, b)$. {BETA_FUNCTION}",
            f"Given θ, the mean of Y is {m}θ. Average that over the prior too.",
        ),
        solution=(
            "For $m$ patients and a Beta(α, β) prior, average the binomial probability over θ. The "
            "result is the **beta-binomial** distribution:",
            r"$\displaystyle P(Y = k) = \int_0^1 \binom{m}{k}{\theta^k(1-\theta)^{m-k}} \times "
            r"\frac{\theta^{\alpha-1}(1-\theta)^{\beta-1}}{B(\alpha, \beta)}\,d\theta$",
            r"$\displaystyle = \binom{m}{k}\frac{B(\alpha+k, \beta+m-k)}{B(\alpha, \beta)}$",
            rf"$P(Y = {k}) = {comb(m, k)} \times \dfrac{{B({a + k}, {b + m - k})}}{{B({a}, {b})}} "
            rf"= {number(chance)}$",
            f"The mean is {m} × {a}/{a + b} = {number(mean)}. A binomial distribution with θ fixed "
            f"at {a}/{a + b} has the same mean, but its variance is {number(float(plug_in.var()))} "
            f"instead of {number(float(predictive.var()))}.",
        ),
        pictures=(
            pictures.predictions(
                "The prior predictive",
                f"The prior predictive probability that Y = {k} is {number(chance)}. With θ fixed "
                f"at its prior mean, it would be {number(float(plug_in.pmf(k)))}.",
                f"successes in {m} patients",
                [
                    Curve("θ fixed", PLUG_IN, plug_in),
                    Curve("Prior predictive", PRIOR, predictive, filled=True),
                ],
                k,
                {"Prior predictive": "chance"},
            ),
        ),
        links={"See this prediction": Saved(scenario, "predictive", {"horizon": m})},
        given={"alpha": a, "beta": b, "m": m, "k": k},
    )


def streak(dice: Dice) -> Problem:
    a, b = dice.roll(1, 3), dice.roll(1, 3)
    n, m = dice.roll(5, 8, homework=(9, 14)), dice.roll(3, 5)
    y = dice.roll(3, n - 1, homework=(n // 2, n - 1))
    data = summary(successes=y, trials=n)
    scenario = scenario_of("binomial", data, {"Prior": conjugate(alpha=a, beta=b)})
    mean, predictive = float(scenario.posterior.marginal().mean()), scenario.posterior.predictive(m)
    plug_in = scenario.model.points([mean]).predictive(m)
    full, single, hits, total = float(predictive.pmf(m)), float(plug_in.pmf(m)), a + y, a + b + n
    one_throw = {"That is the probability of scoring one throw.": mean}
    single_slips = {"That fixes θ at the proportion scored. Use the posterior mean.": (y / n) ** m}
    full_slips = {
        "That fixes θ. With θ unknown, each success makes the next more likely.": single,
        "That predicts from the prior. Use the posterior.": scenario.prior.belief.predictive(m).pmf(
            m
        ),
    }
    factors = r" \times ".join(rf"\dfrac{{{hits + i}}}{{{total + i}}}" for i in range(m))
    return Problem(
        question="What goes wrong if you predict a streak from one estimate?",
        statement="A basketball player scores each free throw independently with probability θ. "
        f"The prior for θ is **Beta({a}, {b})**, and she has scored **{y} of {n}** throws. Find "
        f"the probability that she scores **all of the next {m}**.",
        parts=(
            Probability(
                "plug-in",
                "Probability with θ fixed at its posterior mean",
                single,
                single_slips | one_throw,
            ),
            Probability("full", "Posterior predictive probability", full, full_slips | one_throw),
        ),
        hints=(
            f"The posterior is Beta({hits}, {total - hits}).",
            "With θ fixed, the throws are independent. With θ unknown, each throw says "
            "something about the next.",
            "Predict one throw, update as if she scored, and predict the next. "
            "Multiply the probabilities.",
        ),
        solution=(
            f"The posterior is Beta({hits}, {total - hits}), with mean {hits}/{total}. A plug-in "
            f"prediction treats that mean as the true θ: $({hits}/{total})^{m} = "
            f"{number(single)}$.",
            "In the posterior predictive, each success raises the probability of the next:",
            rf"${factors} = {number(full)}$",
            "For a single throw the two methods would agree, as the first factor shows.",
        ),
        pictures=(
            pictures.predictions(
                "The next throws",
                f"The streak has probability {number(full)}, which is {number(full / single)} "
                "times the plug-in prediction.",
                f"scores in the next {m} throws",
                [
                    Curve("Plug-in", PLUG_IN, plug_in),
                    Curve("Predictive", POSTERIOR, predictive, filled=True),
                ],
                m,
                {"Plug-in": "plug-in", "Predictive": "full"},
            ),
        ),
        links={"Compare the two predictions": Saved(scenario, "predictive", {"horizon": m})},
        given={"alpha": a, "beta": b, "y": y, "n": n, "m": m},
    )


def fair_coin(dice: Dice) -> Problem:
    n, weight = dice.roll(7, 12, homework=(13, 20)), dice.among([0.1, 0.2, 0.25])
    y = dice.roll(n - 3, n - 1, homework=(n - 6, n - 2))
    fair = {"kind": "point", "of": 0, "value": 0.5}
    priors = {"Bent": conjugate(alpha=1, beta=1), "Fair": fair}
    scenario = scenario_of("binomial", summary(successes=y, trials=n), priors)
    beliefs = [prior.belief for prior in scenario.priors]
    if_bent, if_fair = (exp(belief.log_evidence(y, trials=n)) for belief in beliefs)
    factor, odds = if_bent / if_fair, if_bent / if_fair * weight / (1 - weight)
    after = float(mix(beliefs, [weight, 1 - weight]).update(y, trials=n).weights[0])
    best = float(scenario.model.points([y / n]).predictive(n).pmf(y))
    one_order = if_bent / comb(n, y)
    bent_slips = {
        "That uses the best-fitting θ. Average over the prior instead.": best,
        "That is the probability of one order of the flips. Count every order.": one_order,
    }
    factor_slips = {
        "That is the Bayes factor for fair against bent. Invert it.": 1 / factor,
        "That uses the bent coin's best-fitting θ. Average over its prior.": best / if_fair,
        "That is the posterior odds. A Bayes factor leaves out the prior odds.": odds,
    }
    after_slips = {
        "That assumes that bent and fair coins are equally common.": factor / (1 + factor),
        "That is P(these flips | bent). The question asks for the reverse.": if_bent,
        "That is the posterior odds. The probability is odds / (1 + odds).": odds,
    }
    controls = {"weight:0": weight, "weight:1": 1 - weight}
    return Problem(
        question="Is this coin fair, or bent?",
        statement=f"In a bag, **{weight:.0%}** of the coins are bent, and the rest are fair. A "
        "bent coin's probability of heads, θ, has a uniform distribution from 0 to 1. You draw one "
        f"coin, and it lands heads **{y} times in {n}** flips.",
        parts=(
            Probability(
                "evidence", f"Marginal likelihood, P({y} heads in {n} | bent)", if_bent, bent_slips
            ),
            NumberPart("factor", "Bayes factor for bent against fair", factor, factor_slips),
            Probability("bent", "P(bent | these flips)", after, after_slips),
        ),
        hints=(
            "The marginal likelihood (evidence) is the prior predictive probability of the data.",
            f"Under a uniform prior, every count from 0 to {n} is equally likely.",
            "The Bayes factor is the ratio of the two marginal likelihoods. The posterior odds are "
            "the Bayes factor times the prior odds.",
        ),
        solution=(
            f"Under a uniform prior, all {n + 1} possible counts are equally likely. So a bent "
            rf"coin's marginal likelihood (evidence) is $1/{n + 1} = {number(if_bent)}$. "
            "A fair coin's is "
            rf"$\binom{{{n}}}{{{y}}}/2^{{{n}}} = {comb(n, y)}/{2**n} = {number(if_fair)}$.",
            f"Their ratio, the Bayes factor, is **{number(factor)}**. So the flips favour a "
            f"{'bent' if factor > 1 else 'fair'} coin.",
            "To find the probability that the coin is bent, multiply the Bayes factor by the prior "
            f"odds, {weight:.0%} to {1 - weight:.0%}. That gives posterior odds of {number(odds)}, "
            f"and a probability of odds / (1 + odds) = **{number(after)}**.",
        ),
        pictures=(
            pictures.bars(
                "Marginal likelihoods and the posterior probability",
                f"A Bayes factor of {number(factor)} takes the probability of a bent coin "
                f"from {weight:.0%} to {percent(after)}.",
                "probability",
                [
                    ("P(this count | fair)", if_fair, ""),
                    ("P(this count | bent)", if_bent, "evidence"),
                    ("P(bent | this count)", after, "bent"),
                ],
            ),
        ),
        links={"Compare these two models": Saved(scenario, "evidence", controls)},
        given={"y": y, "n": n, "weight": weight},
    )
