"""The sources that a scenario's data can come from."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import RandomState

from bayesviz.caching import kept, pickled_size
from bayesviz.examples import FILES, read_file
from bayesviz.scenario.format import MOST_ROWS
from bayesviz.scenario.reading import Spec, numbers, one_of
from bayesviz.stats.core.quantity import Domain, rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data.columns import require_columns
from bayesviz.stats.dataset import LONG_SERIES, Dataset
from bayesviz.stats.models import SEED, Model
from bayesviz.stats.numerics import Array, while_in_use

SIMULATED_SIZE = Domain(0, 100_000, whole=True)
SORTED = "The source lists these values sorted, so they are shown in a random order."
MADE_UP = "This series began as made-up rows that match a summary, or in a made-up order."
NO_DATA: Spec = {"source": "typed", "values": []}


def build_data(model: Model, spec: Spec) -> Dataset:
    return _SOURCES[spec["source"]](model, spec)


def _rows(model: Model, spec: Spec) -> Dataset:
    values = numbers(spec, "values")
    sizes = numbers(spec, "sizes") if "sizes" in spec else None
    if len(values) > MOST_ROWS:
        raise ValueError(f"The limit is {MOST_ROWS:,} rows.")
    shape = model.kind.shape
    if np.ndim(values) != 1 + len(shape) and np.shape(values) != (0,):
        raise ValueError(f"'values' must be a list of {'rows' if shape else 'numbers'}.")
    if spec.get("columns") and len(values):
        values = _in_models_order(model, values, spec["columns"])
    if sizes is not None and np.shape(sizes) != (len(values),):
        raise ValueError("'sizes' must be a list, with one number for each value.")
    made_up = spec.get("made_up", False) and len(values) > 0
    return Dataset.of_rows(model, model.kind.from_numbers(values, sizes), caveat=MADE_UP * made_up)


def _in_models_order(model: Model, values: Array, names: list[str]) -> Array:
    """The columns that a written model reads, and the censoring code of its observed one."""
    if not model.data_columns or np.shape(values)[1:] != (len(names) + 1,):
        raise ValueError(
            "'columns' is for a written model, and names a row's numbers but the last."
        )
    require_columns(model.data_columns, names)
    table = values[:, [*map(names.index, model.data_columns), -1]]
    if names[0] != model.data_columns[0] and table[:, -1].any():
        raise ValueError(f"{names[0]} has censored values, so it must be the observed column.")
    return table


def _summary(model: Model, spec: Spec) -> Dataset:
    if "values" not in spec:
        raise ValueError("'values' is missing.")
    return Dataset(model, model.checked_summary(spec["values"]))


def _simulated(model: Model, spec: Spec) -> Dataset:
    if model.data_columns:
        raise ValueError("A written model needs rows of data. They can't be simulated here.")
    truth = model.check_points([numbers(spec, "truth")])[0]
    n = int(SIMULATED_SIZE.check(spec["n"], "n"))
    seed = int(SEED.check(spec["seed"], "The seed"))
    return _simulated_data(model, tuple(truth), n, seed, tuple(spec.get("x", ())))


@while_in_use
def _simulated_data(
    model: Model, truth: tuple[float, ...], n: int, seed: int, x: tuple[float, ...]
) -> Dataset:
    """A class that opens one link shares one copy."""
    if n <= LONG_SERIES:
        return Dataset.of_rows(model, _simulate(model, truth, n, seed, x), np.array(truth))
    # A short link can name many long simulations, so only the latest few keep their rows.
    rows = partial(_long_simulation, model, truth, n, seed, x)
    return Dataset(model, rows().pooled(), rows, np.array(truth))


def _simulate(
    model: Model, truth: tuple[float, ...], n: int, seed: int, x: tuple[float, ...]
) -> Summary:
    return model.rows(_with_x(model, x).simulate(np.array(truth), n, seed))


_long_simulation = kept(50, size=lambda _, rows: pickled_size(rows))(_simulate)


def _with_x(model: Model, mean_and_sd: tuple[float, ...]) -> Model:
    if not mean_and_sd:
        return model.with_x_of(model.nothing)
    if len(mean_and_sd) != len(model.x_scale):
        raise ValueError("'x' is for a straight line, and is the mean and the sd of its x values.")
    mean, sd = mean_and_sd
    return model.with_x_of(model.rows([[mean - sd, 0], [mean + sd, 0]]).pooled())


def simulated_like(data: Dataset) -> Spec:
    """A simulation whose true point is near these data's, in round numbers."""
    model, typical = data.model, data.typical
    truth = np.array([float(f"{x:.3g}") if abs(x) < 1e3 else x for x in typical])
    spec: Spec = {"source": "simulated", "n": 20, "seed": 1}
    if x_scale := model.with_x_of(data.summary).x_scale:
        centre, x_sd = x_scale
        spec["x"] = [rounded(centre, x_sd), rounded(x_sd)]
        # Rounding the slope turns the line about the data, which may be far from x = 0.
        truth[0] = rounded(typical[0] + (typical[1] - truth[1]) * centre, np.sqrt(typical[2]) / 10)
    return spec | {"truth": model.with_entry(truth, 0, truth[0]).tolist()}


def _shipped(model: Model, spec: Spec) -> Dataset:
    one_of(spec["name"], "name", FILES)
    return _shipped_data(model, spec["name"])


@while_in_use
def _shipped_data(model: Model, name: str) -> Dataset:
    """Shared by all visitors, which is safe because the data are public."""
    file, table = FILES[name], read_file(name)
    if model.data_columns:
        rows = model.rows({column: [row[column] for row in table] for column in table[0]})
    else:
        values = np.array([[row[column] for column in file.values] for row in table]).squeeze()
        sizes = np.array([row[file.size] for row in table]) if file.size else None
        rows = model.kind.from_numbers(values, sizes)
    order = RandomState(0).permutation(len(rows)) if file.sorted else slice(None)
    return Dataset.of_rows(model, rows[order], caveat=SORTED * file.sorted)


def _withheld(model: Model, spec: Spec) -> Dataset:
    return _rows(model, NO_DATA)


def as_typed(data: Dataset) -> Spec:
    """The same rows, in the same order, as values that can be edited or added to."""
    values, sizes = data.model.kind.to_numbers(data.rows)
    spec = {"source": "typed", "values": values} | ({"made_up": True} if data.order_note else {})
    return spec if sizes is None else spec | {"sizes": sizes}


_SOURCES: dict[str, Callable[[Model, Spec], Dataset]] = {
    "summary": _summary,
    "typed": _rows,
    "uploaded": _rows,
    "simulated": _simulated,
    "shipped": _shipped,
    "withheld": _withheld,
}
