"""Each lesson's mathematics: functions from beliefs to numbers."""


class NoAnswerError(ValueError):
    """The question has no answer in this scenario. The message tells a student why."""
