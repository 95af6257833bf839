"""Prior × likelihood → posterior, and what to read from it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from bayesviz import lesson
from bayesviz.analysis import NoAnswerError, updating
from bayesviz.analysis.conflict import CONFLICT, conflicts
from bayesviz.analysis.coverage import confidence_interval, confidence_name
from bayesviz.analysis.decisions import LinearLoss, SquaredLoss, TwoActions
from bayesviz.analysis.equations import update_equations
from bayesviz.analysis.evidence import evidence_of
from bayesviz.analysis.rescaling import rescalings
from bayesviz.charts import update as charts
from bayesviz.charts.coverage import add_confidence_interval
from bayesviz.charts.decisions import draw_expected_loss, draw_two_actions
from bayesviz.charts.extents import Range
from bayesviz.charts.frames import Words, interval_words, moment_words, quantile_words, spread
from bayesviz.charts.rescaling import draw_rescaled
from bayesviz.charts.style import LIKELIHOOD, POSTERIOR, PRIOR
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.lesson.data_layouts import layout_for
from bayesviz.scenario import Scenario
from bayesviz.scenario.written import prior_of
from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.errors import ImproperError
from bayesviz.stats.formula.latex import formula_latex
from bayesviz.text.notation import belief_text, distribution_text
from bayesviz.text.numbers import (
    bracketed,
    chance,
    exact,
    from_log,
    method,
    number,
    percent,
    range_text,
    region_text,
    resolution,
    sentences,
)

EQUAL, DENSEST = "Equal-tailed", "Highest-density"
LEVEL = lesson.level_slider(
    "The posterior probability that the parameter lies in the shaded credible interval.",
    POSTERIOR.color,
)
INTERVAL = lesson.Choice(
    "interval",
    "Interval",
    EQUAL,
    "An equal-tailed interval leaves the same probability on each side. A highest-density "
    "interval is the shortest one.",
    [EQUAL, DENSEST],
)
ZOOM = lesson.Switch("zoom", "Zoom in", False, "Fit the axis to the posterior alone.")
TO_TRY = (
    "With a conjugate prior, drag the dot on its curve upward to make it stronger. How strong must "
    "it be before the posterior stays close to it?",
    "Multiply the data by ten, in the same proportions. What happens to the interval's width?",
    "Under *Other kinds of prior*, draw a free-form prior that is zero near the data. Can any "
    "amount of data move the posterior into that gap?",
)
TO_TRY_WRITTEN = (
    "Make one prior narrow. How narrow must it be before the posterior stays close to it?",
    "Add a line such as `double = 2 * mu`, with one of your unknowns. Then choose *double* under "
    "*Parameter* to see its posterior.",
    "Give one unknown the prior `Flat()`. Does the posterior change much?",
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    words, j, layout = scenario.words, scenario.j, layout_for(scenario)
    row = lesson.Row(controls.add(LEVEL), controls.add(INTERVAL), controls.add(ZOOM))
    yield lesson.Heading(f"What should we believe about {words.subject(j)}?")
    yield lesson.Hint(hint(scenario))
    # A highest-density region can be in pieces, which differ in number from stop to stop.
    batched = controls["interval"] == EQUAL
    yield lesson.View(main_view, batched=batched, batched_sliders=[LEVEL] if batched else [])
    yield from layout.controls(row)
    if not scenario.model.conjugate and len(scenario.model.parameters) > 1:
        yield lesson.Aside(lesson.View(every_parameter, live=False))
    if not scenario.prior.belief.proper:
        yield lesson.Note(improper_note(scenario))
    yield lesson.Aside(lesson.View(before_and_after, live=False))

    if scenario.model.plane(j):
        yield lesson.Fold("plane", "The joint posterior of two parameters", joint_fold)
    yield lesson.Fold("range", "The probability of a range", range_fold)
    if scales := [scale.name.lower() for scale in rescalings(words, j)]:
        yield lesson.Fold("scale", f"On another scale: {', '.join(scales)}", scale_fold)
    yield lesson.Fold("decisions", "Decisions: what should you report, or do?", decisions_fold)
    if scenario.model.conjugate:
        yield lesson.Fold("confidence", "Compare with a confidence interval", confidence_fold)
    yield lesson.Fold("average", "The posterior mean as a weighted average", average_fold)
    yield lesson.Fold("derivation", "The derivation, in symbols and with these numbers", derivation)
    yield lesson.Fold(
        "denominator",
        "The likelihood, and the denominator of Bayes' theorem",
        denominator,
    )
    yield lesson.try_this(*(TO_TRY if scenario.model.conjugate else TO_TRY_WRITTEN))


def hint(scenario: Scenario) -> str:
    model, data = scenario.model, scenario.data
    if model.kind.x or data.empty or model.has_profile(data.summary, scenario.j):
        return layout_for(scenario).update_hint
    return (
        "The prior is our belief before the data. Prior × likelihood, rescaled to an area of 1, is "
        "the posterior: our belief after the data. The chart shows one unknown at a time."
    )


def region(distribution: Marginal, controls: Controls) -> tuple[list[Range], Words]:
    """The pieces of the chosen credible interval, and their text."""
    level = controls["level"]
    if controls["interval"] == EQUAL:
        return [distribution.interval(level)], interval_words(distribution, level)
    pieces = distribution.hdi(level)
    return list(pieces), region_text(distribution, pieces)


def shares(logs: Sequence[float]) -> list[str]:
    """The weight of each part of a mixture, or of each point, from their logs."""
    sole = np.count_nonzero(np.isfinite(logs)) == 1
    return [percent(np.exp(log), certain=sole or log == -np.inf) for log in logs]


def marginal_if_any(belief: Belief, j: int) -> Marginal | None:
    """None if the belief is improper, or a formula's quantity is undefined or too spread out."""
    with suppress(ImproperError, NoAnswerError):
        return belief.marginal(j)
    return None


