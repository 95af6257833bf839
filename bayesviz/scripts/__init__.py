"""A scenario as a standalone Python or base-R script.

The mathematics is written once, in `source`, in the small part of Python that `to_r` translates.
"""

from bayesviz.scripts.assembly import python_script, r_script

__all__ = ["python_script", "r_script"]
