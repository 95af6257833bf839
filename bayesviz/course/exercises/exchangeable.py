"""The conceptual exercise: claims about exchangeability, each with a true and a false form."""

from itertools import product
from math import exp

from bayesviz.charts import PLUG_IN, POSTERIOR
from bayesviz.course.exercises import pictures
from bayesviz.course.exercises.parts import ChoicePart
from bayesviz.course.exercises.problem import Dice, Problem, scenario_of, typed
from bayesviz.examples import conjugate
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import number


def statements(dice: Dice) -> Problem:
    red, blue = dice.roll(1, 4, homework=(5, 9)), dice.roll(1, 3)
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
            f"Both have probability {two_reds}. The order doesn't change the probability, so the "
            "draws are exchangeable.",
        ),
        "dependence": (
            "Exchangeable draws can depend on one another.",
            "Exchangeable draws are always i.i.d.",
            "This urn's draws are exchangeable, but drawing one red changes the probability of red "
            f"from {first} to {second}.",
        ),
        "independence": (
            "Independent draws can fail to be exchangeable.",
            "Independent draws are always exchangeable.",
            "Flip two coins that have different probabilities of heads. The flips are independent, "
            "but heads-tails and tails-heads have different probabilities.",
        ),
        "finite": (
            "Some exchangeable sequences are not mixtures of i.i.d. sequences.",
            "Every exchangeable sequence is a mixture of i.i.d. sequences.",
            "Draws without replacement are exchangeable and negatively correlated, but the draws "
            "in such a mixture are never negatively correlated. De Finetti's theorem applies only "
            "to a sequence that could go on for ever.",
        ),
        "latent": (
            "This urn behaves like a red-and-blue coin whose probability of red, θ, is drawn once "
            "for all the flips.",
            "This urn behaves like a red-and-blue coin whose probability of red, θ, is drawn "
            "afresh before every flip.",
            f"If one θ from Beta({red}, {blue}) is used for all the flips, every sequence has the "
            "same probability as from the urn. A new θ each time would make the flips independent.",
        ),
    }
    false = dice.permutation(len(topics))[: dice.roll(2, 3)]
    parts = tuple(
        ChoicePart(key, claims[i in false], ("True", "False"), int(i in false), why)
        for i, (key, (*claims, why)) in enumerate(topics.items())
    )
    return Problem(
        question="How do exchangeable draws differ from independent ones?",
        statement=f"An urn starts with **{red} red** and **{blue} blue** balls. You draw a ball at "
        "random, put it back, and add one more ball of the same colour. Then you draw again."
        "\n\n"
        "Draws are *exchangeable* if reordering a sequence never changes its probability. They are "
        "*i.i.d.* if they are independent and identically distributed. Decide whether each claim "
        "is true or false.",
        parts=parts,
        hints=(
            "Does the colour of the first ball change the probability that the second is red?",
            "Write the probabilities of red-red-blue and of blue-red-red as products, with one "
            "fraction for each draw. Compare the numerators.",
            "Think of two more cases: two coins with different probabilities of heads, and an urn "
            "whose balls are not put back.",
        ),
        solution=(
            "**The order doesn't matter.** The probabilities of red-red-blue and blue-red-red have "
            "the same denominators, and the same numerators in another order:",
            rf"$\dfrac{{{red}}}{{{total}}} \cdot \dfrac{{{red + 1}}}{{{total + 1}}} \cdot "
            rf"\dfrac{{{blue}}}{{{total + 2}}} = \dfrac{{{blue}}}{{{total}}} \cdot "
            rf"\dfrac{{{red}}}{{{total + 1}}} \cdot \dfrac{{{red + 1}}}{{{total + 2}}} = "
            rf"{two_reds}$",
            "**The draws are not independent.** Drawing one red changes the probability of red "
            f"from {first} to {second}. I.i.d. draws are exchangeable too, but one of them tells "
            "you nothing about the next.",
            "**Exchangeability implies a parameter.** By de Finetti's theorem, an infinite "
            "exchangeable sequence of reds and blues is i.i.d. given its long-run proportion of "
            "red, θ. So a sequence with $k$ reds in $n$ draws has the probability",
            r"$\displaystyle P(x_1, \dots, x_n) = \int_0^1 \theta^k (1-\theta)^{n-k}\,dF(\theta)$",
            f"Here the distribution $F$ of θ is Beta({red}, {blue}). It acts as a prior, although "
            "the rule for drawing from the urn mentions neither θ nor a prior.",
        ),
        pictures=(
            pictures.sequences(
                "Every sequence of three draws",
                "In both cases, different orders of the same colours are equally likely. Three "
                f"reds have probability {number(shared[0])} from the urn, and "
                f"{number(independent[0])} "
                "from i.i.d. draws.",
                names,
                {"i.i.d.": (PLUG_IN, independent), "This urn": (POSTERIOR, shared)},
            ),
        ),
        links={"Run this urn": Saved(scenario, "exchangeability", {})},
        given={"red": red, "blue": blue},
    )
