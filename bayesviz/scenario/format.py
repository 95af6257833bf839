"""The form of links and scenario files, which may come from anyone. See docs/reference/links.md.

These types only check a document's shape. Whether its numbers suit its model is checked as the
scenario is built.
"""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

MOST_PRIORS = 4
MOST_POINTS = 101
MOST_PARTS = 4
MOST_ROWS = 200_000
MOST_CONTROLS = 100
MOST_GROUPS, LONGEST_GROUP_NAME = 100, 60
# Typed text this short is kept in links as typed. Of longer text, only the values are.
LONGEST_KEPT_TEXT = 1000

Row = Annotated[list[float], Meta(max_length=100)]
Numbers = float | Annotated[list[float | Row], Meta(max_length=1000)]
Named = Annotated[dict[str, Numbers], Meta(max_length=10)]
Controls = Annotated[dict[str, Any], Meta(max_length=MOST_CONTROLS)]


# A misspelt field would be passed over and change the answer, so these two refuse unknown ones.
class PriorForm(Struct, tag_field="kind", forbid_unknown_fields=True, kw_only=True):
    pass


class DataForm(Struct, tag_field="source", forbid_unknown_fields=True, kw_only=True):
    pass


class ConjugateJson(PriorForm, tag="conjugate", kw_only=True):
    hyperparameters: Named = {}
    spelling: Annotated[str, Meta(max_length=60)] = ""


class QuantilesJson(ConjugateJson, tag="quantiles"):
    of: int
    probabilities: Row
    values: Row


class PointJson(ConjugateJson, tag="point"):
    of: int
    value: float


class TruncatedJson(ConjugateJson, tag="truncated"):
    of: int
    low: float
    high: float


class ReferenceJson(PriorForm, tag="reference"):
    name: str


class PointsJson(PriorForm, tag="points"):
    values: Annotated[list[Row], Meta(max_length=MOST_POINTS)]
    weights: Numbers


class MixtureJson(PriorForm, tag="mixture"):
    parts: Annotated[list[PriorJson], Meta(max_length=MOST_PARTS)]
    weights: Row


class DrawnJson(PriorForm, tag="drawn"):
    low: float
    high: float
    heights: Annotated[list[float], Meta(max_length=MOST_POINTS)]


class Seen(Struct, forbid_unknown_fields=True):
    count: float
    weight: float
    total: Numbers
    scatter: Numbers


class UpdatedJson(PriorForm, tag="updated"):
    prior: PriorJson
    seen: Seen


class WrittenJson(PriorForm, tag="formula"):
    text: str


PriorJson = (
    ConjugateJson | QuantilesJson | PointJson | TruncatedJson | ReferenceJson
    | PointsJson | MixtureJson | DrawnJson | UpdatedJson
    | WrittenJson
)  # fmt: skip


class Groupable(DataForm, kw_only=True):
    groups: Annotated[list[str], Meta(max_length=MOST_GROUPS)] = []
    summaries: Annotated[list[Named], Meta(max_length=MOST_GROUPS)] = []


class SummaryJson(Groupable, tag="summary", kw_only=True):
    values: Named = {}


class TypedJson(Groupable, tag="typed", kw_only=True):
    values: Annotated[list[float | Row], Meta(max_length=MOST_ROWS)] = []
    members: Annotated[list[int], Meta(max_length=MOST_ROWS)] = []
    sizes: Annotated[list[float], Meta(max_length=MOST_ROWS)] = []
    text: Annotated[str, Meta(max_length=LONGEST_KEPT_TEXT)] = ""
    made_up: bool = False
    # For a written model: the names of a row's numbers. A censoring code follows them.
    columns: Annotated[list[str], Meta(max_length=20)] = []


class UploadedJson(TypedJson, tag="uploaded"):
    shared: bool = False


class SimulatedJson(DataForm, tag="simulated"):
    truth: Row
    n: float
    seed: float
    x: Annotated[list[float], Meta(max_length=2)] = []


class ShippedJson(DataForm, tag="shipped"):
    name: str


class WithheldJson(DataForm, tag="withheld"):
    rows: Annotated[int, Meta(ge=0)] = 0


DataJson = SummaryJson | TypedJson | UploadedJson | SimulatedJson | ShippedJson | WithheldJson


class ModelEntry(Struct):
    id: str
    constants: dict[str, float | str | list[str]]
    follows: bool = False


class PriorEntry(Struct):
    name: str
    look: int
    prior: PriorJson
    # Who gave it, if not a person or an example: the model's own demonstration, the default
    # for a person's data, or a fit to the data. Version 2 marked that last with `follows`.
    origin: Literal["", "demonstration", "default", "data"] = ""
    follows: Literal["", "weak", "firm"] = ""


Priors = Annotated[list[PriorEntry], Meta(max_length=MOST_PRIORS)]


class ScenarioJson(Struct, kw_only=True):
    example: str | None = None
    model: ModelEntry
    priors: Priors
    focus: int
    parameter: int
    data: DataJson
    group: Annotated[int, Meta(ge=0)] | None = None
    nouns: dict[str, str] = {}
    private: Literal["", "typed", "uploaded"] | dict[str, Any] = ""


class Versioned(Struct):
    version: int


class DocumentJson(ScenarioJson, kw_only=True):
    page: Annotated[str, Meta(max_length=40)]
    controls: Controls
    other_pages: Annotated[dict[str, Controls], Meta(max_length=MOST_CONTROLS)] = {}


_FORMS = {form.__struct_config__.tag: form for form in (*get_args(PriorJson), *get_args(DataJson))}
_TAGS = {"kind": PriorJson, "source": DataJson}
_CALLED = {
    "object": "an object",
    "array": "a list",
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "null": "null",
}


def check(value: Any, form: Any) -> None:
    """Raise ValueError, with a sentence for whoever edited the file, unless it has this form."""
    try:
        msgspec.convert(value, form)
    except msgspec.ValidationError as error:
        raise ValueError(in_words(str(error), value)) from None
    except (RecursionError, UnicodeError):
        raise ValueError("It is too deeply nested, or holds broken text.") from None


def in_words(message: str, document: Any) -> str:
    fault, _, path = message.partition(" - at `$")
    steps = re.findall(r"\.(\w+)|\[(\d+)\]", path)
    name = next((field for field, _ in reversed(steps) if field), "")
    subject = f"'{name}'" if name else "It"
    quoted = re.findall(r"[`'](.*?)[`']", fault, re.DOTALL)
    first = quoted[0][:40] if quoted else ""
    if "missing required" in fault:
        return f"'{first}' is missing."
    if "unknown field" in fault:
        for field, index in steps:
            document = document[field or int(index)]
        form = _FORMS.get(str(document.get("kind") or document.get("source")), Seen)
        return f"There is no field '{first}' here. Use: {', '.join(form.__struct_fields__)}."
    if fault.startswith("Invalid value") and name in _TAGS:
        tags = (str(form.__struct_config__.tag) for form in get_args(_TAGS[name]))
        return f"There is no {name} '{first}'. Choose from: {', '.join(tags)}."
    if limit := re.search(r"length <= (\d+)", fault):
        return f"{subject} is too long: the limit is {int(limit[1]):,}."
    if ">= 0" in fault:
        return f"{subject} can't be negative."
    if not fault.startswith("Expected"):
        return f"{subject} has a value that isn't allowed."
    if "float" in first and path.endswith("]`"):
        return f"{subject} must hold numbers only."
    wanted = " or ".join(_CALLED.get(kind, kind) for kind in first.split(" | "))
    return f"{'Each entry of ' * path.endswith(']`')}{subject} must be {wanted}."
