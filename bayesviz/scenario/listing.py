"""A scenario's data as rows that can be added to, and as text that can be edited."""

import numpy as np

from bayesviz.scenario.data import as_typed
from bayesviz.scenario.goals import layouts_of
from bayesviz.scenario.groups import Estimates, GroupedRows, Groups
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.scenario.scenario import Scenario
from bayesviz.stats.core.summary import RowError
from bayesviz.stats.data.columns import rows_as_text
from bayesviz.stats.models import Model
from bayesviz.tables import written_name

# More rows than this are too many to edit in a box.
MOST_WRITTEN_OUT = 2000


def _joined(parts: list[Spec]) -> Spec:
    filled = [part for part in parts if len(part["values"])] or parts[:1]
    spec = {"values": np.concatenate([part["values"] for part in filled])}
    if any("sizes" in part for part in filled):
        sizes = [part.get("sizes", np.ones(len(part["values"]))) for part in filled]
        spec["sizes"] = np.concatenate(sizes)
    if "members" in parts[0]:
        spec["members"] = np.concatenate([part["members"] for part in filled])
    return spec | ({"made_up": True} if any(part.get("made_up") for part in parts) else {})


def _in_groups(groups: Groups, parts: list[Spec]) -> Spec:
    placed = [part | {"members": np.full(len(part["values"]), at)} for at, part in enumerate(parts)]
    return {"source": "typed", "groups": list(groups.names), **_joined(placed)}


def _rows_in_groups(groups: Groups) -> Spec:
    if isinstance(groups, GroupedRows):
        return as_typed(groups.whole) | {"groups": list(groups.names), "members": groups.members}
    if isinstance(groups, Estimates):
        raise ValueError("These data are one estimate a group. Change them in the sidebar.")
    return _in_groups(groups, [as_typed(groups.view(at)) for at in range(len(groups))])


def as_summaries(groups: Groups, source: str = "summary") -> Spec:
    summaries = [as_spec(groups.values(at)) for at in range(len(groups))]
    return {"source": source, "groups": list(groups.names), "summaries": summaries}


def groups_as_typed(groups: Groups) -> Spec | None:
    """The groups in a form that can be typed, with nothing made up. Some summaries have none."""
    if isinstance(groups, GroupedRows):
        return _rows_in_groups(groups)
    kind = groups.model.kind
    each = [rows for at in range(len(groups)) if (rows := kind.as_rows(groups.summaries[at]))]
    if len(each) == len(groups):
        return _in_groups(groups, [{"values": values, "sizes": sizes} for values, sizes in each])
    are_typed = any(layout.name == "summaries" for layout in layouts_of(groups.model))
    return as_summaries(groups, "typed") if are_typed else None


def _listed(scenario: Scenario) -> Spec:
    source = "uploaded" if scenario.data_spec["source"] == "uploaded" else "typed"
    rows = _rows_in_groups(scenario.groups) if scenario.groups else as_typed(scenario.data)
    return rows | {"source": source}


def with_values(scenario: Scenario, added: Spec) -> Scenario:
    old = _listed(scenario)
    if scenario.groups:
        if scenario.group is None:
            raise ValueError("These data are in groups. In the sidebar, choose the one to add to.")
        added = added | {"members": np.full(len(added["values"]), scenario.group)}
    try:
        return scenario.with_data(old | _joined([old, added]))
    except RowError as error:
        raise ValueError(f"That can't be added: {error.problem}.") from None


def written_out(scenario: Scenario, longest: int = MOST_WRITTEN_OUT) -> str:
    """The data as they could be typed. It is empty if they are too many, or would be made up."""
    data, groups = scenario.data, scenario.groups
    if scenario.data_spec["source"] in ("typed", "uploaded"):
        spec: Spec | None = scenario.data_spec
    elif groups:
        spec = groups_as_typed(groups)
    elif data.summary.weight <= longest and (data.given is not None or data.model.kind.choices):
        spec = as_typed(data)
    else:
        spec = None
    if spec is None or len(spec.get("values", ())) > longest:
        return ""
    return as_text(scenario.model, spec)


def as_text(model: Model, spec: Spec, first: int | None = None) -> str:
    """Rows as they could be typed. With `first`, only so many, and as they were understood."""
    if first is None and "text" in spec:
        return spec["text"]
    if model.data_columns:
        return rows_as_text(spec.get("columns") or model.data_columns, spec["values"][:first])
    if first is not None and not spec.get("summaries"):
        spec = {key: spec[key][:first] for key in spec.keys() & {"values", "sizes"}}
    if not spec.get("groups"):
        return _written(model, spec)
    lines = (
        f"{written_name(name)}: {_written_group(model, spec, at)}"
        for at, name in enumerate(spec["groups"][:first])
    )
    return "\n".join(lines)


def _written_group(model: Model, spec: Spec, group: int) -> str:
    if not spec.get("summaries"):
        inside = np.asarray(spec["members"]) == group
        rows = {key: np.asarray(spec[key])[inside] for key in spec.keys() & {"values", "sizes"}}
        return _written(model, rows, in_one_line=True)
    cells = {name: f"{value:.15g}" for name, value in spec["summaries"][group].items()}
    if "se" in cells:
        return f"{cells['estimate']} ± {cells['se']}"
    return ", ".join(f"{name}={cell}" for name, cell in cells.items())


def _written(model: Model, spec: Spec, in_one_line: bool = False) -> str:
    values = np.asarray(spec["values"], dtype=float)
    return model.kind.as_text(values, spec.get("sizes"), in_one_line)
