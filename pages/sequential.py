"""Today's posterior is tomorrow's prior."""

import numpy as np

from bayesviz import lesson
from bayesviz.analysis.replay import Playback
from bayesviz.charts import sequential as charts
from bayesviz.charts.frames import Words, quantile_words, scenarios, spread
from bayesviz.charts.replay import INTERVAL, belief_words, news_words, summary_frames
from bayesviz.charts.style import POSTERIOR
from bayesviz.lesson import Axes, Blocks, Controls, Scene
from bayesviz.lesson.data_layouts import layout_for
from bayesviz.scenario import Scenario
from bayesviz.stats.core.summary import Summary
from bayesviz.text.numbers import exact, method, sentences

OTHER_ORDERS = 4
SHUFFLES = lesson.Switch(
    "shuffles", "Shuffled orders", False, "Replay the same data in shuffled orders."
)


def page(scenario: Scenario, controls: Controls) -> Blocks:
    given = scenario.data.given
    step = scenario.words.trial.one if given is None or np.all(given.weight == 1) else "row of data"
    yield lesson.Heading(f"How does the posterior change with each {step}?")
    yield lesson.Hint(f"Press Play. {layout_for(scenario).step_hint.format(step=step)}")
    yield lesson.View(every_step, batched=is_quick(scenario), to_end=True, draw_step=last_step)
    yield lesson.Row(lesson.AddObservations(), controls.add(SHUFFLES))
    yield lesson.Note(scenario.data.order_note)
    yield lesson.try_this(
        "Step through slowly. Does every observation narrow the credible interval, or can a "
        "surprising one widen it?",
        "Under Data, choose *Simulate*, and press Play. How often is the true value outside the "
        "credible interval?",
        "Play the coal-mine example with *Shuffled orders* on. Why does the real order stand out?",
    )


def is_quick(scenario: Scenario) -> bool:
    """Each step of a written model with several unknowns needs a grid of its own."""
    return scenario.model.conjugate or scenario.model.unknowns == 1


def other_orders(scenario: Scenario, controls: Controls) -> int:
    if not controls["shuffles"]:
        return 0
    return OTHER_ORDERS if is_quick(scenario) else 1


def every_step(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    orders = other_orders(scenario, controls)
    playback = Playback.whole(scenario.prior.belief, scenario.data, scenario.j, orders)
    return replay_scene(scenario, playback, axes)


def last_step(scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    orders = other_orders(scenario, controls)
    datasets = [stop.data for stop in scenarios(scenario)]
    playback = Playback.ending(scenario.prior.belief, datasets, scenario.j, orders)
    return replay_scene(scenario, playback, axes)


def replay_scene(scenario: Scenario, playback: Playback, axes: Axes) -> Scene:
    words, layout = scenario.words, layout_for(scenario)
    replay, final = playback.replay, playback.final
    curves = axes.picture(layout.step_title, 325)
    charts.draw_steps(curves, scenario, playback)
    band = axes.picture("The credible interval over time", layout.band_height)
    charts.draw_band(band, scenario, playback)
    strip = layout.data_so_far(scenario, playback, axes)
    unit, how = words.unit_of(scenario.j), method(final)
    in_unit = f", in {unit}" if unit else ""
    all_orders = f"All {len(playback.others) + 1} orders" if playback.others[1:] else "Both orders"

    def write(
        now: Scenario,
        seen: Summary,
        saw: str,
        proper: bool,
        widening: int,
        median: str,
        interval: str,
        last_median: str,
        runs_off: bool,
    ) -> Scene:
        belief = "Posterior" if seen.weight else "Prior"
        label = f"{belief} median of {scenario.parameter.symbol}{in_unit}"
        numbers = [
            lesson.Number(label, median if proper else "none yet", POSTERIOR.color),
            lesson.Number(INTERVAL, interval if proper else "none yet", POSTERIOR.color),
        ]
        ending = sentences(
            playback.others
            and f"{all_orders} end at the same posterior, with median {last_median}. One update "
            "with all the data gives it too, because the likelihood is a product."
        )
        small_print = sentences(
            playback.skips_steps(now.data) and "The player skips some steps of this long series.",
            runs_off
            and "In the chart over time, the widest intervals are cut off so that the final one "
            "can be seen.",
            how,
        )
        return [
            lesson.Beside([[curves], [*numbers, *strip, band]], shares=(11, 9)),
            lesson.Player(caption(now, seen, saw, proper, widening)),
            lesson.Sentence(ending),
            lesson.Note(small_print),
        ]

    median, interval = belief_words(playback)
    last_median: Words = ""
    if playback.others:
        last_median = quantile_words(final, replay.median[-1], spread(final) / 10)
    return lesson.by_frame(
        write,
        now=scenario,
        seen=summary_frames(playback.so_far),
        saw=news_words(scenario, playback),
        proper=replay.proper[playback.now],
        widening=playback.widening,
        median=median,
        interval=interval,
        last_median=last_median,
        runs_off=charts.runs_off(band, playback),
    )


def caption(scenario: Scenario, seen: Summary, saw: str, proper: bool, widening: int) -> str:
    if not seen.weight:
        return "Before any data." if proper else "Before any data, the prior is improper."
    changes = {0: "", 1: ", and the interval widened", -1: ", and the interval narrowed"}
    effect = changes[widening] if proper else ", and the posterior is still improper"
    total = scenario.words.size(float(scenario.data.summary.weight))
    return sentences(f"After {exact(float(seen.weight))} of {total}.", saw and f"{saw}{effect}.")


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
