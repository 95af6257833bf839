"""What the sidebar holds, and how it is written into links and files."""

from bayesviz.scenario.scenario import NamedPrior, Scenario

__all__ = ["NamedPrior", "Scenario"]
