"""A room's results, worked out once for the projector and all the phones."""

import csv
import io
from functools import cached_property
from hashlib import sha256
from threading import Lock

import msgspec
import numpy as np

from bayesviz.caching import kept
from bayesviz.charts.axis import Axis
from bayesviz.charts.spreadsheet import inert
from bayesviz.course.rooms.crowd import Crowd, Standing
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.topic import SUPPLIED, DraggedPrior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import remembered

# A replay's size grows with its steps times its students.
MOST_CURVES, FEWEST_STEPS, MOST_STEPS = 5000, 12, 41
# Phones that ask at the same moment wait for the first of them.
_working = Lock()


def _question(name: bytes, crowd: Crowd, seen: Summary) -> tuple[bytes, ...]:
    return name, *(np.asarray(part).tobytes() for part in seen.parts)


@kept(50, key=_question)
def _standing(name: bytes, crowd: Crowd, seen: Summary) -> Standing:
    """`name` stands for the topic and the priors, as each change builds a new `crowd`."""
    return crowd.after(seen)


class Results:
    """For a room in which somebody has given a prior."""

    def __init__(self, room: Room) -> None:
        assert room.topic is not None
        self.setting = room.setting
        # The students' numbers, in the order of every array.
        self.numbers = list(room.entrants)
        self.places = {number: place for place, number in enumerate(self.numbers)}
        self.rows = self.setting.rows(room.observations)
        self._running = self.rows.running()
        priors = tuple(room.entrants.values())
        self._crowd = Crowd(self.setting, priors)
        self._name = sha256(msgspec.msgpack.encode((room.topic, priors))).digest()
        self.first, self.last = self.after(0), self.after(len(self.rows))

    def after(self, count: int) -> Standing:
        return _standing(self._name, self._crowd, self._running[count])

    @cached_property
    def steps(self) -> list[int]:
        """How many rows each frame has seen. The stride doubles, so that most frames are kept."""
        most = min(max(MOST_CURVES // len(self.numbers), FEWEST_STEPS), MOST_STEPS)
        count, stride = len(self.rows), 1
        while True:
            steps = sorted({*range(min(count, 4)), *range(0, count, stride), count})
            if len(steps) <= most:
                return steps
            stride *= 2

    @cached_property
    def axis(self) -> Axis:
        """The room's range, and more if the data lead beyond it."""
        own, (mean, sd) = self.setting.axis, self.last.average_moments
        if own.low <= mean - sd and mean + sd <= own.high:
            return own
        ends = own.low, own.high, mean - 3 * sd, mean + 3 * sd
        return Axis.covering(own.title, *ends, within=own.within)


def results_of(room: Room) -> Results:
    with _working:
        return _results(room)


_results = remembered(Results)


def _as_csv(rows: list[dict[str, object]], columns: list[str]) -> bytes:
    out = io.StringIO()
    writer = csv.DictWriter(out, columns)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def students_csv(room: Room) -> bytes:
    """A row for each prior, best first."""
    results = results_of(room)
    setting, first, last = results.setting, results.first, results.last
    rows: list[dict[str, object]] = []
    for place in last.order:
        number = results.numbers[place]
        prior = room.entrants[number]
        dragged = isinstance(prior, DraggedPrior)
        rows.append(
            {
                "rank": last.rank[place],
                "name": room.name(number),
                "prior": inert(repr(setting.belief(prior))),
                "heights": ""
                if isinstance(prior, DraggedPrior)
                else " ".join(map(str, prior.heights)),
                "given_by": "dragging" if dragged else "drawing",
                "prior_mean": first.mean[place],
                "prior_sd": first.sd[place],
                "posterior_mean": last.mean[place],
                "posterior_sd": last.sd[place],
                "log_evidence": last.log_evidence[place],
                "weight": last.weight[place],
                "ruled_out": bool(last.ruled_out[place]),
                "observation": " ".join(str(seen.value) for seen in room.sent_by(number)),
            }
        )
    return _as_csv(rows, list(rows[0]))


def data_csv(room: Room) -> bytes:
    size = room.setting.model.kind.size_keyword or "size"
    rows: list[dict[str, object]] = [
        {
            "value": f"{seen.value:.15g}",
            size: f"{seen.size:.15g}",
            "from": room.name(seen.by)
            if seen.by >= 0
            else ("the scenario" if seen.by == SUPPLIED else "the lecturer"),
        }
        for seen in room.observations
    ]
    return _as_csv(rows, ["value", size, "from"])
