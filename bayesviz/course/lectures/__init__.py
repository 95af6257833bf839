"""Lectures: ordered views with words and questions. docs/lectures.md describes their files."""

from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.course.lectures.questions import Choice, Number, Question, Sketch

__all__ = ["Choice", "Lecture", "Number", "Question", "Sketch", "Step"]
