"""A view's frames for the stops of a slider. Trying a value changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesviz.analysis import MixedBatchError
from bayesviz.charts.picture import LAST
from bayesviz.lesson.blocks import Draw
from bayesviz.lesson.controls import Change, Controls, ScenarioSlider, Slider
from bayesviz.lesson.scene import Scene, frame_count, one_frame
from bayesviz.lesson.section import NO_ANSWER, DrawnView, answer
from bayesviz.scenario import Scenario
from bayesviz.scenario.stops import batched, can_batch


@dataclass(frozen=True)
class Sweep:
    """The values of one control, which changes the scenario or else is one of the lesson's own."""

    base: Scenario
    key: str
    values: Sequence[Any]
    change: Change | None = None
    own: Slider | None = None

    @classmethod
    def of(cls, base: Scenario, slider: Slider, values: Sequence[float]) -> "Sweep":
        """For a slider of either kind."""
        if isinstance(slider, ScenarioSlider):
            return cls(base, slider.key, values, change=slider.checked(slider.change))
        return cls(base, slider.key, values, own=slider)

    @cached_property
    def _scenarios(self) -> dict[int, Scenario | None]:
        return {}

    def scenario(self, stop: int) -> Scenario | None:
        """The scenario at a stop, or None if its value would be refused."""
        if stop not in self._scenarios:
            self._scenarios[stop] = self._scenario_with(self.values[stop])
        return self._scenarios[stop]

    def _scenario_with(self, value: Any) -> Scenario | None:
        if self.change is None:
            return self.base if self.own and self.own.accepts(value) else None
        try:
            return self.change(self.base, value)
        except ValueError:
            return None

    def _controls(self, drawn: DrawnView, value: Any, playhead: int) -> Controls:
        own = {self.own.key: value} if self.own else {}
        return replace(drawn.controls.copy(**own), playhead=playhead)

    def single(self, drawn: DrawnView, stop: int, playhead: int) -> Scene | None:
        """The frame at one stop, with any player at its playhead."""
        scenario = self.scenario(stop)
        if scenario is None:
            return None
        controls = self._controls(drawn, float(self.values[stop]) if self.own else None, playhead)
        scene = answer(_drawing(drawn), scenario, controls, drawn.axes.for_drag(self.key))
        if (steps := frame_count(scene)) > 1:
            scene = one_frame(scene, min(playhead, steps - 1))
        return drawn.reveal.applied_to(scene)

    def can_batch(self, drawn: DrawnView) -> bool:
        """Whether this view can take stops like these all at once."""
        if self.own:
            return any(slider.key == self.own.key for slider in drawn.view.batched_sliders)
        if not drawn.view.batched:
            return False
        some = filter(None, map(self.scenario, (0, len(self.values) // 2)))
        return can_batch(self.base, [*some] or [self.base])

    def together(self, drawn: DrawnView, playhead: int = LAST) -> tuple[list[int], Scene | None]:
        """The stops that can be worked out at once, and their scene."""
        if not self.values or not self.can_batch(drawn):
            return [], None
        scenarios = {stop: self.scenario(stop) for stop in range(len(self.values))}
        stops, batch = batched(self.base, {stop: one for stop, one in scenarios.items() if one})
        if batch is None:
            return [], None
        values = np.array([self.values[stop] for stop in stops], dtype=float)
        controls, axes = self._controls(drawn, values, playhead), drawn.axes.for_drag(self.key)
        try:
            return stops, drawn.reveal.applied_to(_drawing(drawn)(batch, controls, axes))
        except (*NO_ANSWER, MixedBatchError):
            # Some stop has no answer. Taken singly, each gives its own answer or reason.
            return [], None


def _drawing(drawn: DrawnView) -> Draw:
    return drawn.view.draw_step or drawn.view.draw
