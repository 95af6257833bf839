"""Today's posterior is tomorrow's prior."""

import numpy as np
import streamlit as st

from bayesviz import ui
from bayesviz.analysis.replay import Playback
from bayesviz.charts import sequential as charts
from bayesviz.charts.frames import each, quantile_words, scenarios, spread
from bayesviz.charts.replay import INTERVAL, belief_words, by_frame, news_words
from bayesviz.charts.style import POSTERIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.core.summary import Summary
from bayesviz.text.numbers import exact, method, sentences
from bayesviz.ui.widgets.add_observation import called_observations

scenario = ui.begin()
j, words, view = scenario.j, scenario.words, ui.view_of(scenario)
OTHER_ORDERS = 4
given = scenario.data.given
step = words.trial.one if given is None or np.all(given.weight == 1) else "row of data"

shuffles = ui.Switch(
    "shuffles", "Other orders", False, "Replay the same data in four shuffled orders."
)

ui.question(f"How does belief change, one {step} at a time?")
ui.look_for("Press Play.", view.step_hint.format(step=step))


def caption(seen: Summary, total: float, saw: str, widening: int, has_law: bool) -> str:
    if not seen.weight:
        return "Before any data" + ("." if has_law else ", the prior is improper.")
    change = ("", ", and the interval widened", ", and the interval narrowed")[widening]
    effect = change if has_law else ", and the belief is still improper"
    progress = f"After {exact(float(seen.weight))} of {words.size(total)}."
    return sentences(progress, saw and f"{saw}{effect}.")


def median_label(seen: Summary) -> str:
    unit = words.unit_of(j)
    belief = "Posterior" if seen.weight else "Prior"
    return f"{belief} median of {scenario.parameter.symbol}" + (f", in {unit}" if unit else "")


def large_numbers(playback: Playback) -> list[ui.Number]:
    replay, at, seen = playback.replay, playback.now, by_frame(playback.so_far)
    median, interval = (
        each(lambda text, has_law: text if has_law else "none yet", texts, replay.proper[at])
        for texts in belief_words(playback)
    )
    return [
        ui.Number(each(median_label, seen), median, POSTERIOR.color),
        ui.Number(INTERVAL, interval, POSTERIOR.color),
    ]


def same_ending(others: int, median: str) -> str:
    if not others:
        return "Other orders would take too long with this prior."
    return sentences(
        f"All {others + 1} orders end at a median of {median}, as one batch "
        "update does. The likelihood is a product, so order doesn't matter.",
        others < OTHER_ORDERS and "More orders would take too long with this prior.",
    )


def small_print(thinned: bool, runs_off: bool, how: str) -> str:
    return sentences(
        thinned and "The series is shown at a spread of its steps.",
        runs_off and "The widest intervals run off the chart, so that the last can be seen.",
        how,
    )


@ui.live(batched=True, to_end=True)
def main_chart(now: Scenario) -> ui.Scene:
    prior, orders = now.prior.belief, OTHER_ORDERS * shuffles.value
    if ui.playhead() is None:
        playback = Playback.whole(prior, now.data, j, orders)
    else:
        playback = Playback.ending(prior, [stop.data for stop in scenarios(now)], j, orders)
    step = ui.picture(view.step_title, 325)
    charts.draw_steps(step, now, playback)
    band = ui.picture("The interval over time", view.band_height)
    charts.draw_band(band, now, playback)
    strip = view.data_so_far(now, playback)

    replay, final = playback.replay, playback.final
    seen, saw = by_frame(playback.so_far), news_words(now, playback)
    total = each(lambda stop: stop.data.summary.weight, now)
    captions = each(caption, seen, total, saw, playback.widening, replay.proper[playback.now])
    ending = (
        each(
            same_ending,
            len(playback.others),
            quantile_words(final, replay.median[-1], spread(final) / 10),
        )
        if orders
        else ""
    )
    thinned, cut = replay.running.count[-1] >= len(replay.running), charts.runs_off(band, playback)
    return [
        ui.Beside([[step], [*large_numbers(playback), *strip, band]], shares=(11, 9)),
        ui.Player(captions),
        ui.Sentence(ending),
        ui.Note(each(small_print, thinned, cut, method(final))),
    ]


with st.container(horizontal=True, vertical_alignment="bottom"):
    called_observations(scenario)
    shuffles.show()
ui.note(scenario.data.order_note)

ui.try_this(
    "Step through slowly. Does every observation narrow the interval, or can a surprise widen it?",
    "Choose *Simulated* data and play it. How often is the true value outside the band?",
    "Play the coal-mine example with *Other orders* on. Why does the real order stand out?",
)
