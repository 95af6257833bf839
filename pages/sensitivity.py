"""How much the answer depends on the prior, and for how long."""

from dataclasses import replace

import numpy as np

from bayesviz import ui
from bayesviz.charts import Axis
from bayesviz.charts import sensitivity as charts
from bayesviz.charts.evidence import draw_predictions
from bayesviz.charts.ranges import parameter_axis
from bayesviz.core.quantity import POSITIVE, Domain, decades
from bayesviz.lessons import NoAnswerError, sensitivity
from bayesviz.lessons.budget import Budget
from bayesviz.lessons.phrases import data_text, units_text
from bayesviz.marginals import Atoms
from bayesviz.scenario import Scenario
from bayesviz.wording import exact, interval_text, moment, number, percent, resolution

scenario = ui.begin()
model, j, symbol, s = scenario.model, scenario.j, scenario.parameter.symbol, scenario.data.summary

level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that each equal-tailed interval holds.",
    Domain(1e-6, 1 - 1e-9),
    (0.5, 0.99),
)

ui.question("Would another prior change the answer?")


@ui.live
def main_chart(now: Scenario) -> None:
    priors, reasons = now.answered()
    if not priors:
        raise NoAnswerError(" ".join(reasons))
    figure = ui.new_figure("The priors and their posteriors", 440)
    charts.draw_priors_and_posteriors(figure, now, priors, level.value)
    laws = sorted((now.posterior_of(p).marginal(j) for p in priors), key=lambda law: law.median())
    low, high = laws[0].median(), laws[-1].median()
    scale = min(high - low or np.inf, resolution(laws[0]) or np.inf)
    sentence = f"After {data_text(model, now.data.summary)}, the posterior median of {symbol} "
    if len(priors) == 1:
        sentence += f"is {number(low, scale)} under “{priors[0].name}”."
        sentence += "" if reasons else " Add a prior in the sidebar to compare."
    else:
        lows, highs = zip(*(law.interval(level.value) for law in laws), strict=True)
        overlap = "all overlap" if max(lows) <= min(highs) else "don't all overlap"
        sentence += (
            f"runs from {number(low, scale)} to {number(high, scale)}, and the "
            f"{exact(100 * level.value)}% intervals {overlap}."
        )
    ui.show(figure, " ".join([sentence, *reasons]))


ui.row(level)
answered, _ = scenario.answered()


@ui.aside
def summary_table() -> None:
    rows = []
    for prior in answered:
        law = scenario.posterior_of(prior).marginal(j)
        before = (
            moment(prior.belief.marginal(j), "mean") if prior.belief.proper else "none: improper"
        )
        name = prior.name + (" (by numerical integration)" if law.approximate else "")
        rows.append([name, before, moment(law, "mean"), interval_text(law, level.value)])
    ui.table(["Prior", "Prior mean", "Posterior mean", "Interval"], rows)


def need_data() -> None:
    if scenario.data.empty:
        raise NoAnswerError("This needs some data.")


@ui.folded("map", "A map of every prior mean and strength")
def prior_map() -> None:
    field, like = model.point_field(scenario.typical, j), scenario.conjugate_like
    shown = ui.Choice(
        "map",
        "Show",
        "Posterior mean",
        "What the colours stand for.",
        ["Posterior mean", "Tail probability", "Log evidence"],
    )
    cut = ui.Slider.like(
        field, f"tail:{j}", f"Tail: {symbol} above", scenario.landmark, "Where the tail begins."
    )
    ui.row(shown, *([cut] if shown.value == "Tail probability" else []))
    places = {p: sensitivity.mean_and_strength(p.belief, like, j) for p in scenario.priors}
    marked = {prior: place for prior, place in places.items() if place}
    figure = ui.new_figure("A map of priors", 420)
    laws = [like.absorb(s).marginal(j), *(Atoms.at(mean) for mean, _ in marked.values())]
    axis = parameter_axis(model, j, scenario.typical, laws, [like.marginal(j)])
    strengths = np.clip(
        [
            1,
            10 * s.weight,
            100,
            *(strength for _, strength in marked.values() if strength < np.inf),
        ],
        1e-3,
        1e10,
    )
    figure.set_x(replace(axis, title=f"prior mean of {symbol}"))
    figure.set_y(
        Axis.covering(f"prior strength, {model.units}", strengths / 2, strengths, log=True)
    )
    priors = sensitivity.priors_over(like, j, *charts.map_cells(figure))
    after = priors.absorb(s).marginal(j)
    values = {
        "Posterior mean": after.mean,
        "Tail probability": lambda: after.sf(cut.value),
        "Log evidence": lambda: priors.log_evidence_of(s),
    }[shown.value]() + np.zeros((charts.MAP_ROWS, charts.MAP_COLUMNS))
    if not np.isfinite(values).any():
        raise NoAnswerError(f"The {shown.value.lower()} is undefined for all of these priors.")
    deepest = 12 if shown.value == "Log evidence" else np.inf
    charts.draw_map(figure, shown.value, values, deepest)
    for prior, place in marked.items():
        charts.mark_prior(figure, prior, *place)
    low, high = np.nanmin(values), np.nanmax(values)
    ui.show(
        figure,
        f"Over these conjugate priors, the {shown.value.lower()} runs from "
        f"{number(low, high - low)} to {number(high, high - low)}.",
    )
    ui.note(
        "A prior of another kind is marked where a conjugate one has its mean and variance. One "
        "without a mean isn't marked."
        + (f" All else about these priors is as in {like!r}." if len(model.parameters) > 1 else "")
    )


