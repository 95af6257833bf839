"""Each lesson's mathematics: functions from beliefs to numbers."""

from typing import Any

from bayesviz.stats.core.contract import SamplingModel, Topic
from bayesviz.stats.errors import NoAnswerError

__all__ = ["NoAnswerError", "require_meaning"]


def require_meaning(model: SamplingModel[Any], topic: Topic) -> None:
    if reason := model.meaningless.get(topic):
        raise NoAnswerError(reason)