def mean_words(belief: Belief, j: int) -> Words:
    return moment_words(one, "mean") if (one := marginal_if_any(belief, j)) else "none"


def main_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, words, layout = scenario.j, scenario.words, layout_for(scenario)
    prior, posterior, level = scenario.prior.belief, scenario.posterior, controls["level"]
    proper = bool(np.all(posterior.proper))
    pieces, interval = region(posterior.marginal(j), controls) if proper else ([], "")

    above = layout.above_curves(scenario, axes)
    curves = axes.picture(charts.TITLE, layout.curves_height)
    charts.draw_update(curves, scenario, pieces, charts.interval_name(level), controls["zoom"])
    charts.add_prior_handle(curves, scenario)
    strip = layout.strip(scenario, axes)

    # A mean that is out of place also distorts the variance, so the first parameter counts too.
    # A written model's check is a simulation, which is left to the Sensitivity page.
    checked = list(dict.fromkeys([j, 0])) if scenario.model.conjugate else []
    has_spikes = proper and len(posterior.marginal(j).atoms()[0]) > 0
    how = proper and method(posterior.marginal(j))

    def write(
        now: Scenario,
        level: float,
        interval: str,
        before: str,
        after: str,
        conflict: list[bool],
        weights: list[list[float]],
    ) -> Scene:
        data = words.data(now.data.summary)
        numbers = [
            lesson.Number("Prior mean", before, PRIOR.color),
            lesson.Number("Posterior mean", after, POSTERIOR.color),
        ]
        if proper:
            numbers.append(lesson.Number(charts.interval_name(level), interval, POSTERIOR.color))
            place = f"{interval} {words.unit_of(j)}".rstrip()
            probability = f"{'at least ' if has_spikes else ''}{exact(100 * level)}%"
            verdict = sentences(
                f"After {data}, the posterior probability that {words.subject(j)} lies in {place} "
                f"is {probability}.",
                weight_changes(*weights),
                how,
            )
        else:
            verdict = (
                f"After {data}, the posterior is still improper: its area is infinite, so it gives "
                "no probabilities."
            )
        warning = conflict_warning(scenario, checked[conflict.index(True)]) if any(conflict) else ""
        told: Scene = [lesson.Message(warning), lesson.Sentence(verdict)]
        chart = lesson.described(curves, verdict)
        return layout.arranged(chart, strip, numbers, told, controls.presenting)

    return [
        *above,
        *lesson.by_frame(
            write,
            now=scenario,
            level=level,
            interval=interval,
            before=mean_words(prior, j),
            after=mean_words(posterior, j),
            weights=[list(updating.part_weights(belief)) for belief in (prior, posterior)],
            conflict=[conflicts(prior, scenario.data.summary, k) for k in checked],
        ),
    ]


