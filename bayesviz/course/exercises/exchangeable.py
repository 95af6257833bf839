"""The conceptual exercise: claims about exchangeability, each with a true and a false form."""

from itertools import product
from math import exp

from bayesviz.charts import PLUG_IN, POSTERIOR
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import Pick
from bayesviz.course.exercises.problem import Dice, Problem, scenario_of, typed
from bayesviz.examples import conjugate
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number


def statements(dice: Dice) -> Problem:
    red, blue = dice.roll(1, 4), dice.roll(1, 3)
    total = red + blue
    scenario = scenario_of("binomial", typed([]), {"The urn": conjugate(alpha=red, beta=blue)})
    urn, replaced = scenario.prior.belief, scenario.model.points([red / total])
    orders = sorted(product((1, 0), repeat=3), key=sum, reverse=True)
    names = ["".join("BR"[draw] for draw in order) for order in orders]
    shared, independent = ([exp(b.log_evidence(o)) for o in orders] for b in (urn, replaced))
    first, second = (number(float(b.predictive().pmf(1))) for b in (urn, urn.update(1)))
    two_reds = number(shared[names.index("RRB")])
    # For each topic: the true claim, the false one, and the reason.
    topics = {
        "order": (
            "From this urn, red-red-blue is exactly as likely as blue-red-red.",
            "From this urn, red-red-blue is likelier than blue-red-red.",
            f"Both have probability {two_reds}. Order doesn't matter: that is exchangeability.",
        ),
        "dependence": (
            "Exchangeable draws can depend on one another.",
            "Exchangeable draws are always i.i.d.",
            f"This urn is exchangeable, yet one red takes the chance of red from {first} to "
            f"{second}.",
        ),
        "independence": (
            "Independent draws can fail to be exchangeable.",
            "Exchangeable is weaker than independent: independent draws are always exchangeable.",
            "Flip two independent coins of different biases: heads-tails and tails-heads differ in "
            "probability. Exchangeable is weaker than i.i.d., not than independent.",
        ),
        "finite": (
            "Some exchangeable sequences are not mixtures of i.i.d. ones.",
            "Every exchangeable sequence is a mixture of i.i.d. ones.",
            "Draws without replacement are exchangeable and negatively correlated, which no "
            "mixture can be. De Finetti's theorem needs a sequence that could go on for ever.",
        ),
        "latent": (
            "This urn's draws behave as if a hidden θ were drawn once, and they were i.i.d. "
            "given θ.",
            "This urn's draws behave as if a hidden θ were drawn afresh before each one.",
            f"One θ from Beta({red}, {blue}), shared by all draws, gives every sequence the urn's "
            "probability. A fresh θ each time would make the draws independent.",
        ),
    }
    false = dice.permutation(len(topics))[: dice.roll(2, 3)]
    parts = tuple(
        Pick(key, claims[i in false], ("True", "False"), int(i in false), why)
        for i, (key, (*claims, why)) in enumerate(topics.items())
    )
    return Problem(
        question="How does exchangeable differ from i.i.d.?",
        statement=f"An urn starts with **{red} red** and **{blue} blue**. Each ball drawn goes "
        "back with one more of its colour. Judge each claim. I.i.d. means independent and "
        "identically distributed.",
        parts=parts,
        hints=(
            "Exchangeable means that reordering a sequence never changes its probability.",
            "Multiply out red-red-blue and blue-red-red, draw by draw. Compare the numerators.",
            "Try two more cases: two coins of different biases, and an urn that is never refilled.",
        ),
        solution=(
            "**Order doesn't matter.** Red-red-blue and blue-red-red have the same denominators, "
            "and the same numerators in another order:",
            rf"$\dfrac{{{red}}}{{{total}}} \cdot \dfrac{{{red + 1}}}{{{total + 1}}} \cdot "
            rf"\dfrac{{{blue}}}{{{total + 2}}} = \dfrac{{{blue}}}{{{total}}} \cdot "
            rf"\dfrac{{{red}}}{{{total + 1}}} \cdot \dfrac{{{red + 1}}}{{{total + 2}}} = "
            rf"{two_reds}$",
            f"**But the past does.** One red takes the chance of red from {first} to {second}. "
            "I.i.d. draws are exchangeable too, but they say nothing about each other.",
            "**Hence a parameter.** By de Finetti's theorem, an endless exchangeable sequence of "
            "reds and blues is i.i.d. given some θ, its long-run share of red. "
            "For $k$ reds in $n$:",
            r"$\displaystyle P(x_1, \dots, x_n) = \int_0^1 \theta^k (1-\theta)^{n-k}\,dF(\theta)$",
            f"Here $F$ is Beta({red}, {blue}). The rule of the urn mentions no θ and no prior. "
            "Symmetry alone brings both.",
        ),
        pictures=(
            pictures.sequences(
                "Every sequence of three draws",
                "Under both laws, orders of the same colours are equally likely. The urn gives "
                f"three reds {number(shared[0])}; i.i.d. draws give them {number(independent[0])}.",
                names,
                {"i.i.d.": (PLUG_IN, independent), "This urn": (POSTERIOR, shared)},
            ),
        ),
        links={"Run this urn": Saved(scenario, "exchangeability", {})},
        given={"red": red, "blue": blue},
    )
