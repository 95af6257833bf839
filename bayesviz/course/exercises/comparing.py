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
    k, n = dice.roll(2, 4), dice.roll(7, 12)
    y = dice.roll(2, n // 2)
    summaries = [{"successes": k, "trials": k}, {"successes": y, "trials": n}]
    data = {"source": "summary", "groups": ["New", "Old"], "summaries": summaries}
    scenario = scenario_of("binomial", data, {"Flat": conjugate(alpha=1, beta=1)})
    pair = pair_of(scenario, 0, 1)
    better, patients = float(pair.law(DIFFERENCE).sf(0)), pair.new_observations
    new, old = (float(law.mean()) for law in pair.marginals)
    only_new, split = float(patients.above), float(patients.share)
    better_slips = {
        "That is the chance that the old one is better.": 1 - better,
        "That fixes the old treatment's θ at its mean. Average over it.": 1 - old ** (k + 1),
        "That is about two patients. This part is about the two chances.": only_new,
    }
    patient_slips = {
        "That compares the two chances. Patients vary, even when a chance is known.": better,
        "That uses the shares cured, not the posterior means.": 1 - y / n,
        "That is the chance that both are cured.": new * old,
    }
    factors = r" \times ".join(rf"\dfrac{{{y + 1 + i}}}{{{n + 2 + i}}}" for i in range(k + 1))
    return Problem(
        question="If a treatment is probably better, will the next patient show it?",
        statement=f"A new treatment cured **all {k} of {k}** patients. The old one cured **{y} of "
        f"{n}**. Their chances of a cure have independent flat priors. One more patient will get "
        "each treatment.",
        parts=(
            Probability("better", "P(the new one has the higher chance)", better, better_slips),
            Probability(
                "patients", "P(only the patient on the new one is cured)", only_new, patient_slips
            ),
        ),
        hints=(
            f"The posteriors are Beta({k + 1}, 1) and Beta({y + 1}, {n - y + 1}).",
            rf"Under Beta({k + 1}, 1), the probability below $t$ is $t^{k + 1}$. Average that over "
            "the old treatment's posterior.",
            rf"The mean of $\theta^{k + 1}$ is the chance of {k + 1} cures in a row. And one "
            "patient's chance of a cure is the posterior mean.",
        ),
        solution=(
            rf"The new chance is below $t$ with probability $t^{k + 1}$. So it is below the old "
            rf"one with probability $E[\theta_{{old}}^{k + 1}]$, under Beta({y + 1}, {n - y + 1}):",
            rf"${factors} = {number(1 - better)}$",
            f"That leaves **{number(better)}** for the new treatment being better.",
            rf"The two patients are independent: $\dfrac{{{k + 1}}}{{{k + 2}}} \times "
            rf"\dfrac{{{n - y + 1}}}{{{n + 2}}} = {number(only_new)}$.",
            f"They fare alike with probability {number(float(patients.tied))}. Even with half of "
            f"those ties, the new treatment wins only {percent(split)} of the time.",
        ),
        pictures=(
            pictures.bars(
                "Treatments and patients",
                f"The new treatment is better with probability {percent(better)}, but two patients "
                f"show that with probability {percent(only_new)}.",
                "probability",
                [
                    ("The new chance is higher", better, "better"),
                    ("Only the new one cures", only_new, "patients"),
                    ("The two patients fare alike", float(patients.tied), ""),
                ],
            ),
        ),
        links={"Compare these two groups": Saved(scenario, "groups", {})},
        given={"k": k, "y": y, "n": n},
    )
