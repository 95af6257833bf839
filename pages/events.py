"""Bayes' theorem by counting people, then as a table, then on a grid."""

import math

import streamlit as st

from bayesviz import ui
from bayesviz.analysis import events
from bayesviz.analysis.events import Screening
from bayesviz.charts import PRIOR
from bayesviz.charts import events as charts
from bayesviz.charts.frames import Frames
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import NOT_NEGATIVE, PROBABILITY, Domain
from bayesviz.tables import read_share
from bayesviz.text.numbers import exact, from_log, number, percent, sentences

ui.begin()

prevalence = ui.Slider(
    "prevalence", "Share who are ill (prevalence)", 0.02,
    "How common the illness is before any test. 0.02 is 2 people in 100.",
    PROBABILITY, (0.001, 1), log=True,
)  # fmt: skip
sensitivity = ui.Slider(
    "sensitivity", "Ill who test positive (sensitivity)", 0.9,
    "The chance that the test catches someone who is ill.", PROBABILITY,
)  # fmt: skip
specificity = ui.Slider(
    "specificity", "Healthy who test negative (specificity)", 0.95,
    "The chance that the test clears someone who is healthy.", PROBABILITY,
)  # fmt: skip
CROWD, AREAS = "1,000 people", "Areas"
view = ui.Choice(
    "view", "Show as", CROWD, "People are easy to count. Areas need no rounding.", [CROWD, AREAS]
)
FIRST, AFTER_POSITIVE, AFTER_NEGATIVE = "Everyone", "Positives again", "Negatives again"
tested = ui.Choice(
    "tested", "Who is tested", FIRST, "A second test starts from what the first one taught us.",
    [FIRST, AFTER_POSITIVE, AFTER_NEGATIVE],
)  # fmt: skip


def first_test() -> Screening:
    return Screening(prevalence.value, sensitivity.value, specificity.value)


def shown_test() -> Screening:
    first = first_test()
    return first if tested.value == FIRST else first.after(tested.value == AFTER_POSITIVE)


def chance(p: float) -> str:
    """0% and 100% are real only where a slider is at an end."""
    return percent(p, certain=first_test().at_an_end)


def reading(test: Screening) -> str:
    people, answer = test.people, test.ill_given(positive=True)
    earlier = "positive" if tested.value == AFTER_POSITIVE else "negative"
    opening = tested.value != FIRST and (
        f"Everyone here has tested {earlier} once, which took the chance of illness from "
        f"{chance(prevalence.value)} to {chance(test.prevalence)}. Now they take a second test."
    )
    if answer is None:
        return sentences(opening, "With these numbers nobody can test positive.")
    verdict = f"the chance of being ill after this positive result is {chance(answer)}."
    if view.value == AREAS:
        shares = test.shares
        return sentences(
            opening,
            f"{chance(shares.positive)} test positive, and {chance(shares.found)} are both "
            f"positive and ill. Divide the second by the first: {verdict}",
        )
    counted = (
        f"The illness affects {exact(people.ill)} of these 1,000 people. The test is positive for "
        f"{exact(people.positive)}: {exact(people.found)} ill and "
        f"{exact(people.false_alarms)} healthy."
    )
    if not test.rounded:
        return sentences(opening, counted, f"So {verdict}")
    by_count = people.positive and percent(people.found / people.positive, certain=True)
    return sentences(
        opening,
        counted,
        f"Whole people are rounded, so counting gives {by_count}."
        if by_count and by_count != chance(answer)
        else "These counts are rounded to whole people.",
        f"Without rounding, {verdict}",
    )


def tabled(names: list[str], likelihoods: list[float], w: events.Weighing) -> ui.Table:
    columns = (
        map(from_log, w.log_prior),
        map(number, likelihoods),
        map(from_log, w.log_product),
        map(from_log, w.log_posterior),
    )
    total = ("Total", "1", "", from_log(w.log_evidence), "1")
    return ui.Table(
        ["Hypothesis", "Prior", "Likelihood", "Product", "Posterior"],
        [*zip(names, *columns, strict=True), total],
    )


ui.question("You test positive. How likely is it that you are ill?")
ui.look_for(
    "Two groups test positive, and only one of them is ill. When an illness is "
    "rare, a few false alarms among the many healthy can outnumber the real cases."
)
left, right = st.columns([1, 2], gap="medium")
with right:

    @ui.live
    def main_chart(_: Scenario) -> ui.Scene:
        test, picture = shown_test(), ui.picture("Who is ill, and who tests positive", 420)
        charts.events_picture(**vars(test), areas=view.value == AREAS, picture=picture)
        answer, picture.description = test.ill_given(positive=True), reading(test)
        return [
            ui.Number("Ill, before this test", chance(test.prevalence), PRIOR.color),
            ui.Number(
                "Ill, given a positive result",
                "undefined" if answer is None else chance(answer),
                charts.FOUND.color,
            ),
            picture,
            ui.Sentence(picture.description),
        ]


with left:
    ui.row(prevalence, sensitivity, specificity)
    ui.row(view, tested)
    ui.note(
        tested.value != FIRST
        and "This assumes that the two tests make their mistakes independently. If whatever "
        "fooled the first can fool the second, the second tells you less."
    )


