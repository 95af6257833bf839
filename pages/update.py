"""Prior × likelihood → posterior, and what to read from it."""

from itertools import compress

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.analysis import NoAnswerError, updating
from bayesviz.analysis.conflict import CONFLICT, conflicts
from bayesviz.analysis.equations import update_equations
from bayesviz.analysis.evidence import evidence_of
from bayesviz.analysis.rescaling import rescalings
from bayesviz.charts import update as charts
from bayesviz.charts.extents import Range
from bayesviz.charts.frames import Words, each, interval_words, moment_words, quantile_words, spread
from bayesviz.charts.rescaling import draw_rescaled
from bayesviz.charts.style import POSTERIOR, PRIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points
from bayesviz.stats.core.quantity import LEVELS, Domain
from bayesviz.stats.distributions import Marginal
from bayesviz.text.notation import belief_text, law_text
from bayesviz.text.numbers import (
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

scenario = ui.begin()
model, j, symbol, s = scenario.model, scenario.j, scenario.parameter.symbol, scenario.data.summary
prior, words, view = scenario.prior.belief, scenario.words, ui.view_of(scenario)
subject = words.subject(j)
unit = f" {words.unit_of(j)}".rstrip()

EQUAL, DENSEST = "Equal-tailed", "Highest-density"
level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that the shaded interval holds.",
    LEVELS,
    (0.5, 0.99),
    color=POSTERIOR.color,
)
kind = ui.Choice(
    "interval",
    "Interval",
    EQUAL,
    "Equal-tailed leaves the same probability on each side. Highest-density is the shortest.",
    [EQUAL, DENSEST],
)
zoomed = ui.Switch("zoom", "Zoom in", False, "Fit the axis to the posterior alone.")


def region(law: Marginal) -> tuple[list[Range], Words]:
    if kind.value == EQUAL:
        return [law.interval(level.value)], interval_words(law, level.value)
    pieces = law.hdi(level.value)
    return list(pieces), region_text(law, pieces)


def shares(belief: Belief) -> list[str]:
    logs = updating.part_weights(belief)
    sole = np.count_nonzero(logs > -np.inf) == 1
    return [percent(np.exp(log), certain=sole or log == -np.inf) for log in logs]


def verdict(now: Scenario, interval: Words) -> Words:
    """What the posterior says, in a sentence."""
    unchanged = np.ndim(now.data.summary.weight) == 0
    data = (
        words.data(now.data.summary)
        if unchanged
        else each(lambda one: words.data(one.data.summary), now)
    )
    if not np.all(now.posterior.proper):
        return f"After {data}, the posterior is still improper: a shape, with no probabilities."
    law = now.posterior.marginal(j)
    at_least = "at least " * bool(len(law.atoms()[0]))
    moves = [
        f"from {a} to {b}"
        for a, b in zip(shares(now.prior.belief), shares(now.posterior), strict=False)
    ]
    rest = sentences(
        0 < len(moves) <= 4 and f"In order, the prior's parts go in weight {'; '.join(moves)}.",
        method(law),
    )
    return each(
        lambda seen, ends, p: sentences(
            f"After {seen}, the posterior puts {subject} in {ends}{unit} with "
            f"{at_least}{exact(100 * p)}% probability.",
            rest,
        ),
        data,
        interval,
        level.value,
    )


def conflict(now: Scenario) -> Words:
    """A mean that is out of place also distorts the variance, so the first parameter counts too."""
    about = list(dict.fromkeys([j, 0]))
    warnings = [
        f"The prior and the data conflict about {words.subject(k)}: under the prior, data as "
        f"improbable as these arise less than {percent(CONFLICT)} of the time. Check the prior "
        "and the data before you trust the posterior."
        for k in about
    ]
    apart = (conflicts(now.prior.belief, now.data.summary, k) for k in about)
    return each(lambda *found: next(compress(warnings, found), ""), *apart)


def answer(now: Scenario, interval: Words) -> ui.Scene:
    before, after = (
        moment_words(belief.marginal(j), "mean") if np.all(belief.proper) else "none"
        for belief in (now.prior.belief, now.posterior)
    )
    numbers: ui.Scene = [
        ui.Number("Prior mean", before, PRIOR.color),
        ui.Number("Posterior mean", after, POSTERIOR.color),
    ]
    if not np.all(now.posterior.proper):
        return numbers
    return [*numbers, ui.Number(charts.interval_name(level.value), interval, POSTERIOR.color)]


ui.question(f"What should we believe about {subject}?")
ui.look_for(view.update_hint)