def weight_changes(before: Sequence[float], after: Sequence[float]) -> str:
    moves = [f"from {a} to {b}" for a, b in zip(shares(before), shares(after), strict=False)]
    if not 0 < len(moves) <= 4:
        return ""
    return f"The data change the weights of the prior's parts, in order, {'; '.join(moves)}."


def conflict_warning(scenario: Scenario, j: int) -> str:
    return (
        f"The prior and the data conflict about {scenario.words.subject(j)}: under the prior, data "
        f"as improbable as these arise less than {percent(CONFLICT)} of the time. Check the prior "
        "and the data before you trust the posterior."
    )


def improper_note(scenario: Scenario) -> str:
    if not scenario.model.conjugate:
        return "This prior is improper: the area under it is infinite."
    n = updating.first_proper(scenario.prior.belief, scenario.data)
    return sentences(
        "This prior is improper: the area under it is infinite.",
        f"The posterior becomes proper at observation {exact(n)}."
        if n
        else "The posterior needs more data to become proper.",
        scenario.data.order_note,
    )


def peaks(distribution: Marginal) -> str:
    places = [number(x, resolution(distribution)) for x in distribution.modes()[:4]]
    return ", ".join(places) or "none: it is flat"


def before_and_after(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, prior = scenario.j, scenario.prior.belief
    beliefs = prior, scenario.posterior
    rows = {
        f"Distribution of {scenario.parameter.symbol}": lambda x: (
            distribution_text(x) or "no standard form"
        ),
        "Mean": lambda x: moment_words(x, "mean"),
        "Median": lambda x: quantile_words(x, x.median(), spread(x)),
        "Mode": peaks,
        "Standard deviation": lambda x: moment_words(x, "std"),
        "Variance": lambda x: moment_words(x, "var"),
        charts.interval_name(controls["level"]): lambda x: region(x, controls)[1],
    }
    table: list[list[Words]] = []
    if scenario.model.conjugate:
        table.append(["Distribution", *map(belief_text, beliefs)])
    if len(scenario.model.parameters) == 1 or not scenario.model.conjugate:
        del rows[next(iter(rows))]
    marginals = [marginal_if_any(belief, j) for belief in beliefs]
    nothing = "none: improper" if scenario.model.conjugate else "none"
    for name, read in rows.items():
        cells = (read(one) if one else nothing for one in marginals)
        table.append([name, *cells])
    scene = [lesson.Table([scenario.words.axis(j), "Prior", "Posterior"], table)]

    weights = [shares(list(updating.part_weights(belief))) for belief in beliefs]
    if isinstance(prior, Mixture | Points) and weights[0]:
        if isinstance(prior, Mixture):
            parts = [belief_text(part) for part in prior.parts]
        else:
            parts = [", ".join(map(exact, point)) for point in prior.theta]
        by_part = list(zip(parts, *weights, strict=True))
        scene.append(lesson.Table(["Part of the prior", "Weight before", "Weight after"], by_part))
    return scene


def every_parameter(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    """A written model's unknowns and derived quantities, in one table."""
    rows = []
    for j in range(len(scenario.model.parameters)):
        cells: list[Words] = ["none"] * 4
        if one := marginal_if_any(scenario.posterior, j):
            median = quantile_words(one, one.median(), spread(one))
            mean, sd = moment_words(one, "mean"), moment_words(one, "std")
            cells = [mean, median, sd, region(one, controls)[1]]
        rows.append([scenario.words.axis(j), *cells])
    interval = charts.interval_name(controls["level"])
    table = lesson.Table(["Posterior", "Mean", "Median", "Standard deviation", interval], rows)
    note = sentences(
        any(row[1] == "undefined" for row in rows)
        and "A mean is undefined when the tails are too heavy, as when a quantity divides by "
        "something that could be near 0. Use the median and the interval instead."
    )
    return [table, lesson.Note(note)]


def joint_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(joint_view, live=False)


def joint_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    prior, level = scenario.prior.belief, controls["level"]
    picture = axes.picture("The parameters together", 440)
    cloud = updating.cloud(prior, scenario.data, scenario.j, level)
    outside = charts.draw_plane(picture, cloud, level)
    source = "the prior and from the posterior" if prior.proper else "the posterior"
    text = sentences(
        f"The dots are {updating.DRAWS} random draws from {source}.",
        not prior.proper and "Nothing can be drawn from an improper prior.",
        outside and f"{outside} of the prior's draws lie outside the chart.",
    )
    return lesson.captioned(picture, text)


def range_fold(scenario: Scenario, controls: Controls) -> Blocks:
    j, symbol = scenario.j, scenario.parameter.symbol
    field, anywhere = scenario.model.point_field(scenario.typical, j), Domain(-np.inf, np.inf)
    starts = {"from": scenario.landmark, "to": 1.0 if field.domain.high == 1 else np.inf}
    sliders = [
        lesson.Slider(
            f"{end}:{j}",
            f"{symbol} {end}",
            start,
            "Type inf or -inf for no bound.",
            anywhere,
            field.typical,
            field.log,
            POSTERIOR.color,
        )
        for end, start in starts.items()
    ]
    yield lesson.Row(*map(controls.add, sliders))
    yield lesson.View(range_view)


def range_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, prior = scenario.j, scenario.prior.belief
    low, high = controls[f"from:{j}"], controls[f"to:{j}"]
    if low > high:
        raise NoAnswerError("The range is empty, because its start is above its end.")
    name = range_text(scenario.parameter.symbol, low, high)
    after = chance(scenario.posterior.marginal(j), low, high)
    picture = axes.picture("The probability of a range", 260)
    charts.draw_update(picture, scenario, [(low, high)], name, controls["zoom"])
    earlier = marginal_if_any(prior, j)
    before = f"{chance(earlier, low, high)} before the data, and " if earlier else ""
    return lesson.captioned(
        picture, f"The probability that {name} is {before}{after} after the data."
    )


def scale_fold(scenario: Scenario, controls: Controls) -> Blocks:
    names = [scale.name for scale in rescalings(scenario.words, scenario.j)]
    about = "Shows the same prior and posterior, for a function of the parameter."
    yield lesson.Row(controls.add(lesson.Choice("scale", "Scale", names[0], about, names)))
    yield lesson.View(scale_view, batched=True, batched_sliders=[LEVEL])
    yield lesson.Note(
        f"To get the new median, put the median of {scenario.parameter.symbol} into the new "
        "scale's formula. The ends of an equal-tailed interval convert in the same way. That "
        "usually fails for a mean, a mode or a highest-density interval, because the new scale "
        "stretches some ranges and squeezes others."
    )


def scale_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    scales = rescalings(scenario.words, scenario.j)
    scale = next(scale for scale in scales if scale.name == controls["scale"])
    picture = axes.picture("On another scale", 280)
    posterior = draw_rescaled(picture, scenario, scale, controls["level"])

    def write(name: str, interval: str, median: str, mean: str) -> Scene:
        text = f"The equal-tailed {name} for {scale.name.lower()} is {interval}."
        return [
            lesson.described(picture, text),
            lesson.Number("Median", median, POSTERIOR.color),
            lesson.Number("Mean", mean, POSTERIOR.color),
            lesson.Number(f"{scale.name}: {name}", interval, POSTERIOR.color),
        ]

    return lesson.by_frame(
        write,
        name=charts.interval_name(controls["level"]),
        interval=interval_words(posterior, controls["level"]),
        median=quantile_words(posterior, posterior.median(), spread(posterior)),
        mean=moment_words(posterior, "mean"),
    )


def decisions_fold(scenario: Scenario, controls: Controls) -> Blocks:
    j, symbol, costs = scenario.j, scenario.parameter.symbol, Domain(0.01, 100)
    losses = ["Squared", "Absolute", "Lopsided", "Two actions"]
    labels = {
        "Squared": "Squared error",
        "Absolute": "Absolute error",
        "Lopsided": "Asymmetric error",
        "Two actions": "Act or don't act",
    }
    row: list[Any] = [
        controls.add(lesson.Choice("loss", "Loss", losses[0], "", losses, labels=labels))
    ]
    yield lesson.Sentence(
        "A loss function says what each mistake costs. The best decision has the smallest expected "
        "loss, which is its loss averaged over the posterior."
    )
    if controls["loss"] == "Lopsided":
        about = (
            "At 3, an underestimate costs three times as much as an overestimate of the same size."
        )
        row.append(lesson.Slider("too low", "Cost of underestimating", 3, about, costs, log=True))
    elif controls["loss"] == "Two actions":
        field, about = scenario.model.point_field(scenario.typical, j), "A right choice costs 0."
        label = f"Acting is right if {symbol} is above"
        row += [
            lesson.Slider.like(field, f"act above:{j}", label, scenario.landmark, ""),
            lesson.Slider("acting", "Cost of acting wrongly", 4, about, costs, log=True),
            lesson.Slider("not acting", "Cost of failing to act", 1, about, costs, log=True),
        ]
    yield lesson.Row(*map(controls.add, row))
    yield lesson.View(actions_view if controls["loss"] == "Two actions" else estimate_view)


def estimate_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior = scenario.posterior.marginal(scenario.j)
    loss: SquaredLoss | LinearLoss
    if controls["loss"] == "Squared":
        loss, cost, name = SquaredLoss(), "the loss is the squared error", "mean"
    elif controls["loss"] == "Absolute":
        loss, cost, name = LinearLoss(), "the loss is the absolute error", "median"
    else:
        loss = LinearLoss(controls["too low"])
        cost = (
            f"an underestimate costs {exact(loss.too_low)} times as much as an equal overestimate"
        )
        name = f"{percent(loss.level)} quantile"
    picture = axes.picture("Expected loss", 280)
    draw_expected_loss(picture, f"estimate of {scenario.words.axis(scenario.j)}", posterior, loss)
    best = number(loss.best(posterior), resolution(posterior))
    text = f"If {cost}, the best estimate is the posterior's {name}, which is {best}."
    return lesson.captioned(picture, text)


def actions_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    posterior, cut = scenario.posterior.marginal(scenario.j), controls[f"act above:{scenario.j}"]
    choice = TwoActions(float(posterior.sf(cut)), controls["acting"], controls["not acting"])
    event = f"{scenario.parameter.symbol} > {exact(cut)}"
    picture = axes.picture("Two actions", 280)
    draw_two_actions(picture, event, choice)
    if np.isclose(choice.probability, choice.threshold, rtol=1e-9):
        best = "the two choices are equally good"
    else:
        best = "act" if choice.probability > choice.threshold else "don't act"
    text = (
        f"Acting is better when the probability that {event} is above {percent(choice.threshold)}. "
        f"The posterior probability is {chance(posterior, np.nextafter(cut, np.inf), np.inf)}, so "
        f"{best}. If you knew the true value you would lose nothing, so the smaller expected loss "
        "is the most that you should pay to learn it."
    )
    return [
        lesson.described(picture, text),
        lesson.Number("Expected loss if you act", number(choice.loss_if_acting)),
        lesson.Number("Expected loss if you don't", number(choice.loss_if_not)),
        lesson.Number("Value of perfect information", number(choice.value_of_knowing)),
        lesson.Sentence(text),
    ]


def confidence_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(confidence_view)
    yield lesson.PageLink(
        "coverage", "The **Coverage** page shows how often each interval contains the truth →"
    )


def confidence_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, level = scenario.j, controls["level"]
    if scenario.data.empty:
        raise NoAnswerError("A confidence interval needs some data.")
    usual = confidence_interval(scenario.model, scenario.data.summary, j, level)
    pieces, credible = region(scenario.posterior.marginal(j), controls)
    low, high, share = float(usual.low), float(usual.high), f"{exact(100 * level)}%"
    name = f"{share} confidence interval ({confidence_name(scenario.model, j)})"
    picture = axes.picture("A confidence interval beside the credible one", 280)
    charts.draw_update(picture, scenario, pieces, charts.interval_name(level), controls["zoom"])
    add_confidence_interval(picture, low, high)
    confidence = bracketed(number(low, (high - low) / 4), number(high, (high - low) / 4))
    text = (
        f"Given this prior and these data, the parameter is in {credible} with {share} "
        f"probability. The confidence interval, {confidence}, uses no prior. Its {share} describes "
        f"the method: if the experiment were repeated many times, about {share} of such intervals "
        "should contain the true value."
    )
    return [
        lesson.described(picture, text),
        lesson.Number(charts.interval_name(level), credible, POSTERIOR.color),
        lesson.Number(name, confidence, LIKELIHOOD.color),
        lesson.Sentence(text),
    ]


def average_fold(scenario: Scenario, controls: Controls) -> Blocks:
    yield lesson.View(average_view)


def average_view(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    j, data = scenario.j, scenario.data.summary
    average = updating.weighted_average(scenario.prior.belief, data, j)
    if average is None:
        raise NoAnswerError(
            "The posterior mean is a weighted average of prior and data only when there are data, "
            "and a proper conjugate prior that has a mean."
        )
    picture = axes.picture("The posterior mean as a weighted average", 190)
    charts.draw_weighted_average(picture, average, scenario.words.axis(j))
    w, scale = average.prior_weight, abs(average.prior_mean - average.data_estimate)
    text = sentences(
        f"{number(w)} × {number(average.prior_mean, scale)} (the prior mean) + "
        f"{number(1 - w, w)} × {number(average.data_estimate, scale)} (the data's estimate) = "
        f"{number(average.posterior_mean, scale)}.",
        "A stronger prior gets more weight. With more data, the prior gets less.",
        average.data_estimate != scenario.model.best_fit(data)[j]
        and "Here the data's estimate also includes the squared distance between the sample mean "
        "and the prior mean.",
    )
    return lesson.captioned(picture, text)


def derivation(scenario: Scenario, controls: Controls) -> Blocks:
    if not scenario.model.conjugate:
        yield lesson.Equations(*formula_latex(prior_of(scenario.prior).formula))
        yield lesson.Prose(
            "The first line gives the probability of one row, and the likelihood is the product "
            "over the rows. Bayes' theorem multiplies it by the priors:"
        )
        yield lesson.Equations(r"p(\theta \mid y) \propto p(\theta) \prod_i p(y_i \mid \theta)")
        yield lesson.Prose(
            "Here $\\theta$ stands for all the unknowns. The product is worked out on a fine grid "
            "of their values, and rescaled to a total of 1. No conjugate prior is needed."
        )
        return
    formulas, prior = scenario.model.formulas, scenario.prior.belief
    yield lesson.Prose(
        f"The model is ${formulas.sampling}$. Bayes' theorem multiplies the prior by the "
        "likelihood, and then rescales the product to area 1. The sign ∝ means “is proportional "
        "to”."
    )
    if not isinstance(prior, Conjugate):
        yield lesson.Equations(
            rf"\text{{posterior}} \propto \text{{prior}} \times {formulas.likelihood}"
        )
        yield lesson.Prose(
            "This prior isn't conjugate, but the theorem holds all the same. Each value's prior "
            "weight is multiplied by its likelihood. A truncated prior stays zero outside its "
            "range. Each part of a mixture is updated alone, and then reweighted by how well it "
            "predicted the data."
        )
        return
    yield lesson.Equations(
        rf"\text{{prior}} \propto {formulas.prior}",
        rf"\text{{likelihood}} \propto {formulas.likelihood}",
        rf"\text{{posterior}} \propto {formulas.product}",
    )
    yield lesson.Prose(
        "The posterior is in the same family as the prior, which is what *conjugate* means. Only "
        "the hyperparameters change, and a prime (′) marks their new values:"
    )
    yield lesson.Equations(*update_equations(prior, scenario.data.summary))


def denominator(scenario: Scenario, controls: Controls) -> Blocks:
    model, symbol, data = scenario.model, scenario.parameter.symbol, scenario.data.summary
    is_drawn = model.has_profile(data, scenario.j)
    of = symbol if is_drawn else "the unknowns"
    yield lesson.Sentence(
        sentences(
            f"The likelihood is the probability of these data, read as a function of {of}. It is "
            f"not a probability distribution for {of}: its area need not be 1, and only its shape "
            "matters.",
            is_drawn and "The chart rescales it to area 1 so that it can be seen.",
        )
    )
    if is_drawn and model.unknowns > 1:
        yield lesson.Sentence(
            "With several parameters, the curve is a profile likelihood: at each point, the others "
            "are set to their best values. The posterior averages over them instead, so it isn't "
            "exactly the product of the two curves drawn."
        )
    elif (
        is_drawn and data.weight and (area := updating.log_likelihood_area(model, data)) is not None
    ):
        yield lesson.Sentence(f"Before rescaling, the likelihood's area is {from_log(area)}.")
    yield lesson.Prose(
        "In Bayes' theorem, the denominator is a different integral, which includes the prior:"
    )
    yield lesson.Equations(
        r"p(\theta \mid y) = \frac{p(y \mid \theta)\,p(\theta)}{p(y)}",
        r"p(y) = \int p(y \mid \theta)\,p(\theta)\,d\theta",
    )
    evidence = from_log(float(scenario.prior.belief.log_evidence_of(data)))
    yield lesson.Sentence(
        "The denominator is the marginal likelihood (evidence): the likelihood averaged over the "
        f"prior. It doesn't depend on {symbol}, so dividing by it only gives the posterior an area "
        f"of 1. Here it is {evidence}, which is {evidence_of(scenario.data)}."
    )


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
