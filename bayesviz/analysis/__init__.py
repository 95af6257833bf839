"""Each lesson's mathematics: functions from beliefs to numbers."""

from typing import Any

from bayesviz.stats.core.contract import SamplingModel, Topic
from bayesviz.stats.errors import NoAnswerError

__all__ = ["MixedBatchError", "NoAnswerError", "require_meaning"]


class MixedBatchError(Exception):
    """The stops of a batch have answers of different kinds, so they must be taken singly."""


def require_meaning(model: SamplingModel[Any], topic: Topic) -> None:
    if reason := model.meaningless.get(topic):
        raise NoAnswerError(reason)
