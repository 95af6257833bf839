"""Reasons why a question has no answer. A page shows their messages in place of a chart."""


class NoAnswerError(ValueError):
    """The question has no answer in this scenario. The message tells a student why."""


class ImpossibleDataError(NoAnswerError):
    """The prior gives no probability to any value that could have produced the data."""

    def __init__(self) -> None:
        super().__init__(
            "The data are impossible under this prior, so there is no posterior."
            " Give some probability to values that could have produced them."
        )


class ImproperError(ValueError):
    """The belief has infinite total mass, so it has no probabilities."""
