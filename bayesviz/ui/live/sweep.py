"""A live part's frames for the stops of a slider. Trying a value changes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesviz.lesson.scene import Scene, frame_count, one_frame
from bayesviz.scenario import Scenario
from bayesviz.scenario.stops import batched, can_batch
from bayesviz.ui.live import presenter
from bayesviz.ui.live.drag import Edit, Setting
from bayesviz.ui.live.parts import answer
from bayesviz.ui.live.stage import Part, Trial, trying


@dataclass(frozen=True)
class Sweep:
    base: Scenario
    control: Edit | Setting
    values: Sequence[Any]

    @cached_property
    def _scenarios(self) -> dict[int, Scenario | None]:
        return {}

    def scenario(self, stop: int) -> Scenario | None:
        """The scenario at a stop, or None if its value would be refused."""
        if stop not in self._scenarios:
            self._scenarios[stop] = None
            with suppress(ValueError):
                if isinstance(self.control, Edit):
                    self._scenarios[stop] = self.control.change(self.base, self.values[stop])
                else:
                    self.control.domain.check_one(self.values[stop], "It")
                    self._scenarios[stop] = self.base
        return self._scenarios[stop]

    def _trial(self, value: Any, playhead: int) -> Trial:
        return Trial(
            {self.control.key: value} if isinstance(self.control, Setting) else {}, playhead
        )

    def single(self, part: Part, stop: int, playhead: int) -> Scene | None:
        scenario, value = self.scenario(stop), self.values[stop]
        if scenario is None or part.draw is None:
            return None
        number = float(value) if isinstance(self.control, Setting) else value
        with trying(self._trial(number, playhead)):
            scene = answer(part.draw, scenario)
        steps = frame_count(scene)
        return presenter.as_revealed(one_frame(scene, min(playhead, steps - 1)))

    def _valid(self) -> Iterator[tuple[int, Scenario]]:
        for stop in range(len(self.values)):
            if scenario := self.scenario(stop):
                yield stop, scenario

    def together(self, part: Part, playhead: int) -> tuple[list[int], Scene | None]:
        """The stops that can be worked out at once, and their scene."""
        unlisted = (
            isinstance(self.control, Setting) and self.control.key not in part.batched_controls
        )
        if not part.batched or part.draw is None or unlisted:
            return [], None
        # A batch that the mathematics can't take is no fault: its stops then come singly.
        with suppress(ValueError, TypeError):
            # One stop tells whether the rest are worth making.
            ends = {i: s for i in (0, len(self.values) // 2) if (s := self.scenario(i))}
            if ends and not can_batch(self.base, list(ends.values())):
                return [], None
            stops, batch = batched(self.base, dict(self._valid()))
            if batch is not None:
                values = np.array([self.values[stop] for stop in stops], dtype=float)
                with trying(self._trial(values, playhead)):
                    return stops, presenter.as_revealed(part.draw(batch))
        return [], None
