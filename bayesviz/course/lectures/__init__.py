"""Lectures: ordered views with words and questions. See docs/reference/lectures.md."""

from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.course.lectures.questions import Choice, Number, Question, Sketch

__all__ = ["Choice", "Lecture", "Number", "Question", "Sketch", "Step"]
