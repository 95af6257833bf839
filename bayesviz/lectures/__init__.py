"""Lectures: ordered views with words and questions. docs/lectures.md describes their files."""

from bayesviz.lectures.lecture import Lecture, Step
from bayesviz.lectures.questions import Choice, Number, Question, Sketch

__all__ = ["Choice", "Lecture", "Number", "Question", "Sketch", "Step"]
