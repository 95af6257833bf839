"""Each language's templates, and how it writes numbers and text."""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

_FILES = Path(__file__).with_name("templates").glob("*.toml")
TEMPLATES = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in _FILES}


@dataclass(frozen=True)
class Language:
    """Python or R. Users' words reach a script only through `literal`."""

    name: str
    assign: str
    infinity: str
    first_index: int

    def pieces(self, model_id: str) -> dict[str, Any]:
        """The shared pieces of code, overlaid by those of the model's template if it has one."""
        template = TEMPLATES.get(model_id, {})
        inherited = self.pieces(template["like"]) if "like" in template else TEMPLATES[self.name]
        return inherited | template | template.get(self.name, {})

    def write(self, piece: str, /, model_id: str = "", **values: Any) -> str:
        """A piece of code, with its $names filled in."""
        return Template(self.pieces(model_id)[piece]).substitute(values)

    def literal(self, value: Any, vector: str = "vector") -> str:
        """Text, a number, an array or Python's dict, in ASCII so that any locale reads it."""
        if isinstance(value, str) and self is PYTHON:
            return ascii(value)
        if isinstance(value, str):
            return '"' + re.sub(r'[^ -~]|["\\]', lambda c: f"\\U{{{ord(c[0]):x}}}", value) + '"'
        if isinstance(value, dict):
            pairs = (f"{name!a}: {self.literal(x, 'row')}" for name, x in value.items())
            return "{" + ", ".join(pairs) + "}"
        if np.ndim(value) == 0:
            return repr(float(value)).removesuffix(".0").replace("inf", self.infinity)
        items = ", ".join(self.literal(item, "row") for item in value)
        if len(items) > 70:
            items = "".join(f"\n    {line}" for line in textwrap.wrap(items, 88)) + "\n"
        return self.write(vector if np.ndim(value) == 1 else "matrix", items=items)

    def literals(self, **values: Any) -> dict[str, str]:
        """Each value as code."""
        return {name: self.literal(value) for name, value in values.items()}


PYTHON, R = Language("python", "=", "np.inf", 0), Language("r", "<-", "Inf", 1)
