"""Exercises on exponential families and on collapsed Gibbs sampling."""

from math import exp

import bayesviz as bv
from bayesviz.charts import POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import NumberPart, Probability, Whole
from bayesviz.course.exercises.problem import Dice, Problem, listing, scenario_of, typed
from bayesviz.examples import conjugate
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number, percent


def normalisers(dice: Dice) -> Problem:
    chi, nu, x = dice.roll(2, 6, homework=(7, 12)), dice.roll(1, 3), dice.roll(2, 4)
    # The lesson predicts a wait like the first, so its table shows this answer.
    waits = [x, *(dice.roll(1, 5) for _ in range(dice.roll(2, 3)))]
    n, total = len(waits), sum(waits)
    scenario = scenario_of(
        "exponential", typed(waits), {"Prior": conjugate(shape=nu + 1, rate=chi)}
    )
    h = scenario.model.prior(shape=nu + 1, rate=chi).update(waits).hyperparameters
    chi_n, nu_n = int(h["rate"]), int(h["shape"]) - 1
    before, after = scenario.prior.belief.predictive(), scenario.posterior.predictive()
    density = float(after.pdf(x))

    chi_slips = {"That adds the number of waits to χ. Add their total time.": chi + n}
    nu_slips = {
        "That adds the total time to ν. Add the number of waits.": nu + total,
        "That is the shape of the Gamma posterior, which is ν + 1.": nu_n + 1,
    }
    density_slips = {
        "That uses the prior's χ and ν. Use the posterior's.": before.pdf(x),
        "That ratio is upside down.": 1 / density,
        "That fixes λ at its posterior mean.": (nu_n + 1) / chi_n * exp(-x * (nu_n + 1) / chi_n),
    }
    return Problem(
        question="Can you predict without integrating?",
        statement="A waiting time $x$ has an exponential distribution with rate λ. Written as an "
        r"exponential family, its density is $h(x)\,g(\eta)\,e^{\eta T(x)}$, with "
        r"${h(x) = 1}$, ${T(x) = x}$, "
        r"${\eta = -\lambda}$ and ${g = \lambda}$."
        "\n\n"
        r"The prior density is $f(\chi, \nu)\,\lambda^{\nu}e^{-\lambda\chi}$, where "
        r"${f(\chi, \nu) = \chi^{\nu+1}/\nu!}$ is its normalising constant. "
        f"The prior has **χ = {chi}** and **ν = {nu}**. You then observe waiting times of "
        f"**{listing(waits)}** minutes.",
        parts=(
            Whole("chi", "χ (chi) of the posterior", chi_n, chi_slips),
            Whole("nu", "ν (nu) of the posterior", nu_n, nu_slips),
            NumberPart(
                "density", f"Posterior predictive density at {x} minutes", density, density_slips
            ),
        ),
        hints=(
            r"Each wait multiplies the prior by $\lambda e^{-\lambda x}$. What happens to χ and ν?",
            r"The predictive density is $h(x)\,f(\chi, \nu)\,/\,f(\chi + T(x), \nu + 1)$, "
            "with the posterior's χ and ν.",
            r"The ratio of the two factorials is $\nu + 1$.",
        ),
        solution=(
            f"To update, add the total of the waiting times to χ, which gives {chi} + {total} = "
            f"**{chi_n}**. Add the number of waits to ν, which gives {nu} + {n} = **{nu_n}**.",
            "One more wait would update χ and ν again. Its predictive density is the ratio of the "
            "normalising constants before and after that update:",
            rf"$\dfrac{{f({chi_n}, {nu_n})}}{{f({chi_n + x}, {nu_n + 1})}} = {nu_n + 1} \times "
            rf"\dfrac{{{chi_n}^{{{nu_n + 1}}}}}{{{chi_n + x}^{{{nu_n + 2}}}}} = {number(density)}$",
            f"In the usual notation, the prior is Gamma({nu + 1}, {chi}), the posterior is "
            f"Gamma({nu_n + 1}, {chi_n}), and the posterior predictive is a Lomax distribution.",
        ),
        pictures=(
            pictures.predictions(
                "The next wait",
                f"At {x} minutes, the posterior predictive density is {number(density)}.",
                "the next wait, in minutes",
                [
                    Curve("Prior predictive", PRIOR, before),
                    Curve("Posterior predictive", POSTERIOR, after, filled=True),
                ],
                x,
                {"Posterior predictive": "density"},
            ),
        ),
        links={"See this ratio": Saved(scenario, "families", {"fold:ratio": True})},
        given={"chi": chi, "nu": nu, "waits": waits, "x": x},
    )


