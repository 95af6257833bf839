"""Exercises on prediction: before the data, after them, and as a score."""

from math import comb, exp

from bayesviz import mix
from bayesviz.charts import PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Number, Probability
from bayesviz.course.exercises.problem import Dice, Problem, scenario_of, typed
from bayesviz.examples import conjugate, summary
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number, percent

BETA_FUNCTION = r"For whole numbers, $B(a, b) = \dfrac{(a-1)!\,(b-1)!}{(a+b-1)!}$."


def prior_predictive(dice: Dice) -> Problem:
    a, b, m = dice.roll(2, 4), dice.roll(1, 4), dice.roll(4, 6)
    scenario = scenario_of("binomial", typed([]), {"Prior": conjugate(alpha=a, beta=b)})
    law = scenario.prior.belief.predictive(m)
    plug_in = scenario.model.points([a / (a + b)]).predictive(m)
    # Ask only where the plug-in would be marked wrong.
    k = dice.among(k for k in range(1, m) if abs(plug_in.pmf(k) / law.pmf(k) - 1) > 0.05)
    chance, mean = float(law.pmf(k)), float(law.mean())
    slips = {
        "That fixes θ at its prior mean. Average over θ instead.": plug_in.pmf(k),
        f"That is one order only. There are {comb(m, k)} orders.": chance / comb(m, k),
        "Every count is equally likely only under Beta(1, 1).": 1 / (m + 1),
    }
    mean_slips = {f"That is the mean of θ. There are {m} patients.": a / (a + b)}
    return Problem(
        question="What does a prior expect, before any data?",
        statement=f"A treatment works with chance θ, and the prior is **Beta({a}, {b})**. It will "
        f"be given to **{m} patients**, who respond independently given θ. Find the prior "
        "predictive law of Y, the number for whom it works.",
        parts=(
            Probability("chance", f"P(Y = {k})", chance, slips),
            Number("mean", "The mean of Y", mean, mean_slips),
        ),
        hints=(
            "Given θ, Y is binomial. Average that probability over the prior.",
            rf"$\int_0^1 \theta^{{a-1}}(1-\theta)^{{b-1}}\,d\theta = B(a, b)$. {BETA_FUNCTION}",
            f"Given θ, the mean of Y is {m}θ. Average that too.",
        ),
        solution=(
            "For $m$ patients and a Beta(α, β) prior, average the binomial probability over θ. The "
            "result is **beta-binomial**:",
            r"$\displaystyle P(Y = k) = \int_0^1 \binom{m}{k}{\theta^k(1-\theta)^{m-k}} \times "
            r"\frac{\theta^{\alpha-1}(1-\theta)^{\beta-1}}{B(\alpha, \beta)}\,d\theta$",
            r"$\displaystyle = \binom{m}{k}\frac{B(\alpha+k, \beta+m-k)}{B(\alpha, \beta)}$",
            rf"$P(Y = {k}) = {comb(m, k)} \times \dfrac{{B({a + k}, {b + m - k})}}{{B({a}, {b})}} "
            rf"= {number(chance)}$",
            f"The mean is {m} × {a}/{a + b} = {number(mean)}. A binomial with θ fixed at "
            f"{a}/{a + b} has that mean too, but variance {number(float(plug_in.var()))} "
            f"instead of {number(float(law.var()))}.",
        ),
        pictures=(
            pictures.predictions(
                "The prior predictive",
                f"The prior gives Y = {k} probability {number(chance)}. Fixing θ at its mean gives "
                f"{number(float(plug_in.pmf(k)))}.",
                f"successes in {m} patients",
                [
                    Curve("θ fixed", PLUG_IN, plug_in),
                    Curve("Prior predictive", PRIOR, law, filled=True),
                ],
                k,
                {"Prior predictive": "chance"},
            ),
        ),
        links={"See this prediction": Saved(scenario, "predictive", {"horizon": m})},
        given={"alpha": a, "beta": b, "m": m, "k": k},
    )


