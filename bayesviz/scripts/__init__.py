"""A scenario as a standalone Python or base-R script.

The mathematics is written once, in a small part of Python: `steps.txt`, and each model's `script`.
`to_r` translates it. `python.txt` and `r.txt` hold what must differ between the languages.
"""

from bayesviz.scripts.assembly import DEFAULT_HORIZON, horizon_domain, python_script, r_script

__all__ = ["DEFAULT_HORIZON", "horizon_domain", "python_script", "r_script"]