@ui.live(batched=[level])
def main_chart(now: Scenario) -> ui.Scene:
    above = view.above_curves(now)
    picture, posterior = ui.picture(charts.TITLE, view.curves_height), now.posterior
    pieces, interval = region(posterior.marginal(j)) if np.all(posterior.proper) else ([], "")
    charts.draw_update(picture, now, pieces, charts.interval_name(level.value), zoomed.value)
    charts.add_prior_handle(picture, now)
    picture.description = verdict(now, interval)
    told: ui.Scene = [ui.Message(conflict(now)), ui.Sentence(picture.description)]
    return [*above, *view.with_curves(now, picture, answer(now, interval), told)]


view.controls(level, kind, zoomed)

if not prior.proper:
    n = updating.first_proper(prior, scenario.data)
    when = (
        f"The posterior becomes proper at observation {exact(n)}." if n else "More data are needed."
    )
    ui.note(
        f"This prior is improper: its total mass is infinite. {when} It has no evidence, because "
        f"its height is arbitrary. {scenario.data.order_note}"
    )


def peaks(law: Marginal) -> str:
    return ", ".join(number(x, resolution(law)) for x in law.modes()[:4]) or "none: it is flat"


@ui.aside
def before_and_after() -> None:
    beliefs, several = (prior, scenario.posterior), len(model.parameters) > 1

    def column(belief: Belief) -> list[Words]:
        if not belief.proper:
            return [belief_text(belief), *["none: improper"] * (6 + several)]
        law = belief.marginal(j)
        return [
            belief_text(belief),
            *[law_text(law) or "it has no name"] * several,
            moment_words(law, "mean"),
            quantile_words(law, law.median(), spread(law)),
            peaks(law),
            moment_words(law, "std"),
            moment_words(law, "var"),
            region(law)[1],
        ]

    names = [
        "Law",
        *[f"Law of {symbol}"] * several,
        "Mean",
        "Median",
        "Mode",
        "Standard deviation",
        "Variance",
        charts.interval_name(level.value),
    ]
    rows = list(zip(names, *map(column, beliefs), strict=True))
    tables = [ui.Table([words.axis(j), "Prior", "Posterior"], rows)]
    if isinstance(prior, Mixture | Points) and shares(prior):
        parts = (
            map(belief_text, prior.parts)
            if isinstance(prior, Mixture)
            else (", ".join(map(exact, point)) for point in prior.theta)
        )
        weights = list(zip(parts, *map(shares, beliefs), strict=True))
        tables.append(ui.Table(["Part of the prior", "Weight before", "Weight after"], weights))
    ui.still(*tables)


if model.plane(j):

    @ui.folded("plane", "The parameters together")
    def joint_picture() -> None:
        picture = ui.picture("The parameters together", 440)
        cloud = updating.cloud(prior, scenario.data, j, level.value)
        outside = charts.draw_plane(picture, cloud, level.value)
        sources = (
            "the prior and the posterior"
            if prior.proper
            else "the posterior; an improper prior has none"
        )
        picture.description = sentences(
            f"{updating.DRAWS} random draws from {sources}.",
            outside and f"{outside} of the prior's lie outside the chart.",
        )
        ui.still(picture, ui.Sentence(picture.description))


@ui.folded("range", "The probability of a range")
def probability_of_a_range() -> None:
    field, anywhere = model.point_field(scenario.typical, j), Domain(-np.inf, np.inf)
    low, high = (
        ui.Slider(
            f"{end}:{j}",
            f"{symbol} {end}",
            start,
            "Type inf or -inf for no bound.",
            anywhere,
            field.typical,
            field.log,
            POSTERIOR.color,
        )
        for end, start in (
            ("from", scenario.landmark),
            ("to", 1.0 if field.domain.high == 1 else np.inf),
        )
    )
    ui.row(low, high)

    @ui.live
    def shaded_range(now: Scenario) -> ui.Scene:
        if low.value > high.value:
            raise NoAnswerError("The range is empty: its start is above its end.")
        ends, belief = (low.value, high.value), now.prior.belief
        name, after = range_text(symbol, *ends), chance(now.posterior.marginal(j), *ends)
        picture = ui.picture("The probability of a range", 260)
        charts.draw_update(picture, now, [ends], name, zoomed.value)
        before = (
            f"{chance(belief.marginal(j), *ends)} before the data, and " if belief.proper else ""
        )
        picture.description = f"The probability that {name} is {before}{after} after the data."
        return [picture, ui.Sentence(picture.description)]


