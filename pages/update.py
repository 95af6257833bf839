"""Prior × likelihood → posterior, and what to read from it."""

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.beliefs import Belief, Conjugate
from bayesviz.charts import update as charts
from bayesviz.charts.style import TRUTH
from bayesviz.core.quantity import Domain
from bayesviz.lessons import NoAnswerError, updating
from bayesviz.lessons.equations import update_equations
from bayesviz.lessons.evidence import evidence_of
from bayesviz.lessons.phrases import data_text
from bayesviz.marginals import Marginal, Piece
from bayesviz.scenario import Scenario
from bayesviz.wording import (
    NUMERICAL,
    chance,
    exact,
    from_log,
    interval_text,
    moment,
    number,
    quantile_text,
    range_text,
    region_text,
    resolution,
)

scenario = ui.begin()
model, j, symbol, s = scenario.model, scenario.j, scenario.parameter.symbol, scenario.data.summary
prior = scenario.prior.belief

EQUAL, DENSEST = "Equal-tailed", "Highest-density"
level = ui.Slider(
    "level",
    "Interval level",
    0.95,
    "The probability that the shaded interval holds.",
    Domain(1e-6, 1 - 1e-9),
    (0.5, 0.99),
)
kind = ui.Choice(
    "interval",
    "Interval",
    EQUAL,
    "Equal-tailed leaves the same probability on each side. Highest-density is the shortest.",
    [EQUAL, DENSEST],
)
zoomed = ui.Switch("zoom", "Zoom in", False, "Fit the axis to the posterior alone.")


def region(law: Marginal) -> tuple[list[Piece], str]:
    if kind.value == EQUAL:
        return [law.interval(level.value)], interval_text(law, level.value)
    pieces = law.hdi(level.value)
    return pieces, region_text(law, pieces)


ui.question(f"What should we believe about {symbol} after the data?")


@ui.live
def main_chart(now: Scenario) -> None:
    belief, posterior = now.prior.belief, now.posterior
    pieces: list[Piece] = []
    sentence = f"After {data_text(model, now.data.summary)}, "
    if posterior.proper:
        law = posterior.marginal(j)
        pieces, text = region(law)
        at_least = "at least " if len(law.atoms()[0]) else ""
        sentence += (
            f"the posterior mean of {symbol} is {moment(law, 'mean')}, and {symbol} lies in {text} "
            f"with {at_least}{exact(100 * level.value)}% probability."
        )
        sentence += f" {NUMERICAL}" if law.approximate else ""
    else:
        sentence += "the posterior is still improper, so it has a shape but no probabilities."
    if 0 < len(weights := updating.weight_changes(belief, posterior)) <= 4:
        moves = "; ".join(f"from {before} to {after}" for _, before, after in weights)
        sentence += f" In order, the weights of the prior's parts go {moves}."
    figure = ui.new_figure("Prior, likelihood and posterior", 400)
    charts.draw_update(figure, now, pieces, zoomed.value)
    if now.data.truth is not None:
        figure.vertical(now.data.truth[j], "true value", TRUTH)
    ui.show(figure, sentence)


ui.row(level, kind, zoomed)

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
    def column(belief: Belief) -> list[str]:
        if not belief.proper:
            return [repr(belief), *["none: improper"] * 5]
        law = belief.marginal(j)
        median = quantile_text(law, law.median(), resolution(law))
        return [
            repr(belief),
            moment(law, "mean"),
            median,
            peaks(law),
            moment(law, "std"),
            region(law)[1],
        ]

    names = [
        "Law",
        "Mean",
        "Median",
        "Mode",
        "Standard deviation",
        f"{exact(100 * level.value)}% interval",
    ]
    ui.table(
        [symbol, "Prior", "Posterior"],
        zip(names, column(prior), column(scenario.posterior), strict=True),
    )
    if weights := updating.weight_changes(prior, scenario.posterior):
        ui.table(["Part of the prior", "Weight before", "Weight after"], weights)


if model.plane(j):

    @ui.folded("plane", "The parameters together")
    def joint_picture() -> None:
        figure = ui.new_figure("The parameters together", 440)
        ui.show(figure, charts.draw_plane(figure, prior, scenario.data, j, level.value))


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
        )
        for end, start in (
            ("from", scenario.landmark),
            ("to", 1.0 if field.domain.high == 1 else np.inf),
        )
    )
    ui.row(low, high)
    if low.value > high.value:
        raise NoAnswerError("The range is empty: its start is above its end.")
    law = scenario.posterior.marginal(j)
    figure = ui.new_figure("The probability of a range", 260)
    charts.draw_update(figure, scenario, [(low.value, high.value)], zoomed.value)
    before = (
        f"{chance(prior.marginal(j), low.value, high.value)} before the data, and "
        if prior.proper
        else ""
    )
    ui.show(
        figure,
        f"The probability that {range_text(symbol, low.value, high.value)} is "
        f"{before}{chance(law, low.value, high.value)} after the data.",
    )


@ui.folded("average", "The posterior mean as a weighted average")
def weighted_average() -> None:
    average = updating.weighted_average(prior, s, j)
    if average is None:
        raise NoAnswerError(
            "The posterior mean is a fixed blend of prior and data only when there are data, and a "
            "proper conjugate prior that has a mean."
        )
    figure, w = ui.new_figure("The posterior mean as a weighted average", 190), average.prior_weight
    charts.draw_weighted_average(figure, average, symbol)
    scale = abs(average.prior_mean - average.data_estimate)
    sentence = (
        f"{number(w)} × {number(average.prior_mean, scale)} (the prior mean) + {number(1 - w, w)} "
        f"× {number(average.data_estimate, scale)} (the data's estimate) = "
        f"{number(average.posterior_mean, scale)}."
    )
    if average.data_estimate != model.best_fit(s)[j]:
        sentence += (
            " That estimate also counts the gap between the sample mean and the prior mean as "
            "spread."
        )
    ui.show(figure, sentence)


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
        f"{from_log(prior.log_evidence_of(s))}, {evidence_of(scenario.data)}."
    )


ui.try_this(
    "Make the prior stronger. How strong must it be before the data hardly move it?",
    "Multiply the data by ten, in the same proportions. What happens to the interval's width?",
    "Under *Other kinds of prior*, draw a prior that is zero near the data. Can any data "
    "overcome it?",
)
