"""A chart: tidy tables, and the ordinary Altair chart that draws them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from typing import Any, ParamSpec

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import Frames, Words, at_frame, each
from bayesviz.charts.style import Style
from bayesviz.stats.numerics import Indices

P = ParamSpec("P")
LAST = 10**6
# The columns that a `Style` adds to its rows.
LOOK = ("color", "dash", "symbol", "width", "opacity")
# Tables that only help to draw, and so are left out of an export.
DECORATIONS = ("labels", "fills", "guides")


@dataclass(frozen=True)
class Design:
    """An Altair chart on named data, as JSON. It holds no numbers and none of a visitor's words."""

    spec: str


def design(build: Callable[P, Any]) -> Callable[P, Design]:
    """Build a layered or vertically concatenated chart once a process, for each set of options."""

    @wraps(build)
    def built(*args: P.args, **options: P.kwargs) -> Design:
        return Design(json.dumps(build(*args, **options).to_dict(validate=False)))

    cached: Any = lru_cache(maxsize=64)(built)
    return cached


@dataclass(frozen=True)
class Rows:
    """Part of a table. A column is a constant, or an array by row, or by row and then frame.

    A row that holds a nan is left out, so frames can differ in length.
    """

    columns: dict[str, Any]
    # The first and last frame in which each row shows.
    since: Indices | None = None
    until: Indices | None = None
    # Show the numbers of this many frames ago.
    lag: int = 0

    @property
    def frames(self) -> int:
        """How many frames have numbers of their own, or 0 if all share them."""
        arrays = (c for c in self.columns.values() if isinstance(c, np.ndarray))
        return max((column.shape[1] for column in arrays if column.ndim == 2), default=0)

    def at(self, frame: int) -> "Rows":
        """The rows that show in one frame."""
        arrays = {
            name: c[:, max(min(frame - self.lag, c.shape[1] - 1), 0)] if c.ndim == 2 else c
            for name, c in self.columns.items()
            if isinstance(c, np.ndarray)
        }
        shown = np.array([frame >= self.lag])
        for column in arrays.values():
            shown = shown & (column == column)
        if self.since is not None:
            shown = shown & (self.since <= frame)
        if self.until is not None:
            shown = shown & (self.until >= frame)
        kept = {name: np.broadcast_to(c, shown.shape)[shown] for name, c in arrays.items()}
        constants = {name: c for name, c in self.columns.items() if name not in arrays}
        if not kept:
            kept = {name: np.array([c] * shown.sum()) for name, c in list(constants.items())[:1]}
        return Rows({name: kept.get(name, column) for name, column in self.columns.items()})

    def records(self, frame: int) -> Iterator[dict[str, Any]]:
        columns = self.at(frame).columns
        lists = {name: c.tolist() for name, c in columns.items() if isinstance(c, np.ndarray)}
        for values in zip(*lists.values(), strict=True):
            row = columns | dict(zip(lists, values, strict=True))
            if all(value == value for value in row.values()):
                yield row


def _column(value: Any) -> Any:
    if isinstance(value, Frames):
        return np.array([value.values])
    if isinstance(value, list | range | np.ndarray | np.generic):
        array = np.asarray(value)
        return array if array.ndim else array.item()
    return value


def _keep(_name: str, wanted: Axis) -> Axis:
    return wanted


