"""Exercises on exponential families and on collapsed Gibbs sampling."""

from math import exp

import bayesviz as bv
from bayesviz.charts import POSTERIOR, PRIOR
from bayesviz.charts.curves import Curve
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Number, Probability, Whole
from bayesviz.course.exercises.problem import Dice, Problem, listing, scenario_of, typed
from bayesviz.examples import conjugate
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number, percent


def normalisers(dice: Dice) -> Problem:
    chi, nu, x = dice.roll(2, 6), dice.roll(1, 3), dice.roll(2, 4)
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

    chi_slips = {"That adds the number of waits. χ gains their total.": chi + n}
    nu_slips = {
        "That adds the waits' total. ν gains their number.": nu + total,
        "That is the Gamma's shape, which here is ν + 1.": nu_n + 1,
    }
    density_slips = {
        "That is the prior predictive. Use the updated χ and ν.": before.pdf(x),
        "That ratio is upside down.": 1 / density,
        "That plugs in the posterior mean of λ.": (nu_n + 1) / chi_n * exp(-x * (nu_n + 1) / chi_n),
    }
    return Problem(
        question="Can you predict without integrating?",
        statement="Waits are exponential with rate λ. In the form "
        r"$h(x)\,g(\eta)\,e^{\eta T(x)}$, they have ${h(x) = 1}$, ${T(x) = x}$, "
        r"${\eta = -\lambda}$ and ${g = \lambda}$."
        "\n\n"
        r"The prior density is $f(\chi, \nu)\,\lambda^{\nu}e^{-\lambda\chi}$, where "
        r"${f(\chi, \nu) = \chi^{\nu+1}/\nu!}$ is its normaliser. "
        f"It starts at **χ = {chi}** and **ν = {nu}**. You then wait **{listing(waits)}** minutes.",
        parts=(
            Whole("chi", "χ (chi) after the data", chi_n, chi_slips),
            Whole("nu", "ν (nu) after the data", nu_n, nu_slips),
            Number("density", f"Predictive density of a {x}-minute wait", density, density_slips),
        ),
        hints=(
            r"Each wait multiplies the prior by $\lambda e^{-\lambda x}$. What happens to χ and ν?",
            r"The predictive is $h(x)\,f(\chi, \nu)\,/\,f(\chi + T(x), \nu + 1)$, "
            r"at the updated values.",
            r"The factorials cancel down to $\nu + 1$.",
        ),
        solution=(
            f"Updating is addition. χ gains the total of T, so it is {chi} + {total} = "
            f"**{chi_n}**. ν gains the number of waits, so it is {nu} + {n} = **{nu_n}**.",
            "One more wait would add to them again. Its density is the ratio of the normalisers:",
            rf"$\dfrac{{f({chi_n}, {nu_n})}}{{f({chi_n + x}, {nu_n + 1})}} = {nu_n + 1} \times "
            rf"\dfrac{{{chi_n}^{{{nu_n + 1}}}}}{{{chi_n + x}^{{{nu_n + 2}}}}} = {number(density)}$",
            f"In textbook terms the prior is Gamma({nu + 1}, {chi}), the posterior is "
            f"Gamma({nu_n + 1}, {chi_n}), and the predictive is a Lomax law.",
        ),
        pictures=(
            pictures.predictions(
                "The next wait",
                f"At {x} minutes the density is {number(density)}.",
                "the next wait, in minutes",
                [
                    Curve("Prior predictive", PRIOR, before),
                    Curve("Posterior predictive", POSTERIOR, after, filled=True),
                ],
                x,
                {"Posterior predictive": "density"},
            ),
        ),
        links={"See these normalisers": Saved(scenario, "families", {"fold:ratio": True})},
        given={"chi": chi, "nu": nu, "waits": waits, "x": x},
    )


def gibbs_move(dice: Dice) -> Problem:
    a, b, alpha, x = dice.roll(1, 2), 1, dice.roll(1, 2), dice.roll(2, 3)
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
        "That leaves out the Dirichlet prior's counts.": len(low) / others,
        "That still counts the point in A. Take it out first.": unremoved,
    }
    left_in = prior.update([*low, x]).predictive()
    fit_slips = {
        "That leaves the point in A, so it predicts itself.": left_in.pmf(x),
        "That is the prior predictive. Update on A's other points.": prior.predictive().pmf(x),
    }
    join_slips = {
        "That is A's score. Divide it by the total of both scores.": scores[0],
        "That leaves out the weights.": fits[0] / sum(fits),
        "That is the chance of joining B.": 1 - joins,
    }
    rows = [
        f"| {name} | Gamma({a + sum(members)}, {b + len(members)}) | {len(members) + alpha}/"
        f"{others + 2 * alpha} | {number(fit, digits=4)} | {number(score, digits=4)} |"
        for name, members, fit, score in zip("AB", clusters, fits, scores, strict=True)
    ]
    header = ["| Cluster | Posterior | Weight | Predictive | Score |", "|---|---|---|---|---|"]
    return Problem(
        question="Which cluster does the point join?",
        statement="Counts come from two Poisson clusters, A and B. Each cluster's mean has a Gamma "
        f"prior with **shape {a}** and **rate {b}**, and the weights are **Dirichlet({alpha}, "
        f"{alpha})**. A collapsed Gibbs sampler takes one point, the count **{x}**, out of A. That "
        f"leaves **{listing(low)}** in A, and **{listing(high)}** in B.",
        parts=(
            Probability(
                "weight", "A's weight, before looking at the count", weights[0], weight_slips
            ),
            Probability("fit", f"A's predictive probability of {x}", fits[0], fit_slips),
            Probability("joins", "P(the point goes back to A)", joins, join_slips),
        ),
        hints=(
            f"A cluster's weight is proportional to the number of points left in it, plus {alpha} "
            "from the Dirichlet prior.",
            r"Update each cluster on its other points. Gamma$(a, b)$ predicts a count $k$ with "
            r"probability $\binom{a+k-1}{k} b^a / (b+1)^{a+k}$.",
            "Multiply weight by predictive for each cluster. Rescale the two to add up to 1.",
        ),
        solution=(
            "The means and weights are integrated out, so both factors are posterior predictives "
            f"from the other {others} points: Dirichlet-multinomial for the label, and negative "
            "binomial for the count. A score is their product.",
            "\n".join(header + rows),
            f"The point joins A with probability {number(scores[0], digits=4)} / "
            f"{number(sum(scores), digits=4)} = "
            f"**{number(joins)}**. The sampler draws with these chances; it doesn't pick the best.",
            "The lesson runs this same mixture, but makes its own grouping and picks its own "
            "moves.",
        ),
        pictures=(
            pictures.bars(
                "One move",
                f"The point joins A with probability {percent(joins)}, and otherwise B.",
                "probability",
                [
                    ("A's weight", weights[0], "weight"),
                    ("A's predictive", fits[0], "fit"),
                    ("B's predictive", fits[1], ""),
                    ("Joins A", joins, "joins"),
                ],
            ),
        ),
        links={"Sample these counts": Saved(scenario, "gibbs", {"clusters": 2, "alpha": alpha})},
        given={"shape": a, "rate": b, "alpha": alpha, "x": x, "clusters": clusters},
    )