@ui.folded("agreement", "How much data until they agree?")
def agreement() -> None:
    need_data()
    if len(answered) < 2:
        raise NoAnswerError("Add a second prior in the sidebar to compare.")
    beliefs = [prior.belief for prior in answered]
    width = max(resolution(scenario.posterior_of(prior).marginal(j)) for prior in answered)
    start = 10 ** np.floor(np.log10(np.clip(width / 3, 1e-40, 1e40))) if width else 0.01
    tolerance = ui.Slider(
        f"tolerance:{j}",
        "Tolerance",
        start,
        "How close the posterior means must be to count as agreeing.",
        POSITIVE,
        decades(start),
        log=True,
    ).show()
    try:
        found = sensitivity.Agreement.of(beliefs, s, j)
    except sensitivity.TooSlowError:
        raise NoAnswerError(
            "Following these priors through so many sizes of data would take too long. Try fewer "
            "priors, or look at the parameter that they truncate."
        ) from None
    needed = found.size(tolerance)
    near = found.n <= 10 * max(needed[1] if needed else 1e4, s.weight, 10)
    figure = ui.new_figure("Disagreement as the data grow", 320)
    charts.draw_disagreement(
        figure, found.n[near], found.gaps[near], tolerance, s.weight, model.units
    )
    gap = sensitivity.disagreement(beliefs, s, j, np.array([s.weight]))[0]
    verdict = (
        f"they would agree within {exact(tolerance)} from {units_text(model, needed[1])} on"
        + (", or a little sooner" if needed[0] < needed[1] else "")
        if needed
        else f"they still wouldn't agree within {exact(tolerance)} at n = 1e10"
    )
    ui.show(
        figure,
        f"The gap between the posterior means is now {number(gap)}. If the data kept this "
        f"pattern, {verdict}.",
    )


@ui.folded("conflict", "Do the data conflict with a prior?")
def conflict() -> None:
    need_data()
    proper = [prior for prior in scenario.priors if prior.belief.proper]
    if not proper:
        raise NoAnswerError("An improper prior predicts nothing, so nothing can conflict with it.")
    figure = ui.new_figure("The data in each prior predictive", 320)
    # Drawing a law costs several times as much as checking it.
    timely = Budget(sensitivity.SECONDS / 4).within(proper)
    checks = {prior.name: sensitivity.conflict(prior.belief, s, j) for prior in timely}
    draw_predictions(figure, scenario, proper[: len(checks)])
    ui.note(len(checks) < len(proper) and "The other priors would take too long to check.")
    far = [f"“{name}”" for name, check in checks.items() if check.tail < 0.025]
    ui.show(
        figure,
        f"The data lie in the outer 2.5% of what {' and '.join(far)} expected: a conflict."
        if far
        else "No prior is surprised: none puts these data in its outer 2.5%.",
    )
    ui.table(
        ["Prior", "Probability of data at least this far out"],
        (
            [
                name,
                f"{percent(c.tail, approximate=c.approximate)} (this "
                f"{'high or higher' if c.high else 'low or lower'})",
            ]
            for name, c in checks.items()
        ),
    )


@ui.folded("power", "Conflict, or just weak data?")
def power() -> None:
    need_data()
    scenario.posterior.marginal(j)
    scaling = sensitivity.power_scaling(scenario.prior.belief, s, j)
    figure = ui.new_figure("Prior and likelihood raised to a power", 320)
    charts.draw_power_scaling(figure, scaling, f"posterior median of {symbol}")
    shifts = [
        number(scaling.effect(quantiles)[0], digits=2)
        for quantiles in (scaling.prior, scaling.likelihood)
    ]
    ui.show(
        figure,
        f"Counting “{scenario.prior.name}” twice instead of half moves the median by {shifts[0]} "
        f"posterior standard deviations; doing so to the data moves it by {shifts[1]}. "
        f"{scaling.verdict}",
    )
    ui.note(
        "Bands run from the 16% to the 84% point. In a mixture each part is raised to the power, "
        "and the weights stay. Where the posterior has no standard deviation, half of its band "
        "stands in."
    )


ui.try_this(
    "Make one prior confident and wrong. How much data does it take to bring it round?",
    "Turn one prior into a point hypothesis. Does it ever agree with the others?",
    "Turn the confident prior into a mixture with a flat part. What happens when the data "
    "conflict with it?",
)