def streak(dice: Dice) -> Problem:
    a, b, n, m = dice.roll(1, 3), dice.roll(1, 3), dice.roll(5, 8), dice.roll(3, 5)
    y = dice.roll(3, n - 1)
    data = summary(successes=y, trials=n)
    scenario = scenario_of("binomial", data, {"Prior": conjugate(alpha=a, beta=b)})
    mean, law = float(scenario.posterior.marginal().mean()), scenario.posterior.predictive(m)
    plug_in = scenario.model.points([mean]).predictive(m)
    full, single, hits, total = float(law.pmf(m)), float(plug_in.pmf(m)), a + y, a + b + n
    one_throw = {"That is the chance of one throw.": mean}
    single_slips = {"That plugs in the share scored, not the posterior mean.": (y / n) ** m}
    full_slips = {
        "That is the plug-in. The throws share θ, so each success makes the next likelier.": single,
        "That is the prior predictive. Update first.": scenario.prior.belief.predictive(m).pmf(m),
    }
    factors = r" \times ".join(rf"\dfrac{{{hits + i}}}{{{total + i}}}" for i in range(m))
    return Problem(
        question="What does one best guess miss about a streak?",
        statement=f"A player scores each throw independently with chance θ. The prior is "
        f"**Beta({a}, {b})**, and she has scored **{y} of {n}**. How likely is she to score **all "
        f"of the next {m}**?",
        parts=(
            Probability(
                "plug-in", "With θ fixed at its posterior mean", single, single_slips | one_throw
            ),
            Probability("full", "By the posterior predictive", full, full_slips | one_throw),
        ),
        hints=(
            f"The posterior is Beta({hits}, {total - hits}).",
            "With θ fixed, the throws are independent. With θ unknown, they aren't.",
            "Predict one throw, update as if she scored, and predict the next. "
            "Multiply the chances.",
        ),
        solution=(
            f"The posterior is Beta({hits}, {total - hits}), with mean {hits}/{total}. The plug-in "
            f"treats that as the truth: $({hits}/{total})^{m} = {number(single)}$.",
            "The posterior predictive lets each success raise the chance of the next:",
            rf"${factors} = {number(full)}$",
            "For a single throw the two would agree, as the first factor shows.",
        ),
        pictures=(
            pictures.predictions(
                "The next throws",
                f"The streak has probability {number(full)}, which is {number(full / single)} "
                "times what the plug-in says.",
                f"scores in the next {m} throws",
                [
                    Curve("Plug-in", PLUG_IN, plug_in),
                    Curve("Predictive", POSTERIOR, law, filled=True),
                ],
                m,
                {"Plug-in": "plug-in", "Predictive": "full"},
            ),
        ),
        links={"Compare the two predictions": Saved(scenario, "predictive", {"horizon": m})},
        given={"alpha": a, "beta": b, "y": y, "n": n, "m": m},
    )


def fair_coin(dice: Dice) -> Problem:
    n, weight = dice.roll(7, 12), dice.among([0.1, 0.2, 0.25])
    y = dice.roll(n - 3, n - 1)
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
        "That uses the best θ. Evidence averages over the prior.": best,
        "That is one order of the flips. The count can come about in several.": one_order,
    }
    factor_slips = {
        "That is upside down: fair against bent.": 1 / factor,
        "That gives the bent coin its best θ. Evidence averages over the prior.": best / if_fair,
        "That is the posterior odds. A Bayes factor leaves out the prior odds.": odds,
    }
    after_slips = {
        "That assumes that bent and fair coins are equally common.": factor / (1 + factor),
        "That is the evidence, P(data | bent). The question is the other way round.": if_bent,
        "That is the odds. The probability is odds / (1 + odds).": odds,
    }
    controls = {"weight:0": weight, "weight:1": 1 - weight}
    return Problem(
        question="Is this coin fair, or bent?",
        statement=f"In a bag, **{weight:.0%}** of the coins are bent, and the rest are fair. A "
        "bent coin's chance of heads is uniform from 0 to 1. You draw one coin, and it lands heads "
        f"**{y} times in {n}** flips.",
        parts=(
            Probability("evidence", f"Evidence: P({y} heads in {n} | bent)", if_bent, bent_slips),
            Number("factor", "Bayes factor, bent against fair", factor, factor_slips),
            Probability("bent", "P(bent | these flips)", after, after_slips),
        ),
        hints=(
            "Evidence is the prior predictive probability of what was seen.",
            f"Under a uniform prior, every count from 0 to {n} is equally likely.",
            "Posterior odds are the Bayes factor times the prior odds.",
        ),
        solution=(
            f"A uniform prior spreads its prediction evenly over {n + 1} counts, so its evidence "
            rf"is $1/{n + 1} = {number(if_bent)}$. A fair coin's is "
            rf"$\binom{{{n}}}{{{y}}}/2^{{{n}}} = {comb(n, y)}/{2**n} = {number(if_fair)}$.",
            f"Their ratio, the Bayes factor, is **{number(factor)}**. So the flips favour a "
            f"{'bent' if factor > 1 else 'fair'} coin.",
            "Evidence isn't the probability of a model. Multiply the factor by the prior odds, "
            f"{weight:.0%} to {1 - weight:.0%}, to get odds of {number(odds)}. The probability is "
            f"odds / (1 + odds) = **{number(after)}**.",
        ),
        pictures=(
            pictures.bars(
                "Evidence and belief",
                f"A Bayes factor of {number(factor)} takes the chance of a bent coin from "
                f"{weight:.0%} to {percent(after)}.",
                "probability",
                [
                    ("This count, if fair", if_fair, ""),
                    ("This count, if bent", if_bent, "evidence"),
                    ("Bent, given this count", after, "bent"),
                ],
            ),
        ),
        links={"Weigh this evidence": Saved(scenario, "evidence", controls)},
        given={"y": y, "n": n, "weight": weight},
    )
