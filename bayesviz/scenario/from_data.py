"""What `Scenario.from_data` does: a program's file, text or DataFrame as an entry, read."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import pandas as pd

from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.scenario.goals import layouts_of
from bayesviz.scenario.reading import Spec, one_of
from bayesviz.stats.models import MODELS, Model
from bayesviz.tables import MAX_BYTES, Ambiguous, Options, listed

_FILE_NAME = re.compile(r"[^\n]*\.(csv|tsv|txt|dat|xlsx)", re.IGNORECASE)


def read_data(
    data: str | PathLike[str] | pd.DataFrame,
    model: str | Model | None,
    options: Options | None,
    success: str | None,
    columns: dict[str, str | Sequence[str] | None],
) -> tuple[Model, Spec, dict[str, str]]:
    """The model, the data and the story's words. Raises `Ambiguous` where the page would ask."""
    options = options or Options()
    raw: str | bytes
    if isinstance(data, pd.DataFrame):
        raw = data.to_csv(index=any(data.index.names)).encode()
        options = replace(options, header=True, separator=",", decimal=".")
    elif isinstance(data, str) and not _FILE_NAME.fullmatch(data):
        raw = data
    else:
        with open(data, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
    roles = {
        role: (names,) if isinstance(names, str) else tuple(names)
        for role, names in columns.items()
        if names is not None
    }
    if "se" in roles:
        model = model or "normal-mean"
        if "values" in roles:
            roles["estimate"] = roles.pop("values")
    chosen = one_of(model, "model", MODELS).starter() if isinstance(model, str) else model
    if chosen:
        known = list({role.name: 0 for layout in layouts_of(chosen) for role in layout.roles})
        for role in roles.keys() - known:
            raise ValueError(f"This model has no role “{role}”. It has {listed(known, 12)}.")
    goal = chosen.id if chosen else ""
    found = read_entry(Entry.of(raw, "", options, goal, roles=roles, success=success), chosen)
    if found.question and not found.question.answers:
        hint = 'Say so with keywords, as in model="binomial", values="deaths", trials="n".'
        raise Ambiguous(f"{found.problem} {hint}")
    if found.spec is None or found.model is None:
        raise found.question or ValueError(found.problem)
    return found.model, found.spec, found.nouns
