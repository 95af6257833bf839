"""A scenario as a short Python or R script, put together from the pieces in `templates`."""

from bayesviz.scripts.writing import python_script, r_script

__all__ = ["python_script", "r_script"]
