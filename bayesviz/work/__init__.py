"""All that a visitor has made, the moves between its parts, and its form in their browser."""

from bayesviz.work.brought import Brought
from bayesviz.work.study import Study
from bayesviz.work.work import Work, example_scenario

__all__ = ["Brought", "Study", "Work", "example_scenario"]
