"""Each lesson's mathematics: functions from beliefs to numbers."""

from typing import Any

from bayesviz.stats.core.contract import SamplingModel, Topic


class NoAnswerError(ValueError):
    """The question has no answer in this scenario. The message tells a student why."""


def require_meaning(model: SamplingModel[Any], topic: Topic) -> None:
    if reason := model.meaningless.get(topic):
        raise NoAnswerError(reason)
