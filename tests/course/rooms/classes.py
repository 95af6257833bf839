"""Made-up classes."""

import numpy as np

from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.topic import (
    KNOTS,
    MEANS,
    STRENGTHS,
    DraggedPrior,
    DrawnPrior,
    Observation,
    Topic,
)
from bayesviz.scenario import Scenario

COIN = Topic.of(Scenario.from_example("chapter"))
HEAD, TAIL = Observation(1), Observation(0)
# Certain that the parameter lies in the lowest quarter of the range.
LOW_ONLY = DrawnPrior(tuple([100] * 8 + [0] * (KNOTS - 8)))


def token(number):
    return f"a student's token {number}"


def varied_priors(count, seed=0):
    rng = np.random.default_rng(seed)
    return [
        DraggedPrior(int(rng.integers(MEANS)), int(rng.integers(STRENGTHS)))
        if i % 2
        else DrawnPrior(tuple((rng.integers(1, 101, KNOTS) * (rng.random(KNOTS) < 0.7)).tolist()))
        for i in range(count)
    ]


def seated(room, priors):
    for number, prior in enumerate(priors):
        room = room.joined(token(number)).with_prior(token(number), prior)
    return room


def a_class(priors, observations=(), topic=COIN):
    room = seated(Room.new("key", topic), priors)
    return room.observed(observations) if observations else room
