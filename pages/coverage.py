"""Credible intervals beside confidence intervals, over many repeats of one experiment."""

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.coverage import REPEATS, Experiment, Performance, confidence_name
from bayesviz.charts import coverage as charts
from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import Frames
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import Domain, rounded
from bayesviz.stats.numerics import Array, Mask, remembered
from bayesviz.text.numbers import exact, number, roughly, sentences, short_percent

SEED = lesson.Slider(
    "seed", "Seed", 1, "Another seed gives other draws.", Domain(0, 9999, whole=True), (1, 30)
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    j, symbol = scenario.j, scenario.parameter.symbol
    yield lesson.Heading("Is a credible interval a confidence interval?")
    yield lesson.Hint(
        "Each line is the interval from one simulated experiment. A 95% confidence interval should "
        "contain the true value 95% of the time: that share is its coverage. Move the true value's "
        "slider away from what the prior expects."
    )
    field = scenario.model.point_field(scenario.typical, j)
    start = rounded(scenario.typical[j], None if field.log else np.ptp(field.typical) / 4)
    about = "Every repeat draws new data from the model with this value."
    row = lesson.Row(
        controls.add(lesson.Slider.like(field, f"truth:{j}", f"True {symbol}", start, about)),
        controls.add(
            lesson.level_slider("The level of both the credible and the confidence intervals.")
        ),
        controls.add(SEED),
    )
    yield lesson.View(piles, to_end=True)
    yield row
    yield lesson.Aside(lesson.Note(method_note(scenario)))
    yield lesson.Fold("by truth", "Coverage at every true value", by_truth)
    yield lesson.Fold("errors", "Bias and mean squared error: where does the prior help?", errors)
    yield lesson.try_this(
        "With 20 flips, set the true θ to 0.1. Compare the flat prior with Beta(20, 20).",
        "Multiply the data by ten. Do the two kinds of interval still differ?",
        "On Newcomb's light times, choose a reference prior under *Other kinds of prior*, and take "
        "the usual one. Why do the two charts match?",
    )


@remembered
def experiment_of(scenario: Scenario) -> Experiment:
    return Experiment.of(scenario.prior.belief, scenario.data.summary, scenario.j, scenario.typical)


def method_note(scenario: Scenario) -> str:
    experiment = experiment_of(scenario)
    return sentences(
        f"Each repeat has {scenario.words.size(float(scenario.data.summary.weight))}.",
        "The credible interval is equal-tailed.",
        confidence_name(scenario.model, scenario.j) == "Wald"
        and "The Wald interval is the estimate, plus or minus a multiple of its standard error.",
        len(experiment.point) > 1 and "The other parameters stay at their estimates from the data.",
        not scenario.prior.belief.proper
        and "Data that leave the posterior improper give no interval, which counts as a miss.",
        "The long-run coverage is exact, unless it is marked “about”.",
    )


def chosen_truth(scenario: Scenario, controls: Controls) -> float:
    truth = controls[f"truth:{scenario.j}"]
    experiment_of(scenario).check(truth)
    return truth


def names(scenario: Scenario) -> tuple[str, str]:
    return "Credible", f"Confidence ({confidence_name(scenario.model, scenario.j)})"


def coverage_text(found: Performance, place: int = 0) -> str:
    share = found.coverage[place]
    return short_percent(share) if found.exact else f"about {share:.0%}"


def piles(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    experiment, level = experiment_of(scenario), controls["level"]
    truth = chosen_truth(scenario, controls)
    both = experiment.repeat(truth, level, int(controls["seed"]))
    long_run = experiment.performance(np.array([truth]), level)
    styles, columns, numbers = (charts.BAYESIAN, charts.FREQUENTIST), [], []
    for name, answers, found, style in zip(names(scenario), both, long_run, styles, strict=True):
        picture = axes.picture(f"{name} intervals", 250)
        axis = charts.intervals_axis(
            f"{name} intervals for {scenario.parameter.symbol}", both, truth
        )
        charts.draw_pile(picture, axis, answers, truth, name, style)
        picture.description = (
            f"{answers.cover(truth).sum()} of {REPEATS} {name.lower()} intervals contain the true "
            f"value, {exact(truth)}."
        )
        columns.append([picture])
        numbers.append(
            lesson.Number(f"{name}: coverage in the long run", coverage_text(found), style.color)
        )
    misses = zip(*(np.cumsum(~answers.cover(truth)) for answers in both), strict=True)
    captions = Frames(
        f"After {done} of {REPEATS} repeats, {credible} of the {exact(100 * level)}% credible "
        f"intervals and {confidence} of the confidence intervals miss the true value. Misses are "
        "pink."
        for done, (credible, confidence) in enumerate(misses, 1)
    )
    return [lesson.Beside(columns), lesson.Player(captions), *numbers]


def over_truths(scenario: Scenario, level: float) -> tuple[Axis, Array, Performance, Performance]:
    field = scenario.model.point_field(scenario.typical, scenario.j)
    axis = Axis(f"true {scenario.words.axis(scenario.j)}", *field.typical, log=field.log)
    return axis, *experiment_of(scenario).over_range(*field.typical, field.log, level)


def by_truth(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(coverage_view)


def coverage_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    level, claimed = controls["level"], f"{exact(100 * controls['level'])}%"
    x, truths, credible, confidence = over_truths(scenario, level)
    picture = axes.picture("Coverage against the true value", 320)
    curves = dict(zip(names(scenario), (credible.coverage, confidence.coverage), strict=True))
    y = Axis.covering("coverage", *curves.values(), level - 0.1, 1, within=(0, 1))
    truth = chosen_truth(scenario, controls)
    charts.draw_by_truth(picture, (x, y), truths, curves, truth, (claimed, level))
    if scenario.prior.belief.proper:
        average = short_percent(experiment_of(scenario).average_coverage(level))
        over_prior = (
            "If each experiment has its own true value, drawn from the prior, the coverage "
            f"averages {average}. That is what a credible interval promises. A confidence interval "
            f"aims at {claimed} for every true value, though an approximate one, such as Wald's, "
            "can fall far short."
        )
    else:
        over_prior = "This prior is improper, so coverage can't be averaged over it."
    low, high = (
        coverage_text(credible, int(at(credible.coverage))) for at in (np.argmin, np.argmax)
    )
    reach = f"is {low}" if low == high else f"runs from {low} to {high}"
    picture.description = f"In this chart, the credible interval's coverage {reach}. {over_prior}"
    return [picture, lesson.Sentence(picture.description)]


def errors(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.Sentence(
        "An estimate's bias is its average error over repeats. Its mean squared error (MSE) is its "
        "squared bias plus its variance. The MLE is the maximum likelihood estimate."
    )
    yield lesson.View(errors_view)


def where_it_helps(truths: Array, better: Mask) -> str:
    if better.all() or not better.any():
        share = "every" if better.all() else "no"
        return (
            f"The posterior mean has a smaller MSE than the MLE at {share} true value in this "
            "chart."
        )
    changes = np.flatnonzero(np.diff(np.pad(better, 1)))
    scale = np.diff(truths).min() * 10
    ranges = (
        f"from {number(truths[first], scale, 2)} to {number(truths[after - 1], scale, 2)}"
        for first, after in changes.reshape(-1, 2)
    )
    return (
        f"The posterior mean has a smaller MSE than the MLE for true values {' and '.join(ranges)}."
    )


def errors_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    x, truths, bayes, mle = over_truths(scenario, 0.95)
    if not np.isfinite(bayes.mse).all():
        raise NoAnswerError("Under this prior, some data give a posterior that has no finite mean.")
    truth, estimators = chosen_truth(scenario, controls), ("Posterior mean", "MLE")
    bias, mse = axes.picture("Bias", 280), axes.picture("Mean squared error", 280)
    curves = dict(zip(estimators, (bayes.bias, mle.bias), strict=True))
    y = Axis.covering("bias", *curves.values(), np.sqrt(mle.mse.min()) * np.array([-1, 1]))
    charts.draw_by_truth(bias, (x, y), truths, curves, truth)
    curves = dict(zip(estimators, (bayes.mse, mle.mse), strict=True))
    y = Axis.covering("mean squared error", *curves.values(), 0, log=x.log)
    charts.draw_by_truth(mse, (x, y), truths, curves, truth)
    bias.description = "The bias of the posterior mean and of the MLE, at each true value."
    mse.description = where_it_helps(truths, bayes.mse < mle.mse * (1 - 1e-6))
    rows = []
    here = experiment_of(scenario).performance(np.array([truth]), 0.95)
    for name, found in zip(estimators, here, strict=True):
        # A bias is given to a precision that suits the size of the errors.
        doubt = np.sqrt(found.mse[0]) * (1e-4 if found.exact else 1e-2)
        about = "" if found.exact else "about "
        rows.append(
            [
                name,
                about + roughly(found.bias[0], doubt),
                about + number(found.mse[0], digits=2 + found.exact),
            ]
        )
    table = lesson.Table([f"At {scenario.parameter.symbol} = {exact(truth)}", "Bias", "MSE"], rows)
    return [lesson.Beside([[bias], [mse]]), lesson.Sentence(mse.description), table]


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
