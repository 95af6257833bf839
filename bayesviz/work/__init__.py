"""A visitor's work: one document, its history of changes, and its form in their browser."""

from bayesviz.work.document import Document, example_scenario
from bayesviz.work.history import History

__all__ = ["Document", "History", "example_scenario"]
