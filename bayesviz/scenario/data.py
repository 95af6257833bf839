"""The sources that a scenario's data can come from."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.random import RandomState

from bayesviz.core.quantity import Domain
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.examples import FILES, read_file
from bayesviz.families import Model
from bayesviz.numerics import Floats
from bayesviz.scenario.priors import checked_summary
from bayesviz.scenario.reading import Spec, numbers, one_number, one_of, take

MOST_ROWS = 200_000
SIMULATED_SIZE = Domain(0, 100_000, whole=True)
NO_DATA: Spec = {"source": "typed", "values": []}


def build_data(model: Model, spec: Spec) -> Dataset:
    return one_of(spec, "source", _SOURCES)(model, spec)


def rows_of(model: Model, values: Floats, sizes: Floats) -> Summary:
    """Rows from plain numbers. A label is its category's index, and its size is how many.

    `sizes` is None where every row has size one.
    """
    if model.data_kind == "labels":
        categories = len(model.parameters)
        chosen = np.eye(categories)[
            Domain(0, categories - 1, whole=True).check(values, "A label").astype(int)
        ]
        if chosen.ndim != 2 or np.shape(sizes) not in ((), chosen.shape[:1]):
            raise ValueError("Give a list of labels, with one count for each or none.")
        return model.rows(counts=chosen if sizes is None else chosen * np.reshape(sizes, (-1, 1)))
    return model.rows(values, **({} if sizes is None else {model.size_keyword or "sizes": sizes}))


def _rows(model: Model, spec: Spec) -> Dataset:
    values = numbers(spec, "values", MOST_ROWS * model.width)
    sizes = numbers(spec, "sizes", MOST_ROWS) if "sizes" in spec else None
    for key, kind in ("text", str), ("shared", bool):
        if key in spec:
            take(spec, key, kind)
    if not np.ndim(values):
        raise ValueError("'values' must be a list.")
    return Dataset.of_rows(model, rows_of(model, values, sizes))


def _summary(model: Model, spec: Spec) -> Dataset:
    return Dataset(model, checked_summary(model, take(spec, "values", dict)))


def _simulated(model: Model, spec: Spec) -> Dataset:
    take(spec, "truth", list)
    truth = model.check_points([numbers(spec, "truth")])[0]
    n = int(SIMULATED_SIZE.check(one_number(spec, "n"), "n"))
    rows = model.rows(model.simulate(truth, n, one_number(spec, "seed")))  # type: ignore[arg-type]
    return Dataset.of_rows(model, rows, truth=truth)


def _shipped(model: Model, spec: Spec) -> Dataset:
    one_of(spec, "name", FILES)
    return _shipped_data(model, spec["name"])


@lru_cache(maxsize=32)
def _shipped_data(model: Model, name: str) -> Dataset:
    """Shared by all visitors, which is safe because the data are public."""
    file, table = FILES[name], read_file(name)
    values = np.array([[row[column] for column in file.values] for row in table]).squeeze()
    sizes = np.array([row[file.size] for row in table]) if file.size else None
    rows = rows_of(model, values, sizes)
    order = RandomState(0).permutation(len(rows)) if file.sorted else slice(None)
    return Dataset.of_rows(model, rows[order], shuffled=file.sorted)


def _withheld(model: Model, spec: Spec) -> Dataset:
    take(spec, "rows", int)
    return _rows(model, NO_DATA)


def as_typed(data: Dataset) -> Spec:
    """The same rows, in the same order, as values that can be edited or added to."""
    model, rows = data.model, data.rows
    if model.data_kind == "labels":
        if np.any(np.count_nonzero(rows.total, axis=-1) > 1):
            raise ValueError("There are too many observations to list one by one.")
        values = rows.total.argmax(axis=-1)
    else:
        values = rows.total if model.data_kind == "vectors" else rows.sum
    if np.all(rows.weight == 1):
        return {"source": "typed", "values": values}
    if not model.size_keyword:
        raise ValueError("There are too many observations to list one by one.")
    return {"source": "typed", "values": values, "sizes": rows.weight}


_SOURCES: dict[str, Callable[[Model, Spec], Dataset]] = {
    "summary": _summary,
    "typed": _rows,
    "uploaded": _rows,
    "simulated": _simulated,
    "shipped": _shipped,
    "withheld": _withheld,
}
