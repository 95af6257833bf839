"""An exercise on two groups."""

from bayesviz.analysis.comparison import DIFFERENCE
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Probability
from bayesviz.course.exercises.problem import Dice, Problem, scenario_of
from bayesviz.examples import conjugate
from bayesviz.scenario.comparing import pair_of
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number, percent


def two_treatments(dice: Dice) -> Problem:
    k, n = dice.roll(2, 4), dice.roll(7, 12, homework=(13, 20))
    y = dice.roll(2, n // 2, homework=(n // 3, 2 * n // 3))
    summaries = [{"successes": k, "trials": k}, {"successes": y, "trials": n}]
    data = {"source": "summary", "groups": ["New", "Old"], "summaries": summaries}
    scenario = scenario_of("binomial", data, {"Flat": conjugate(alpha=1, beta=1)})
    pair = pair_of(scenario, 0, 1)
    better, patients = float(pair.distribution(DIFFERENCE).sf(0)), pair.new_observations
    new, old = (float(rate.mean()) for rate in pair.marginals)
    only_new = float(patients.above)
    better_slips = {
        "That is the probability that the old treatment is better.": 1 - better,
        "That fixes the old cure rate at its mean. Average over its posterior.": 1 - old ** (k + 1),
        "That compares two patients. This part compares the two cure rates.": only_new,
    }
    patient_slips = {
        "That compares the two cure rates. This part compares two patients.": better,
        "That uses the observed proportions. Use the posterior means.": 1 - y / n,
        "That is the probability that both patients are cured.": new * old,
    }
    factors = r" \times ".join(rf"\dfrac{{{y + 1 + i}}}{{{n + 2 + i}}}" for i in range(k + 1))
    return Problem(
        question="If a treatment is probably better, will the next patient show it?",
        statement=f"A new treatment cured **all {k} of {k}** patients. The old one cured **{y} of "
        f"{n}**. A treatment's cure rate θ is the probability that it cures a patient. The two "
        "cure rates have independent uniform priors. Next, one more patient will get the new "
        "treatment, and another will get the old one.",
        parts=(
            Probability("better", "P(the new cure rate is higher)", better, better_slips),
            Probability(
                "patients",
                "P(only the patient on the new treatment is cured)",
                only_new,
                patient_slips,
            ),
        ),
        hints=(
            f"The posterior is Beta({k + 1}, 1) for the new cure rate, and "
            f"Beta({y + 1}, {n - y + 1}) for the old one.",
            rf"Under Beta({k + 1}, 1), the probability of a value below $t$ is $t^{k + 1}$. "
            "Average that over the posterior of the old cure rate.",
            rf"The mean of $\theta^{k + 1}$ is the predictive probability of {k + 1} cures in a "
            "row. The predictive probability of one cure is the posterior mean of θ.",
        ),
        solution=(
            rf"The new cure rate is below $t$ with probability $t^{k + 1}$. So the probability "
            rf"that it is below the old one is the mean of $\theta^{k + 1}$ under the old one's "
            f"posterior, Beta({y + 1}, {n - y + 1}):",
            rf"${factors} = {number(1 - better)}$",
            f"So the new cure rate is higher with probability **{number(better)}**.",
            "The two patients are independent, so multiply the probabilities that the first is "
            rf"cured and that the second isn't: $\dfrac{{{k + 1}}}{{{k + 2}}} \times "
            rf"\dfrac{{{n - y + 1}}}{{{n + 2}}} = {number(only_new)}$.",
            f"With probability {number(float(patients.tied))}, both patients have the same "
            "outcome, and so they don't show which treatment is better.",
        ),
        pictures=(
            pictures.bars(
                "Treatments and patients",
                f"The new cure rate is higher with probability {percent(better)}, but the "
                f"probability that only the patient on the new treatment is cured is "
                f"{percent(only_new)}.",
                "probability",
                [
                    ("The new cure rate is higher", better, "better"),
                    ("Only the new treatment cures its patient", only_new, "patients"),
                    ("Both patients have the same outcome", float(patients.tied), ""),
                ],
            ),
        ),
        links={"Compare these two groups": Saved(scenario, "groups", {})},
        given={"k": k, "y": y, "n": n},
    )
