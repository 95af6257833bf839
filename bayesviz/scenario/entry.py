"""From typed text or a file to a scenario's data, and back to text."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.core.summary import RowError
from bayesviz.families import Model
from bayesviz.scenario.data import LONGEST_KEPT_TEXT, as_typed
from bayesviz.scenario.reading import Spec
from bayesviz.scenario.scenario import Scenario, build_model
from bayesviz.tables import (
    Columns,
    Options,
    Reading,
    Table,
    count_mark,
    pick,
    read_bytes,
    read_known,
    read_text,
)

MOST_LABELS = 50


@dataclass(frozen=True, eq=False)
class Entry:
    """What was typed or uploaded, the choices made about it, and how far reading it got."""

    raw: str | bytes
    options: Options = field(default_factory=Options)
    columns: Columns = field(default_factory=Columns)
    table: Table | None = None
    reading: Reading | None = None
    problem: str = ""

    def read(self, model: Model) -> "Entry":
        table = self.table
        try:
            if known := self._known_labels(model):
                return replace(self, table=known[0], reading=known[1], problem="")
            if table is None and isinstance(self.raw, str):
                table = read_text(self.raw, self.options, width=model.width)
            elif table is None:
                table = read_bytes(self.raw, self.options)  # type: ignore[arg-type]
            width = len(self.columns.values or range(model.width))
            reading = pick(table, model.data_kind, self.columns, width=width)
        except ValueError as error:
            return replace(self, table=table, reading=None, problem=str(error))
        return replace(self, table=table, reading=reading, problem="")

    def _known_labels(self, model: Model) -> tuple[Table, Reading] | None:
        untouched = self.options == Options() and self.columns == Columns()
        if model.data_kind == "labels" and isinstance(self.raw, str) and untouched:
            return read_known(self.raw, model.constants["names"])
        return None

    def labels(self) -> tuple[str, ...]:
        """The labels from which a success can be chosen."""
        if self.reading is not None or self.table is None:
            return self.reading.labels[:MOST_LABELS] if self.reading else ()
        try:
            return pick(self.table, "labels", Columns(self.columns.values, "")).labels[:MOST_LABELS]
        except ValueError:
            return ()

    def columns_text(self, model: Model) -> str:
        assert self.reading is not None
        assert self.table is not None
        used, parts = self.reading.columns, []
        if self.table.frame.shape[1] > 1:
            parts.append(
                "Values from " + ", ".join(f"“{name}”" for name in used.values or ()) + "."
            )
            parts += (
                [f"{(model.size_keyword or '').capitalize()} from “{used.size}”."]
                if used.size
                else []
            )
        return " ".join(
            parts + ([f"“{used.success}” is a success."] if used.success not in (None, "1") else [])
        )


def _names_for(model: Model, entry: Entry, adopt: bool) -> list[str] | None:
    """New names for the categories or coordinates, where the data plainly bring their own."""
    assert entry.reading is not None
    assert entry.table is not None
    if model.data_kind == "vectors":
        columns = list(entry.reading.columns.values or ())
        named = entry.table.options.header or len(columns) != model.width
        return columns if columns and named else None
    if model.data_kind == "labels" and (labels := list(entry.reading.labels)):
        # Pieces of the names count too: a slip can make "dark red" read as "dark" and "red".
        names = [name.casefold() for name in model.constants["names"]]
        known = {*names, *(word for name in names for word in re.split(r"[ ,;]+", name))}
        unrelated = len(labels) > 1 and not known & {label.casefold() for label in labels}
        return labels if adopt or unrelated else None
    return None


def _values(model: Model, reading: Reading) -> Spec:
    values = reading.values
    if model.data_kind == "labels":
        values = model.rows(values.astype(str)).total.argmax(axis=-1).astype(float)
    return {"values": values} | ({} if reading.sizes is None else {"sizes": reading.sizes})


def with_reading(scenario: Scenario, entry: Entry, source: str, adopt: bool = False) -> Scenario:
    """The scenario with these data. `adopt` makes their labels the model's categories."""
    reading, table, model = entry.reading, entry.table, scenario.model
    assert reading is not None
    assert table is not None
    if names := _names_for(model, entry, adopt):
        model = build_model({"id": model.id, "constants": {"names": names}})
    try:
        spec = {"source": source, **_values(model, reading)}
        all_used = (
            table.frame.shape[1] <= model.width + bool(reading.columns.size)
            and not reading.left_out
        )
        if isinstance(entry.raw, str) and len(entry.raw) <= LONGEST_KEPT_TEXT and all_used:
            spec["text"] = entry.raw
        changed = (
            scenario.with_data(spec)
            if model == scenario.model
            else scenario.with_constants(model.constants, spec)
        )
    except RowError as error:
        raise ValueError(f"Row {reading.rows[error.row]}: {error.problem}.") from None
    return changed if model == scenario.model else replace(changed, example=None)


def with_observations(scenario: Scenario, text: str) -> Scenario:
    """The scenario with what was typed added to the end of its data."""
    model, entry = scenario.model, Entry(text).read(scenario.model)
    if entry.reading is None:
        raise ValueError(entry.problem)
    return with_values(scenario, _values(model, entry.reading))


def with_values(scenario: Scenario, added: Spec) -> Scenario:
    old = _listed(scenario)
    spec = old | {"values": np.concatenate([old["values"], added["values"]])}
    if "sizes" in old or "sizes" in added:
        spec["sizes"] = np.concatenate(
            [part.get("sizes", np.ones(len(part["values"]))) for part in (old, added)]
        )
    try:
        return scenario.with_data(spec)
    except RowError as error:
        raise ValueError(f"That can't be added: {error.problem}.") from None


def without_last(scenario: Scenario) -> Scenario:
    old = _listed(scenario)
    return scenario.with_data(
        old | {key: old[key][:-1] for key in old.keys() & {"values", "sizes"}}
    )


def _listed(scenario: Scenario) -> Spec:
    source = "uploaded" if scenario.data_spec["source"] == "uploaded" else "typed"
    return {**as_typed(scenario.data), "source": source}


def as_text(model: Model, spec: Spec, first: int | None = None) -> str:
    """Rows as they could be typed. With `first`, only so many, and as they were understood."""
    if first is None and "text" in spec:
        return spec["text"]
    values = np.asarray(spec["values"], dtype=float)[:first]
    if model.data_kind == "vectors":
        return "\n".join("  ".join(f"{x:.15g}" for x in np.atleast_1d(row)) for row in values)
    is_label = model.data_kind == "labels"
    cells = [model.constants["names"][int(x)] if is_label else f"{x:.15g}" for x in values]
    if "sizes" in spec:
        mark = count_mark(model.constants["names"]) if is_label else "/"
        sized = zip(cells, spec["sizes"], strict=False)
        cells = [f"{cell}{mark}{size:.15g}" for cell, size in sized]
    return (", " if is_label else " ").join(cells)
