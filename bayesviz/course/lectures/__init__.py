"""Lectures: ordered views with words and questions. See docs/reference/lectures.md."""

from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.course.lectures.questions import (
    ChoiceQuestion,
    NumberQuestion,
    Question,
    SketchQuestion,
)

__all__ = ["ChoiceQuestion", "Lecture", "NumberQuestion", "Question", "SketchQuestion", "Step"]
