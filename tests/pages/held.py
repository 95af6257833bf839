"""Comparing the frames of a slider in the hand with the page once it has been let go."""

import numpy as np

from bayesviz.charts.picture import LAST, Picture
from bayesviz.lesson import Row, Slider
from bayesviz.lesson.blocks import flattened
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.controls import ScenarioSlider
from bayesviz.lesson.data_sliders import constant_sliders, data_sliders
from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.lesson.scene import items, one_frame
from bayesviz.lesson.sweep import Sweep
from tests.pages.driving import run_page, words_of


def sliders_of(run):
    """Every slider, by the key that it has on screen, with the sections that follow it."""
    scenario, found = run.scenario, {}
    if LESSONS[run.page].uses_scenario:
        prior = PriorPart.selected(scenario, run.page)
        for slider in (*prior.sliders(), *data_sliders(scenario), *constant_sliders(scenario)):
            found[slider.key] = slider, run.sections
    for section in run.sections:
        rows = (block for block in flattened(section.blocks) if isinstance(block, Row))
        for slider in (one for row in rows for one in row.members if isinstance(one, Slider)):
            found[f"{run.page}:{slider.key}"] = slider, [section] if section.fold else run.sections
    return found


def released(run, slider, sections, sweep, stop):
    """The page as the dashboard draws it after the slider has been let go at this stop."""
    chosen, held = {}, {}
    for section in run.sections:
        chosen |= section.controls.shown_defaults | section.controls.chosen
        held |= section.axes.given
    if not isinstance(slider, ScenarioSlider):
        chosen[slider.key] = sweep.values[stop]
    followed = (section for section in sections if section.fold)
    folds = [one.fold for one in followed if any(view.live for view in one.drawn)]
    return run_page(run.page, sweep.scenario(stop), chosen, folds, held=held, dragged=slider.key)


def assert_held_equals_released(run, keys=None, count=3):
    """At a few stops of each slider, all that follows it. Gives the sliders that were batched."""
    batched = set()
    for key, (slider, sections) in sliders_of(run).items():
        if keys is not None and key not in keys:
            continue
        places = np.linspace(0, len(slider.stops) - 1, count + 2)[1:-1].round().astype(int)
        sweep = Sweep.of(run.scenario, slider, [slider.stops[place] for place in places])
        after = {
            stop: released(run, slider, sections, sweep, stop)
            for stop in range(count)
            if sweep.scenario(stop)
        }
        for section in sections:
            for drawn in (one for one in section.drawn.values() if one.view.live):
                together, scene = sweep.together(drawn)
                if together:
                    batched.add(key)
                for stop, page in after.items():
                    if stop in together:
                        frame = one_frame(scene, together.index(stop))
                    else:
                        frame = one_frame(sweep.single(drawn, stop, LAST), 0)
                    _assert_on_page(frame, drawn, page, f"{key} at {sweep.values[stop]}")
    return batched


def _assert_on_page(frame, drawn, page, where):
    later = (one for section in page.sections for one in section.drawn.values())
    same = next((one for one in later if one.view.draw is drawn.view.draw), None)
    held = [item for item in items(frame) if words_of(item) or isinstance(item, Picture)]
    if same is None or not same.scene:
        # The lesson now has no answer, and says so without running this view.
        assert all(words_of(item) in page.text for item in held), where
        return
    final = one_frame(same.shown, LAST)
    final = [item for item in items(final) if words_of(item) or isinstance(item, Picture)]
    for ours, theirs in zip(held, final, strict=True):
        assert words_of(ours) == words_of(theirs), f"{where}: {words_of(ours)} {words_of(theirs)}"
        if isinstance(ours, Picture):
            _assert_same_picture(ours, theirs, drawn.view, f"{where}: {ours.title}")


def _assert_same_picture(held, final, view, where):
    # A player's height must hold all of its steps, and only the last is drawn during a drag.
    for name in final.axes.keys() - ({"y", "upper"} if view.draw_step else set()):
        ours, theirs = (picture.params[f"{name}_domain"] for picture in (held, final))
        np.testing.assert_allclose(ours, theirs, atol=1e-6 * np.ptp(theirs), err_msg=where)
    # The trail of earlier posteriors belongs to the player.
    for table in final.tables.keys() - {"trail guides"}:
        assert bool(held.records(table)) == bool(final.records(table)), f"{where}: {table}"
        # A batch may repeat a point, or leave out a bar that is too low to see.
        for field in ("density", "probability"):
            tops = [
                max((row[field] for row in picture.records(table) if field in row), default=0)
                for picture in (held, final)
            ]
            np.testing.assert_allclose(*tops, rtol=2e-2, atol=1e-3, err_msg=f"{where}: {table}")
