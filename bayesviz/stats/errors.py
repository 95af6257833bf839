"""Reasons why a question has no answer. A page shows their messages in place of a chart."""


class NoAnswerError(ValueError):
    """The question has no answer in this scenario. The message tells a student why."""


class ImproperError(ValueError):
    """The belief has infinite total mass, so it has no probabilities."""
