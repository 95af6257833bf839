"""Bayes' theorem by counting people, then as a table, then on a grid."""

import math

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, events
from bayesviz.analysis.events import Screening
from bayesviz.charts import PRIOR
from bayesviz.charts import events as charts
from bayesviz.charts.frames import Frames
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import NOT_NEGATIVE, PROBABILITY, Domain
from bayesviz.tables import read_share
from bayesviz.text.numbers import exact, from_log, number, percent, sentences

PREVALENCE = lesson.Slider(
    "prevalence", "Share who are ill (prevalence)", 0.02,
    "How common the illness is before any test. 0.02 is 2 people in 100.",
    PROBABILITY, (0.001, 1), log=True,
)  # fmt: skip
SENSITIVITY = lesson.Slider(
    "sensitivity", "Ill who test positive (sensitivity)", 0.9,
    "The chance that the test catches someone who is ill.", PROBABILITY,
)  # fmt: skip
SPECIFICITY = lesson.Slider(
    "specificity", "Healthy who test negative (specificity)", 0.95,
    "The chance that the test clears someone who is healthy.", PROBABILITY,
)  # fmt: skip
CROWD, AREAS = "1,000 people", "Areas"
SHOW_AS = lesson.Choice(
    "view", "Show as", CROWD, "People are easy to count. Areas need no rounding.", [CROWD, AREAS]
)
FIRST, AFTER_POSITIVE, AFTER_NEGATIVE = "Everyone", "Positives again", "Negatives again"
TESTED = lesson.Choice(
    "tested", "Who is tested", FIRST, "For a second test, the prior is the first test's posterior.",
    [FIRST, AFTER_POSITIVE, AFTER_NEGATIVE],
    labels={AFTER_POSITIVE: "Retest the positives", AFTER_NEGATIVE: "Retest the negatives"},
)  # fmt: skip


def page(scenario: Scenario, controls: Controls) -> Blocks:
    sliders = lesson.Row(*map(controls.add, [PREVALENCE, SENSITIVITY, SPECIFICITY]))
    choices = lesson.Row(controls.add(SHOW_AS), controls.add(TESTED))
    assumption = sentences(
        controls["tested"] != FIRST
        and "This assumes that the two tests make their mistakes independently. If whatever "
        "fooled the first can fool the second, the second tells you less."
    )
    yield lesson.Heading("You test positive. How likely is it that you are ill?")
    yield lesson.Hint(
        "A test can be positive for healthy people as well as for ill ones. When an illness is "
        "rare, these false positives can outnumber the real cases."
    )
    yield lesson.TwoColumns([sliders, choices, lesson.Note(assumption)], [lesson.View(main_view)])
    yield lesson.Fold("theorem", "That was Bayes' theorem", theorem_fold)
    yield lesson.Fold("table", "More than two possibilities: a table that you can edit", table_fold)
    yield lesson.Fold("grid", "Ever more possibilities: from a table to a curve", grid_fold)
    yield lesson.try_this(
        "Make the illness rarer, and leave the test alone. Why does a positive result mean less?",
        "For a rare illness, which helps more: catching every ill person, or clearing 99 in 100 "
        "healthy ones?",
        "Retest the positives. Why is a second positive result so much more convincing?",
        "In the table, give a hypothesis a prior of 0. Can any likelihood raise its posterior "
        "above 0?",
    )


def first_test(controls: Controls) -> Screening:
    return Screening(controls["prevalence"], controls["sensitivity"], controls["specificity"])


def shown_test(controls: Controls) -> Screening:
    first, tested = first_test(controls), controls["tested"]
    return first if tested == FIRST else first.after(tested == AFTER_POSITIVE)


def chance(p: float, controls: Controls) -> str:
    """0% and 100% are real only where a slider is at an end."""
    return percent(p, certain=first_test(controls).at_an_end)


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    test, picture = shown_test(controls), axes.picture("Who is ill, and who tests positive", 420)
    charts.draw_screening(picture, test, areas=controls["view"] == AREAS)
    answer = test.ill_given(positive=True)
    after = "undefined" if answer is None else chance(answer, controls)
    return [
        lesson.Number("Ill, before this test", chance(test.prevalence, controls), PRIOR.color),
        lesson.Number("Ill, given a positive result", after, charts.FOUND.color),
        *lesson.captioned(picture, sentences(second_test(controls), reading(test, controls))),
    ]