if scales := {scale.name: scale for scale in rescalings(words, j)}:

    @ui.folded("scale", f"On another scale: {', '.join(scales).lower()}")
    def another_scale() -> None:
        about = "The belief is the same. Only the axis that it is read on changes."
        scale = scales[ui.Choice("scale", "Scale", next(iter(scales)), about, list(scales)).show()]

        @ui.live(batched=[level])
        def rescaled(now: Scenario) -> ui.Scene:
            picture = ui.picture("On another scale", 280)
            law = draw_rescaled(picture, now, scale, level.value)
            interval, name = interval_words(law, level.value), charts.interval_name(level.value)
            picture.description = each(
                f"The posterior's equal-tailed {{}} for {scale.name.lower()} is {{}}.".format,
                name,
                interval,
            )
            return [
                picture,
                ui.Number(
                    "Median", quantile_words(law, law.median(), spread(law)), POSTERIOR.color
                ),
                ui.Number("Mean", moment_words(law, "mean"), POSTERIOR.color),
                ui.Number(each(f"{scale.name}: {{}}".format, name), interval, POSTERIOR.color),
            ]

        ui.note(
            f"The median and the ends of an equal-tailed interval convert straight from {symbol}. "
            "A mean, a peak or a highest-density region in general doesn't, because the change "
            "stretches some ranges and squeezes others."
        )


@ui.folded("average", "The posterior mean as a weighted average")
def weighted_average() -> None:
    @ui.live
    def see_saw(now: Scenario) -> ui.Scene:
        average = updating.weighted_average(now.prior.belief, now.data.summary, j)
        if average is None:
            raise NoAnswerError(
                "The posterior mean is a fixed blend of prior and data only when there are data, "
                "and a proper conjugate prior that has a mean."
            )
        picture, w = (
            ui.picture("The posterior mean as a weighted average", 190),
            average.prior_weight,
        )
        charts.draw_weighted_average(picture, average, words.axis(j))
        scale = abs(average.prior_mean - average.data_estimate)
        picture.description = sentences(
            f"{number(w)} × {number(average.prior_mean, scale)} (the prior mean) + "
            f"{number(1 - w, w)} × {number(average.data_estimate, scale)} (the data's estimate) = "
            f"{number(average.posterior_mean, scale)}.",
            average.data_estimate != now.model.best_fit(now.data.summary)[j]
            and "That estimate also counts the gap between the sample mean and the prior mean as "
            "spread.",
        )
        return [picture, ui.Sentence(picture.description)]


@ui.folded("derivation", "The derivation, in symbols and with these numbers")
def derivation() -> None:
    formulas = model.formulas
    st.markdown(
        f"The model is ${formulas.sampling}$. Bayes' theorem multiplies, then rescales to area 1:"
    )
    if not isinstance(prior, Conjugate):
        ui.formulas(rf"\text{{posterior}} \propto \text{{prior}} \times {formulas.likelihood}")
        st.markdown(
            "This prior isn't conjugate, and the theorem doesn't mind. Each value's weight is "
            "multiplied by its likelihood. A truncated prior stays zero outside its range, and "
            "each part of a mixture is updated alone, then reweighted by how well it predicted "
            "the data."
        )
        return
    lines = {
        "prior": formulas.prior,
        "likelihood": formulas.likelihood,
        "posterior": formulas.product,
    }
    ui.formulas(*(rf"\text{{{name}}} \propto {formula}" for name, formula in lines.items()))
    st.markdown(
        "The product has the prior's form, which is what *conjugate* means. Only its numbers "
        "change:"
    )
    ui.formulas(*update_equations(prior, s))


@ui.folded("denominator", "Why the likelihood is no distribution, and what the denominator is")
def denominator() -> None:
    ui.say(
        f"The likelihood is the probability of these data, read as a function of {symbol}. It "
        f"adds up to 1 over possible data, not over {symbol}, so only its ratios matter. The "
        "chart rescales it to area 1 so that it can be seen."
    )
    if len(model.parameters) > 1:
        ui.say(
            "With several parameters, the curve is a profile: the others are set to their best "
            "values at each point. The posterior averages over them instead, so it isn't exactly "
            "the product of the two curves drawn."
        )
    elif s.weight and (area := updating.log_likelihood_area(model, s)) is not None:
        ui.say(f"Its real area over {symbol} is {from_log(area)}.")
    ui.formulas(
        r"p(\theta \mid y) = \frac{p(y \mid \theta)\,p(\theta)}{p(y)}",
        r"p(y) = \int p(y \mid \theta)\,p(\theta)\,d\theta",
    )
    ui.say(
        "The denominator is the evidence: the likelihood averaged over the prior. It doesn't "
        f"depend on {symbol}, so it only rescales. Here it is "
        f"{from_log(float(prior.log_evidence_of(s)))}, {evidence_of(scenario.data)}."
    )


ui.try_this(
    "Drag the knob on the prior upward, to make it stronger. How strong must it be before the "
    "data hardly move it?",
    "Multiply the data by ten, in the same proportions. What happens to the interval's width?",
    "Draw a free-form prior that is zero near the data. Can any data overcome it?",
)
