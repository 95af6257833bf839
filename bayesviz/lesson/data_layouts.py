"""How Update and Sequential set a belief beside its data, by the picture that the data have."""

from functools import partial

import numpy as np

from bayesviz.analysis.replay import Playback
from bayesviz.charts import data_strip, fan, fitted_curves
from bayesviz.charts.picture import LAST, Picture
from bayesviz.charts.sequential import STEP_TITLE
from bayesviz.lesson.axes import Axes
from bayesviz.lesson.blocks import AddObservations, Aside, Block, Row
from bayesviz.lesson.scene import Beside, Scene
from bayesviz.scenario import Scenario


class StripLayout:
    """The belief's curves lead, and the data are a strip beside its numbers."""

    curves_height, band_height, step_title = 320, 180, STEP_TITLE
    update_hint = (
        "The prior is our belief before the data. The likelihood shows which values the data "
        "favour. Their product, rescaled to an area of 1, is the posterior: our belief after the "
        "data."
    )
    step_hint = (
        "Each {step} updates the dashed prior to the blue posterior. That posterior is then the "
        "prior for the next {step}. Do the first few or the last few have more effect?"
    )

    def above_curves(self, scenario: Scenario, axes: Axes) -> Scene:
        """What Update shows before the belief's curves."""
        return []

    def strip(self, scenario: Scenario, axes: Axes) -> Picture | None:
        """The data, as Update shows them beside its numbers."""
        if scenario.data.empty:
            return None
        picture = axes.picture("The data", data_strip.HEIGHT)
        data_strip.draw_data(picture, scenario)
        return picture

    def arranged(
        self, curves: Picture, strip: Picture | None, numbers: Scene, told: Scene, presenting: bool
    ) -> Scene:
        """Update's items, in order."""
        columns = [numbers, [strip]] if strip else [numbers]
        return [curves, Beside(columns, (1.1, 1)), *told]

    def controls(self, of_curves: Row) -> list[Block]:
        """Update's controls, given those that change its curves."""
        return [of_curves]

    def data_so_far(self, scenario: Scenario, playback: Playback, axes: Axes) -> Scene:
        """The data, as Sequential shows them at each step."""
        data = scenario.data
        if data.empty:
            return []
        picture = axes.picture("The data so far", data_strip.HEIGHT)
        if playback.playing or np.ndim(data.summary.weight):
            data_strip.draw_data(picture, scenario, playback.seen)
            return [picture]
        # During a drag, the data stay as the player's last step shows them.
        data_strip.draw_data(picture, scenario, data.steps[[0, -1]])
        return [picture.at(LAST)]


class LineLayout(StripLayout):
    """Lines from the belief are drawn over the data, and a presenter shows those alone."""

    curves_height, band_height, step_title = 240, 260, fan.TITLE
    update_hint = (
        "Grey lines are random draws from the prior, and blue lines from the posterior. The second "
        "chart shows each line's intercept and slope as a dot. Click on the first chart to add a "
        "point."
    )
    step_hint = (
        "The blue lines are random draws from the posterior, which is updated with each {step}. "
        "Points whose x is far from the average say most about the slope."
    )

    def above_curves(self, scenario: Scenario, axes: Axes) -> Scene:
        data = scenario.data
        fans = fan.fans_of(scenario.prior.belief, fan.drawn(scenario.posterior))
        fans = fans[:1] if data.empty else fans
        lines = axes.picture(fan.TITLE, 320)
        fan.draw_fan(lines, scenario, fans)
        # Adding to a summary would mean making its rows up.
        if data.empty or scenario.data_spec["source"] != "summary":
            lines.on_click = partial(fan.clicked_point, lines)
        if not any(len(draws) for _, _, draws in fans):
            return [Beside([[lines]])]
        plane = axes.picture(fan.PLANE_TITLE, 320)
        fan.draw_coefficients(plane, scenario, fans)
        return [Beside([[lines], [plane]], (3, 2))]

    def strip(self, scenario: Scenario, axes: Axes) -> Picture | None:
        return None

    def arranged(
        self, curves: Picture, strip: Picture | None, numbers: Scene, told: Scene, presenting: bool
    ) -> Scene:
        return numbers if presenting else [*numbers, curves, *told]

    def controls(self, of_curves: Row) -> list[Block]:
        return [Row(AddObservations()), Aside(of_curves)]

    def data_so_far(self, scenario: Scenario, playback: Playback, axes: Axes) -> Scene:
        return []


class CurveLayout(StripLayout):
    """A written model's curves are drawn over the data, beside the belief about one parameter."""

    curves_height = 290
    update_hint = (
        "Grey curves are random draws from the prior, and blue curves from the posterior. The "
        "second chart shows the marginal distribution of one parameter."
    )

    def strip(self, scenario: Scenario, axes: Axes) -> Picture | None:
        fans = fan.fans_of(scenario.prior.belief, fan.drawn(scenario.posterior))
        picture = axes.picture(fitted_curves.TITLE, self.curves_height)
        fitted_curves.draw_fitted_curves(
            picture, scenario, fans[:1] if scenario.data.empty else fans
        )
        return picture

    def arranged(
        self, curves: Picture, strip: Picture | None, numbers: Scene, told: Scene, presenting: bool
    ) -> Scene:
        assert strip is not None
        return [Beside([[strip], [curves]]), *numbers, *told]


_LAYOUTS = {"line": LineLayout(), "curve": CurveLayout()}


def layout_for(scenario: Scenario) -> StripLayout:
    """The layout that suits the scenario's kind of data."""
    return _LAYOUTS.get(scenario.model.kind.picture, StripLayout())