def second_test(controls: Controls) -> str:
    if controls["tested"] == FIRST:
        return ""
    earlier = "positive" if controls["tested"] == AFTER_POSITIVE else "negative"
    before = chance(controls["prevalence"], controls)
    after = chance(shown_test(controls).prevalence, controls)
    return (
        f"Everyone here has tested {earlier} once, which took the chance of illness from "
        f"{before} to {after}. Now they take a second test."
    )


def reading(test: Screening, controls: Controls) -> str:
    people, answer = test.people, test.ill_given(positive=True)
    if answer is None:
        return "With these numbers nobody can test positive."
    verdict = f"the chance of being ill after this positive result is {chance(answer, controls)}."
    if controls["view"] == AREAS:
        positive, found = (chance(p, controls) for p in (test.shares.positive, test.shares.found))
        return (
            f"{positive} test positive, and {found} are both positive and ill. Divide the second "
            f"by the first: {verdict}"
        )
    counted = (
        f"The illness affects {exact(people.ill)} of these 1,000 people. The test is positive for "
        f"{exact(people.positive)}: {exact(people.found)} ill and "
        f"{exact(people.false_alarms)} healthy."
    )
    if not test.rounded:
        return f"{counted} So {verdict}"
    by_count = people.positive and percent(people.found / people.positive, certain=True)
    rounding = "These counts are rounded to whole people."
    if by_count and by_count != chance(answer, controls):
        rounding = f"These counts are rounded to whole people, and give {by_count}."
    return f"{counted} {rounding} Without rounding, {verdict}"


def tabled(names: list[str], likelihoods: list[float], weighing: events.Weighing) -> lesson.Table:
    columns = (
        map(from_log, weighing.log_prior),
        map(number, likelihoods),
        map(from_log, weighing.log_product),
        map(from_log, weighing.log_posterior),
    )
    total = ("Total", "1", "", from_log(weighing.log_evidence), "1")
    return lesson.Table(
        ["Hypothesis", "Prior", "Likelihood", "Product", "Posterior"],
        [*zip(names, *columns, strict=True), total],
    )


def theorem_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "The chance before the test is the **prior**. The chance of the result, if you are ill or "
        "if you are healthy, is the **likelihood**. Multiply them. Each product's share of the "
        "total is the **posterior**: the chance after the test."
    )
    yield lesson.Equations(
        r"P(\text{ill} \mid +) = \frac{P(\text{ill})\,P(+ \mid \text{ill})}{P(+)}"
    )
    yield lesson.View(theorem_view)


def theorem_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    test = shown_test(controls)
    likelihoods, missed = [test.sensitivity, 1 - test.specificity], test.ill_given(False)
    weighing = events.weigh([test.prevalence, 1 - test.prevalence], likelihoods)
    negative = ""
    if missed is not None:
        negative = (
            f"After a negative result, the same steps give a {chance(missed, controls)} chance of "
            "being ill."
        )
    return [tabled(["Ill", "Healthy"], likelihoods, weighing), lesson.Sentence(negative)]


STARTING_ROWS = (
    ("Fair coin", "0.8", "1/8"), ("Bent coin", "0.15", "27/64"), ("Two heads", "0.05", "1"),
    ("Two tails", "0.05", "0"), ("Fifth", "0.05", "0.5"), ("Sixth", "0.05", "0.5"),
)  # fmt: skip
# Each column's key, its explanation, and the most characters that it takes.
COLUMNS = (
    ("name", "One thing that might be true.", 24),
    ("prior", "Its chance before the data, such as 0.2, 1/5 or 20%.", 40),
    ("likelihood", "The chance of what you saw, if this one is true.", 40),
)


