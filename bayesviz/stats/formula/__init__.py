"""The language in which a model is written. Text is parsed into a tree, and never executed."""

from bayesviz.stats.formula.formula import Formula
from bayesviz.stats.formula.parser import FormulaError
from bayesviz.stats.formula.statistic import WrittenStatistic

__all__ = ["Formula", "FormulaError", "WrittenStatistic"]
