"""Direct labels: finding each a place, in every frame, that nothing else runs through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.charts.frames import Frames, Words, one_row
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import Style
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet

# Plot widths in pixels, on a phone and on a laptop.
NARROW, ROOMY = 310, 700
# Pixels: a wide letter, and from one line of text to the next.
LETTER, ROW = 7.6, 19
# Where a label may go, best first: by its point or a flank, on which side, and how many rows up.
_BY, _SIDES, _ROWS = np.transpose(
    [(0, 0, 0.7), (0, 1, 0.4), (0, -1, 0.4), (2, 1, 0.3), (1, -1, 0.3), (0, 0, 1.7), (0, 1, -0.7),
     (0, -1, -0.7), (0, 1, 1.5), (0, -1, 1.5), (0, 0, 2.7), (0, 1, -1.8), (0, -1, -1.8), (0, 0, -1),
     (0, 0, 3.7), (0, 1, -2.9), (0, -1, -2.9), (0, 0, -4)]
)[:, :, None]  # fmt: skip
_ALIGNS = np.array(["right", "center", "left"])
_CELLS = 48


@dataclass(frozen=True)
class Label:
    """Text for a point, which may differ from frame to frame. Where x is nan, it isn't shown."""

    text: Words
    x: Numbers
    y: Numbers
    style: Style
    # Points to its left and right on the same curve, for when there is no room at the first.
    flanks: Sequence[tuple[Numbers, Numbers]] = ()
    # Pixels to stand off by, as from a knob.
    lift: float = 0


def _by_frame(values: Any) -> Array:
    return np.reshape(values, (len(values), -1))


def _crossed_cells(across: Array, up: Array) -> tuple[Array, Array]:
    """The lowest and highest that a line gets in each of some columns of the plot."""
    across, up = np.broadcast_arrays(_by_frame(across), _by_frame(np.clip(up, -1, 2)))
    frames = across.shape[1]
    # One interpolation serves every frame, once the frames are laid end to end.
    apart = 4 * np.arange(frames)
    known = (np.isfinite(across) & np.isfinite(up)).T
    if not known.any():
        return np.full((_CELLS, 1), np.nan), np.full((_CELLS, 1), np.nan)
    along, heights = (np.clip(across, -1, 2) + apart).T[known], up.T[known]
    edges = np.linspace(0, 1, _CELLS + 1)[:, None]
    sampled = np.interp(edges + apart, along, heights)
    sampled[(edges < np.fmin.reduce(across) - 0.01) | (edges > np.fmax.reduce(across) + 0.01)] = 0
    return np.minimum(sampled[:-1], sampled[1:]), np.maximum(sampled[:-1], sampled[1:])


@quiet
def add_labels(
    picture: Picture,
    labels: Sequence[Label],
    lines: Sequence[tuple[ArrayLike, ArrayLike]] = (),
    *,
    table: str = "labels",
    axes: tuple[str, str] = ("x", "y"),
    fields: tuple[str, str] = ("value", "height"),
    pixels: float | None = None,
    stems: Sequence[tuple[Numbers, Numbers]] = (),
) -> None:
    """Add rows for `encodings.texts`, clear of each other and of `lines`, which run left to right.

    The first label gets the first choice of room. `pixels` is the plot's height, and `stems` are
    the tops of upright lines.
    """
    x, y = (picture.axes[name] for name in axes)
    row = ROW / (pixels or picture.height - 60)
    moving = np.ndim(x.low + x.high + y.low + y.high)
    cells = [
        _crossed_cells(*(a.place(_by_frame(v) if moving else v) for a, v in ((x, xs), (y, ys))))
        for xs, ys in lines
    ]
    middles = ((np.arange(_CELLS) + 0.5) / _CELLS)[:, None, None]
    uprights = [(x.place(at), y.place(top)) for at, top in stems]
    taken: list[tuple[Numbers, ...]] = []
    for label in labels:
        texts = label.text.values if isinstance(label.text, Frames) else [label.text]
        half = np.array([len(text) for text in texts]) * LETTER / 2 + 3
        points = [(label.x, label.y), *(label.flanks or [(label.x, label.y)] * 2)]
        shares = np.broadcast_arrays(*(a.place(p[i]) for i, a in enumerate((x, y)) for p in points))
        anchor, height = (
            _by_frame(np.array(part))[_BY[:, 0].astype(int)] for part in (shares[:3], shares[3:])
        )
        height = np.clip(height, 0, 1) + (_BY == 0) * label.lift * row / ROW
        anchor = anchor + 0 * anchor[0]
        anchor = np.where(abs(anchor - 0.5) <= 0.5 + 1e-9, anchor, np.nan)
        across = anchor + 0.012 * _SIDES
        up = np.minimum(height, 1 - 1.2 * row) + _ROWS * row
        left, right = (across + (_SIDES + end) * half / ROOMY for end in (-1, 1))
        first, last = (across + (_SIDES + end) * half / NARROW for end in (-1, 1))
        cost = 0.1 * np.arange(len(_SIDES))[:, None] + 100 * ((up < row / 2) | (up > 1 - row / 3))
        cost = cost + 100 * ((left < 0) | (right > 1)) + 20 * ((first < -0.03) | (last > 1.07))
        # Words over words can't be read, but a halo helps words over a line.
        for other_first, other_last, other_left, other_right, other_up in taken:
            level = abs(up - other_up) < 0.9 * row
            cost = cost + 20 * (level & (first < other_last) & (last > other_first))
            cost = cost + 40 * (level & (left < other_right) & (right > other_left))
        cost = cost + 1000 * np.isnan(anchor)
        under = (middles > left) & (middles < right)
        for low, high in cells:
            through = (low[:, None] < up + 0.4 * row) & (high[:, None] > up - 0.4 * row)
            cost = cost + 2 * (under & through).any(axis=0)
        for at, top in uprights:
            cost = cost + 6 * ((left < at) & (right > at) & (up - 0.6 * row < top))
        best = np.argmin(cost + 0 * np.nan_to_num(left + up), axis=0)[None]
        *box, across, side = (
            np.take_along_axis(np.broadcast_to(v, (len(_SIDES), best.shape[1])), best, axis=0)
            for v in (first, last, left, right, up, across, _SIDES)
        )
        taken.append(tuple(box))
        place = x.at(across), y.at(box[-1]), _ALIGNS[side.astype(int) + 1]
        columns = (column if column.shape[1] > 1 else column[:, 0] for column in place)
        named: dict[str, Any] = dict(zip((*fields, "align"), columns, strict=True))
        picture.add(table, text=label.text, color=label.style.color, **named)


def add_corner_key(
    picture: Picture, names: Sequence[tuple[Words, Style]], left: Flags, y_field: str
) -> None:
    """Names in an upper corner, for what has no one place to label."""
    corner = {
        "x": one_row(picture.axes["x"].at(np.where(left, 0.02, 0.98))),
        y_field: one_row(picture.axes["y"].high),
        "align": one_row(np.where(left, "left", "right")[()]),
    }
    for line, (name, style) in enumerate(names):
        picture.add("labels", color=style.color, text=name, lift=-10 - 18 * line, **corner)