def table_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "The table starts with a coin from a box. Most coins there are fair, some are bent to land "
        "heads 3 times in 4, and a few have two heads. Yours lands heads three times running. "
        "Which kind is it? Type over any cell to ask your own question."
    )
    sizes = [str(size) for size in range(2, len(STARTING_ROWS) + 1)]
    about = "Exactly one of them must be true."
    yield lesson.Row(controls.add(lesson.Choice("hypotheses", "Hypotheses", "3", about, sizes)))
    for i, row in enumerate(STARTING_ROWS[: int(controls["hypotheses"])], 1):
        cells = (
            lesson.TextBox(f"{key}:{i}", f"{key.title()} {i}", start, about, longest)
            for (key, about, longest), start in zip(COLUMNS, row, strict=True)
        )
        yield lesson.Row(*map(controls.add, cells))
    yield lesson.View(table_view, live=False)


def read_cell(controls: Controls, column: str, row: int) -> float:
    try:
        return NOT_NEGATIVE.check_one(read_share(controls[f"{column}:{row}"].strip()), "It")
    except ValueError as error:
        raise NoAnswerError(f"{column.title()} {row}: {error}") from None


def table_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    rows = range(1, int(controls["hypotheses"]) + 1)
    names = [" ".join(controls[f"name:{i}"].split()) or f"Hypothesis {i}" for i in rows]
    priors = [read_cell(controls, "prior", i) for i in rows]
    likelihoods = [read_cell(controls, "likelihood", i) for i in rows]
    weighing = events.weigh(priors, likelihoods)
    picture = axes.picture("Each hypothesis, before and after", 70 + 66 * len(names))
    charts.draw_hypotheses(picture, names, likelihoods, weighing)

    leaders = " and ".join(f"“{names[i]}”" for i in weighing.leaders)
    best = percent(math.exp(weighing.log_posterior.max()), certain=weighing.settled)
    if len(weighing.leaders) > 1:
        best += " each"
    note = sentences(
        not math.isclose(sum(priors), 1)
        and f"Your priors add up to {exact(sum(priors))}, so they were rescaled to add up to 1.",
        max(likelihoods) > 1
        and "A likelihood above 1 can't be a chance. The table still works: only ratios matter.",
    )
    chart = lesson.captioned(picture, f"Most probable now: {leaders}, at {best}.")
    table = tabled(names, likelihoods, weighing)
    return [lesson.Beside([[table], chart], shares=(1, 3)), lesson.Note(note)]


def grid_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Prose(
        "A coin's chance of heads could be anything from 0 to 1. Cut that range into equal slices, "
        "and take the middle of each slice as one hypothesis. Give them all the same prior, "
        "multiply by the likelihood of the flips, and rescale. Press Play to use more slices."
    )
    flips = Domain(0, 200, whole=True)
    heads = lesson.Slider("heads", "Heads", 14, "How many flips landed heads.", flips, (0, 50))
    tails = lesson.Slider("tails", "Tails", 6, "How many flips landed tails.", flips, (0, 50))
    yield lesson.Row(controls.add(heads), controls.add(tails))
    yield lesson.View(grid_view)


def grid_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    grids, limit = events.refine(controls["heads"], controls["tails"])
    picture = axes.picture("A grid becomes a density")
    charts.draw_grids(picture, grids, limit)
    picture.description = (
        "Each bar's area is its probability. As the slices get thinner, every probability shrinks "
        "toward 0, but the outline settles on a curve: the density. The next lesson starts there."
    )
    exact_mean = number(float(limit.mean()), digits=4)
    captions = Frames(
        f"With {len(grid.values)} hypotheses, the most probable is "
        f"{number(grid.values[grid.posterior.argmax()])}, with probability "
        f"{percent(grid.posterior.max())}. The posterior mean (the hypotheses' average, weighted "
        f"by probability) is {number(grid.mean, digits=4)}. With more slices it approaches "
        f"{exact_mean}."
        for grid in grids
    )
    return [picture, lesson.Player(captions, from_start=True), lesson.Sentence(picture.description)]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