@ui.folded("theorem", "That was Bayes' theorem")
def theorem() -> None:
    st.markdown(
        "The chance before the test is the **prior**. The chance of the result, if you are ill or "
        "if you are healthy, is the **likelihood**. Multiply them. Each product's share of the "
        "total is the **posterior**: the chance after the test."
    )
    ui.formulas(r"P(\text{ill} \mid +) = \frac{P(\text{ill})\,P(+ \mid \text{ill})}{P(+)}")

    @ui.live
    def steps(_: Scenario) -> ui.Scene:
        test = shown_test()
        likelihoods, missed = [test.sensitivity, 1 - test.specificity], test.ill_given(False)
        weighing = events.weigh([test.prevalence, 1 - test.prevalence], likelihoods)
        negative = missed is not None and (
            f"After a negative result, the same steps leave a chance of {chance(missed)}."
        )
        return [tabled(["Ill", "Healthy"], likelihoods, weighing), ui.Sentence(sentences(negative))]


STARTING_ROWS = (
    ("Fair coin", "0.8", "1/8"), ("Bent coin", "0.15", "27/64"), ("Two heads", "0.05", "1"),
    ("Two tails", "0.05", "0"), ("Fifth", "0.05", "0.5"), ("Sixth", "0.05", "0.5"),
)  # fmt: skip


def read_cell(cell: ui.Text) -> float | None:
    """The cell's number. If it holds none, say so and leave it as typed."""
    try:
        return NOT_NEGATIVE.check_one(read_share(cell.value.strip()), "It")
    except ValueError as error:
        ui.complain(f"{cell.label}: {error}")
        return None


@ui.folded("table", "More than two possibilities: a table that you can edit")
def hypotheses() -> None:
    st.markdown(
        "The table starts with a coin from a box. Most coins there are fair, some are bent to land "
        "heads 3 times in 4, and a few have two heads. Yours lands heads three times running. "
        "Which kind is it? Type over any cell to ask your own question."
    )
    sizes = [str(size) for size in range(2, len(STARTING_ROWS) + 1)]
    size = ui.Choice("hypotheses", "Hypotheses", "3", "Exactly one of them must be true.", sizes)
    names, numbers = [], []
    for i, row in enumerate(STARTING_ROWS[: int(size.show())], 1):
        cells = (
            ui.Text(f"name:{i}", f"Name {i}", row[0], "One thing that might be true.", 24),
            ui.Text(f"prior:{i}", f"Prior {i}", row[1], "Its first chance: 0.2, 1/5 or 20%.", 40),
            ui.Text(
                f"likelihood:{i}", f"Likelihood {i}", row[2],
                "The chance of what you saw, if this one is true.", 40,
            ),
        )  # fmt: skip
        ui.row(*cells)
        names.append(" ".join(cells[0].value.split()) or f"Hypothesis {i}")
        numbers.append([read_cell(cell) for cell in cells[1:]])
    if any(None in row for row in numbers):
        return
    priors, likelihoods = ([row[column] or 0.0 for row in numbers] for column in (0, 1))
    weighing = events.weigh(priors, likelihoods)
    leaders = " and ".join(f"“{names[i]}”" for i in weighing.leaders)
    best = percent(math.exp(weighing.log_posterior.max()), certain=weighing.settled)
    picture = ui.picture("Each hypothesis, before and after", 70 + 66 * len(names))
    charts.draw_hypotheses(picture, names, likelihoods, weighing)
    each = " each" * (len(weighing.leaders) > 1)
    picture.description = f"Most probable now: {leaders}, at {best}{each}."
    ui.still(tabled(names, likelihoods, weighing), picture, ui.Sentence(picture.description))
    ui.note(
        not math.isclose(sum(priors), 1)
        and f"Your priors add up to {exact(sum(priors))}, so they were rescaled to add up to 1.",
        max(likelihoods) > 1
        and "A likelihood above 1 can't be a chance. The table still works: only ratios matter.",
    )


@ui.folded("grid", "Ever more possibilities: from a table to a curve")
def grid() -> None:
    st.markdown(
        "A coin's chance of heads could be anything from 0 to 1. Cut that range into slices, make "
        "the middle of each an equally likely hypothesis, and weigh it by the flips. Press Play."
    )
    flips = Domain(0, 200, whole=True)
    heads = ui.Slider("heads", "Heads", 14, "How many flips landed heads.", flips, (0, 50))
    tails = ui.Slider("tails", "Tails", 6, "How many flips landed tails.", flips, (0, 50))
    ui.row(heads, tails)

    @ui.live
    def finer_and_finer(_: Scenario) -> ui.Scene:
        grids, limit = events.refine(heads.value, tails.value)
        picture, mean = (
            ui.picture("A grid becomes a density"),
            number(float(limit.mean()), digits=4),
        )
        charts.draw_grids(picture, grids, limit)
        picture.description = (
            "Each bar's area is its probability. As the slices thin, every probability shrinks "
            "toward 0, but the outline settles on a curve: the density. The next lesson starts "
            "there."
        )
        captions = Frames(
            f"{len(g.values)} hypotheses: the best has probability {percent(g.posterior.max())}. "
            f"The mean is {number(g.mean, digits=4)}; it tends to {mean}."
            for g in grids
        )
        return [picture, ui.Player(captions, from_start=True), ui.Sentence(picture.description)]


ui.try_this(
    "Make the illness rarer, and leave the test alone. Why does a positive result mean less?",
    "For a rare illness, which helps more: catching every ill person, or clearing 99 in 100 "
    "healthy ones?",
    "Test the positives again. Why does the same test now settle so much more?",
    "In the table, give a hypothesis a prior of 0. Can any likelihood bring it back?",
)