@dataclass
class Picture:
    """Set its `design` and its axes, then `add` rows in the data's units."""

    # Unique on its page and free of live numbers. It names the chart in exports.
    title: str = ""
    height: int = 380
    # What the chart shows, in words and live numbers, for a screen reader.
    description: Words = ""
    design: Design = Design("{}")
    tables: dict[str, list[Rows]] = field(default_factory=dict)
    axes: dict[str, Axis] = field(default_factory=dict)
    # The values of the names in the design's expressions: JSON, or `Frames` of it.
    params: dict[str, Any] = field(default_factory=dict)
    # What each "{name}" in the design stands for, such as a legend's title.
    words: dict[str, Words] = field(default_factory=dict)
    # The colour of each series, in the order in which a presenter reveals them.
    series: dict[str, str] = field(default_factory=dict)
    # How many steps a player takes it through. Set it first, so that the axes hold them all.
    frames: int = 1
    # Chooses between a wanted axis and the one on screen.
    settle: Callable[[str, Axis], Axis] = _keep
    # What a click on the plot does, given its place on the axes "x" and "y".
    on_click: Callable[[float, float], object] | None = None

    def set_axis(self, name: str, wanted: Axis) -> Axis:
        """Draw on the axis that this gives back, which may be the one already on screen."""
        wanted = wanted.overall() if self.frames > 1 else wanted
        axis = self.axes[name] = self.settle(name, wanted)
        ticks = axis.ticks or ()
        self.words[f"{name}_title"] = axis.title
        self.params |= {
            f"{name}_domain": each(lambda *ends: [float(end) for end in ends], axis.low, axis.high),
            f"{name}_step": int(axis.whole),
            f"{name}_ticks": [float(at) for at, _ in ticks],
            f"{name}_labels": [text for _, text in ticks],
        }
        return axis

    def add(
        self,
        table: str,
        style: Style | None = None,
        *,
        since: ArrayLike | None = None,
        until: ArrayLike | None = None,
        lag: int = 0,
        **columns: Any,
    ) -> None:
        """Add `Rows` to a table. A value for each frame goes in through `one_row`."""
        given = {name: _column(value) for name, value in columns.items()}
        look = {name: v for name, v in style.columns.items() if name not in given} if style else {}
        rows = Rows(given | look, _column(since), _column(until), lag)
        self.tables.setdefault(table, []).append(rows)

    def records(self, table: str, frame: int = LAST) -> list[dict[str, Any]]:
        """A table's rows in one frame, by default the last."""
        frame = min(frame, self.last)
        return [row for rows in self.tables.get(table, []) for row in rows.records(frame)]

    @property
    def last(self) -> int:
        counts = (rows.frames for table in self.tables.values() for rows in table)
        return max([self.frames, *counts]) - 1

    def at(self, frame: int) -> "Picture":
        """One frame, as a still picture."""
        last = min(frame, self.last)
        return replace(
            self,
            description=at_frame(self.description, frame),
            tables={name: [rows.at(last) for rows in table] for name, table in self.tables.items()},
            params={name: at_frame(value, frame) for name, value in self.params.items()},
            words={name: at_frame(text, frame) for name, text in self.words.items()},
            frames=1,
        )

    def revealed(self, count: int) -> "Picture":
        """Only the first few series. The axes stay as they are."""
        shown = dict(list(self.series.items())[:count])
        hidden = set(self.series.values()) - set(shown.values())
        tables = {
            name: [rows for rows in table if str(rows.columns.get("color")) not in hidden]
            for name, table in self.tables.items()
        }
        params = self.params if shown else {**self.params, "handle": None}
        return replace(self, tables=tables, params=params, series=shown, description="")

    def chart(self, frame: int = LAST, width: int = 560) -> Any:
        """One frame as an Altair chart that holds its own data, to restyle, combine or save."""

        def worded(found: re.Match[str]) -> str:
            return json.dumps(at_frame(self.words.get(found[1], ""), frame))

        spec = json.loads(re.sub(r'"\{(\w+)\}"', worded, self.design.spec))
        values = [{"name": n, "value": at_frame(v, frame)} for n, v in self.params.items()]
        spec["params"] = [*values, *spec.get("params", [])]
        spec["datasets"] = {
            name: [row for row in self.records(name, frame) if _is_finite(row)]
            for name in re.findall(r'"data": \{"name": "(.*?)"', self.design.spec)
        }
        spec.pop("config", None)
        for panel in spec.get("vconcat", [spec]):
            panel |= {"width": width, "height": panel.get("height", self.height - 60)}
        return (alt.VConcatChart if "vconcat" in spec else alt.LayerChart).from_dict(spec)


def _is_finite(row: dict[str, Any]) -> bool:
    return all(np.isfinite(value) for value in row.values() if isinstance(value, float))
