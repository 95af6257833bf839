"""Exercises on the Metropolis sampler and on coverage."""

import numpy as np

from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Probability
from bayesviz.course.exercises.problem import Dice, Problem, listing, scenario_of
from bayesviz.examples import conjugate
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import exact, number, percent


def _flat_coin(heads: int, flips: int) -> Scenario:
    data = {"source": "summary", "values": {"successes": heads, "trials": flips}}
    return scenario_of("binomial", data, {"Flat": conjugate(alpha=1, beta=1)})


def metropolis_step(dice: Dice) -> Problem:
    """The chance of accepting a move downhill, and of the move back."""
    heads, tails = dice.roll(5, 8, homework=(9, 12)), dice.roll(2, 3)
    here, proposal = dice.among([0.7, 0.8]), dice.among([0.3, 0.4, 0.5])
    scenario = _flat_coin(heads, heads + tails)
    posterior = scenario.posterior.marginal()
    ratio = float(posterior.pdf(proposal) / posterior.pdf(here))
    slips = {
        "That leaves out the tails' factor.": (proposal / here) ** heads,
        "That uses the posterior's α and β as the powers. Each power is one less.": ratio
        * proposal
        * (1 - proposal)
        / (here * (1 - here)),
        "That is the chance of staying put.": 1 - ratio,
    }
    back_slips = {"That is the chance of the move downhill. This move goes uphill.": ratio}

    def density(theta: float) -> str:
        return rf"{exact(theta)}^{heads} \times {exact(1 - theta)}^{tails}"

    return Problem(
        question="Will the Metropolis sampler accept this move?",
        statement=f"A coin gave **{heads} heads and {tails} tails**, and the prior is flat. A "
        f"Metropolis chain is at **θ = {here}**, and proposes **θ = {proposal}**. Its proposals "
        "are symmetric.",
        parts=(
            Probability("down", "P(the move is accepted)", ratio, slips),
            Probability("up", f"P(a move from {proposal} to {here} is accepted)", 1, back_slips),
        ),
        hints=(
            rf"The posterior density is proportional to $\theta^{heads}(1-\theta)^{tails}$.",
            "Divide the density at the proposal by the density at the current value. The "
            "normalising constant cancels.",
            "A move is accepted with probability equal to that ratio, or 1 if the ratio is larger.",
        ),
        solution=(
            "The ratio of the two densities is",
            rf"$\dfrac{{{density(proposal)}}}{{{density(here)}}} = {number(ratio)}$",
            f"So the move is accepted with probability **{number(ratio)}**. The move back has the "
            f"ratio {number(1 / ratio)}, which is above 1, so it is **always** accepted.",
            "Neither answer needed the marginal likelihood, which is why the method is so useful.",
        ),
        pictures=(
            pictures.bars(
                "Downhill and uphill",
                f"The move downhill is accepted {percent(ratio)} of the time, and the move uphill "
                "every time.",
                "probability of accepting",
                [(f"From {here} to {proposal}", ratio, "down"), ("Back again", 1, "up")],
            ),
        ),
        links={"Watch the sampler": Saved(scenario, "computing", {"method": "Metropolis"})},
        given={"heads": heads, "tails": tails, "here": here, "proposal": proposal},
    )


def coverage(dice: Dice) -> Problem:
    """A credible interval's coverage at one true value, and averaged over the prior."""
    n, level = dice.roll(3, 6), dice.among([0.8, 0.9])
    truth = dice.among([0.1, 0.2, 0.3, 0.85], homework=[0.15, 0.25, 0.35, 0.7, 0.75, 0.8])
    scenario, heads = _flat_coin(n // 2, n), np.arange(n + 1)
    coin = scenario.model
    posteriors = scenario.prior.belief.absorb(coin.rows(heads, trials=n))
    lows, highs = posteriors.marginal().interval(level)
    covers = (lows <= truth) & (truth <= highs)
    chances = coin.sampling(np.array([truth]), n, 0).pmf(heads)
    answer, claimed = float(chances[covers].sum()), f"{exact(100 * level)}%"
    slips = {
        "That is the interval's level. At one true value, the coverage can differ from it.": level,
        "That treats the outcomes as equally likely, but they aren't.": covers.mean(),
    }
    average_slips = {"That is the coverage at one true value, not its average.": answer}
    intervals = listing(f"[{low:.3f}, {high:.3f}]" for low, high in zip(lows, highs, strict=True))
    covering = ", ".join(map(str, heads[covers]))
    return Problem(
        question="How often does a credible interval hold the true value?",
        statement=f"You will flip a coin **{n} times**, and report the {claimed} credible interval "
        f"under a flat prior. For 0 to {n} heads, the intervals are {intervals}.",
        parts=(
            Probability("fixed", f"The coverage if θ is really {truth}", answer, slips),
            Probability(
                "average", "The coverage if θ is drawn from the prior", level, average_slips
            ),
        ),
        hints=(
            f"Which numbers of heads give an interval that holds {truth}?",
            f"Add up their binomial probabilities, with θ = {truth}.",
            "If θ is drawn from the prior, then after any data it follows the posterior.",
        ),
        solution=(
            f"The interval holds {truth} when the number of heads is one of: {covering}.",
            f"Their probabilities add up to {' + '.join(map(number, chances[covers]))} = "
            f"**{number(answer)}**.",
            "If θ is drawn from the prior, each interval holds it with its posterior probability, "
            f"whatever the data. So the coverage is exactly **{level}**.",
        ),
        pictures=(
            pictures.bars(
                "Coverage",
                f"The {claimed} interval covers θ = {truth} with probability {percent(answer)}. "
                f"Only its average over the prior is {claimed}.",
                "coverage",
                [(f"At θ = {truth}", answer, "fixed"), ("Over the prior", level, "average")],
            ),
        ),
        links={
            "Repeat the experiment": Saved(scenario, "coverage", {"truth:0": truth, "level": level})
        },
        given={"n": n, "level": level, "truth": truth},
    )
