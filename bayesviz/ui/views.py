"""How Update and Sequential set a belief beside its data, by the picture that the data have."""

from bayesviz.analysis.replay import Playback
from bayesviz.charts import data_strip, fan
from bayesviz.charts.picture import LAST, Picture
from bayesviz.charts.sequential import STEP_TITLE
from bayesviz.lesson.scene import Beside, Scene
from bayesviz.scenario import Scenario
from bayesviz.ui.live.parts import picture
from bayesviz.ui.page import presenting
from bayesviz.ui.widgets.add_observation import add_point, called_observations
from bayesviz.ui.widgets.controls import Control, row


class View:
    """The belief's curves lead, and the data are a strip beside its numbers."""

    curves_height, band_height, step_title = 320, 180, STEP_TITLE
    update_hint = (
        "The prior is the belief before the data. The likelihood shows what the data favour. The "
        "posterior combines them, nearer to the narrower one."
    )
    step_hint = (
        "Each {step} turns the dashed prior into the blue posterior: the next step's prior. "
        "See how far the first few move it, and the last."
    )

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    def above_curves(self, now: Scenario) -> Scene:
        return []

    def with_curves(self, now: Scenario, curves: Picture, numbers: Scene, told: Scene) -> Scene:
        columns = [numbers]
        if not now.data.empty:
            columns.append([strip := picture("The data", data_strip.HEIGHT)])
            data_strip.draw_data(strip, now)
        return [curves, Beside(columns, (1.1, 1)), *told]

    def controls(self, *of_curves: Control) -> None:
        row(*of_curves)

    def data_so_far(self, now: Scenario, playback: Playback) -> Scene:
        if now.data.empty:
            return []
        strip = picture("The data so far", data_strip.HEIGHT)
        if playback.playing or now.data is not self.scenario.data:
            data_strip.draw_data(strip, now, playback.seen)
            return [strip]
        # While a prior is dragged, the data stay as the player's last step shows them.
        data_strip.draw_data(strip, now, now.data.steps[[0, -1]])
        return [strip.at(LAST)]


class LineView(View):
    """Lines from the belief are drawn over the data, and a presenter shows those alone."""

    curves_height, band_height, step_title = 240, 260, fan.TITLE
    update_hint = (
        "These lines are plausible: grey before the data, and blue after. Each is also a dot in "
        "the next chart. Click to add a point."
    )
    step_hint = (
        "The blue lines are drawn from the posterior, and their fan closes as each {step} "
        "arrives. Far points pin down the slope most."
    )

    def above_curves(self, now: Scenario) -> Scene:
        fans = fan.fans_of(now.prior.belief, fan.drawn(now.posterior))
        fans = fans[:1] if now.data.empty else fans
        lines = picture(fan.TITLE, 320)
        fan.draw_fan(lines, now, fans)
        # Adding to a summary would mean making its rows up.
        if self.scenario.data.stored or self.scenario.data.empty:
            lines.on_click = lambda x, y: add_point(fan.clicked_point(lines, x, y))
        if not any(len(draws) for _, _, draws in fans):
            return [Beside([[lines]])]
        plane = picture(fan.PLANE_TITLE, 320)
        fan.draw_coefficients(plane, now, fans)
        return [Beside([[lines], [plane]], (3, 2))]

    def with_curves(self, now: Scenario, curves: Picture, numbers: Scene, told: Scene) -> Scene:
        return numbers if presenting() else [*numbers, curves, *told]

    def controls(self, *of_curves: Control) -> None:
        called_observations(self.scenario)
        if not presenting():
            row(*of_curves)

    def data_so_far(self, now: Scenario, playback: Playback) -> Scene:
        return []


_VIEWS = {"line": LineView}


def view_of(scenario: Scenario) -> View:
    return _VIEWS.get(scenario.model.kind.picture, View)(scenario)