def gibbs_move(dice: Dice) -> Problem:
    a, b = dice.roll(1, 2, homework=(3, 4)), 1
    alpha, x = dice.roll(1, 2), dice.roll(2, 3)
    low = sorted(dice.roll(0, 2) for _ in range(dice.roll(3, 4)))
    high = sorted(dice.roll(4, 7) for _ in range(2))
    clusters = (low, high)
    scenario = scenario_of(
        "poisson", typed([x, *low, *high]), {"Prior": conjugate(shape=a, rate=b)}
    )
    prior, others = scenario.prior.belief, len(low) + len(high)
    fits = [float(prior.update(members).predictive().pmf(x)) for members in clusters]
    shares = bv.Multinomial(2).prior(alpha=[alpha] * 2).update(counts=[len(low), len(high)])
    weights = [float(shares.predictive(of=k).pmf(1)) for k in range(2)]
    scores = [weight * fit for weight, fit in zip(weights, fits, strict=True)]
    joins = scores[0] / sum(scores)
    unremoved = (len(low) + 1 + alpha) / (others + 1 + 2 * alpha)
    weight_slips = {
        "That leaves out the Dirichlet prior. Add its counts.": len(low) / others,
        "That still counts the point in A. Take it out first.": unremoved,
    }
    left_in = prior.update([*low, x]).predictive()
    fit_slips = {
        "That leaves the point in A, so it predicts itself.": left_in.pmf(x),
        "That predicts from the prior. Update on A's other points.": prior.predictive().pmf(x),
    }
    join_slips = {
        "That is A's weight times its predictive. Divide by the total for A and B.": scores[0],
        "That leaves out the clusters' weights.": fits[0] / sum(fits),
        "That is the probability of joining B.": 1 - joins,
    }
    rows = [
        f"| {name} | Gamma({a + sum(members)}, {b + len(members)}) | {len(members) + alpha}/"
        f"{others + 2 * alpha} | {number(fit, digits=4)} | {number(score, digits=4)} |"
        for name, members, fit, score in zip("AB", clusters, fits, scores, strict=True)
    ]
    header = ["| Cluster | Posterior | Weight | Predictive | Product |", "|---|---|---|---|---|"]
    return Problem(
        question="Which cluster does the point join?",
        statement="Each data point is a count from one of two clusters, A and B. A cluster's "
        f"counts have a Poisson distribution, whose mean has a Gamma prior with **shape {a}** and "
        f"**rate {b}**. A cluster's weight is the probability that a point belongs to it, and the "
        f"two weights have a **Dirichlet({alpha}, {alpha})** prior."
        "\n\n"
        f"A collapsed Gibbs sampler takes one point, the count **{x}**, out of A in order to "
        f"reassign it. That leaves **{listing(low)}** in A, and **{listing(high)}** in B.",
        parts=(
            Probability(
                "weight",
                "Posterior mean of A's weight, without this point",
                weights[0],
                weight_slips,
            ),
            Probability("fit", f"Predictive probability of the count {x} in A", fits[0], fit_slips),
            Probability("joins", "P(the point goes back to A)", joins, join_slips),
        ),
        hints=(
            f"A cluster's weight is proportional to the number of points left in it, plus {alpha} "
            "from the Dirichlet prior.",
            r"Update each cluster's prior on the points left in it. Under Gamma$(a, b)$, a count "
            r"$k$ has predictive probability $\binom{a+k-1}{k} b^a / (b+1)^{a+k}$.",
            "For each cluster, multiply its weight by its predictive probability. Then divide each "
            "product by the sum of the two.",
        ),
        solution=(
            "A collapsed sampler integrates out the clusters' means and weights. So it multiplies "
            f"two posterior predictive probabilities, given the other {others} points: that a new "
            f"point belongs to the cluster (its weight), and that the point's count is then {x}.",
            "\n".join(header + rows),
            f"The point joins A with probability {number(scores[0], digits=4)} / "
            f"{number(sum(scores), digits=4)} = "
            f"**{number(joins)}**. The sampler draws the cluster at random with these "
            "probabilities. It doesn't always choose the more probable one.",
        ),
        pictures=(
            pictures.bars(
                "One move",
                f"The point joins A with probability {percent(joins)}, and otherwise it joins B.",
                "probability",
                [
                    ("A's weight", weights[0], "weight"),
                    ("Predictive probability in A", fits[0], "fit"),
                    ("Predictive probability in B", fits[1], ""),
                    ("Probability of joining A", joins, "joins"),
                ],
            ),
        ),
        links={
            "Run a sampler on these counts, from its own starting point,": Saved(
                scenario, "gibbs", {"clusters": 2, "alpha": alpha}
            )
        },
        given={"shape": a, "rate": b, "alpha": alpha, "x": x, "clusters": clusters},
    )
