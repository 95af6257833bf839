"""Today's posterior is tomorrow's prior."""

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.charts import sequential as charts
from bayesviz.lessons.sequence import Series, progress_texts
from bayesviz.marginals import Marginal
from bayesviz.scenario import Scenario
from bayesviz.ui.calling import called_observations
from bayesviz.wording import (
    NUMERICAL,
    bracketed,
    interval_text,
    moment,
    number,
    quantile_text,
)

scenario = ui.begin()
j, symbol, data, prior = scenario.j, scenario.parameter.symbol, scenario.data, scenario.prior.belief
OTHER_ORDERS = 4

shuffles = ui.Switch(
    "shuffles", "Other orders", False, "Replay the same data in four shuffled orders."
)

ui.question("How does belief change, one observation at a time?")
left, right = st.columns([11, 9])
drawn: list[Series] = []

with left:

    @ui.live
    def main_chart(now: Scenario) -> None:
        series = Series.of(now.prior.belief, now.data.running, j)
        final = now.posterior.marginal(j)
        axis = charts.parameter_range(series, final, now.data, j, now.typical)
        drawn[:] = [series]
        figure = ui.new_figure("Each posterior is the next prior", 380)
        charts.draw_steps(figure, series, axis, now.data, j)
        ending = f"mean {moment(final, 'mean')} and 95% interval {interval_text(final)}"
        ui.show(
            figure,
            f"The posterior of {symbol} at each step, ending with {ending}.",
            spoken_only=True,
        )


def captions(series: Series, final: Marginal) -> list[str]:
    starts = progress_texts(data)
    lines = [f"{start}: the belief is still improper." for start in starts[: series.first]]
    intervals = series.quantiles[[0, -1]].T.tolist()
    for start, (low, high) in zip(starts[series.first :], intervals, strict=True):
        ends = bracketed(*(quantile_text(final, x, (high - low) / 4) for x in (low, high)))
        lines.append(f"{start}: the 95% interval for {symbol} is {ends}.")
    return lines


if drawn:
    series, final = drawn[0], scenario.posterior.marginal(j)
    axis = charts.parameter_range(series, final, data, j, scenario.typical, zoom=20)
    with right:
        orders = range(1, 1 + OTHER_ORDERS * shuffles.value)
        others = [Series.of(prior, data.running_shuffled(seed), j) for seed in orders]
        figure = ui.new_figure("The interval over time", 380)
        charts.draw_band(figure, series, others, axis, data, j)
        lines = captions(series, final)
        ui.show(figure, f"The median and interval at each step. {lines[-1]}", spoken_only=True)
    ui.player(charts.PLAYER, lines)
    if others:
        ui.say(
            f"All five orders end at a median of {number(final.median(), digits=5)}, as one "
            "batch update does. The likelihood is a product, so order doesn't matter."
        )
    thinned = len(data.steps) <= data.running.count[-1]
    ui.note(
        data.order_note,
        thinned and "A long series is shown at a spread of steps, each one exact.",
        np.any(abs(axis.place(series.quantiles) - 0.5) > 0.52)
        and "The widest intervals run off the chart, so that the last can be seen.",
        series.law.approximate and NUMERICAL,
    )

ui.row(shuffles)
called_observations(scenario)

ui.try_this(
    "Step through slowly. Does every observation narrow the interval, or can a surprise widen it?",
    "Choose *Simulated* data and play it. How often is the true value outside the band?",
    "Play the coal-mine example with *Other orders* on. Why does the real order stand out?",
)
