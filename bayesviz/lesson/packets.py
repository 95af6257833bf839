"""A scene as bytes for the browser: its JSON, then its arrays. `packets.js` reads them."""

import struct
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import msgspec
import numpy as np

from bayesviz.charts.frames import Frames
from bayesviz.charts.picture import Design, Picture
from bayesviz.lesson.scene import Beside, Item, Scene, items
from bayesviz.stats.numerics import Array, quiet


def design_name(design: Design) -> str:
    return f"{crc32(design.spec.encode()):x}.{len(design.spec)}"


def designs(scene: Scene) -> dict[str, str]:
    pictures = (item for item in items(scene) if isinstance(item, Picture))
    return {design_name(picture.design): picture.design.spec for picture in pictures}


def _described(item: Item) -> dict[str, Any]:
    kind = {"kind": type(item).__name__}
    if isinstance(item, Beside):
        columns = [[_described(inner) for inner in column] for column in item.columns]
        return kind | {"columns": columns, "shares": item.shares}
    if not isinstance(item, Picture):
        return kind | {name: _worded(value) for name, value in vars(item).items()}
    return kind | {
        "title": item.title,
        "height": item.height,
        "description": _worded(item.description),
        "design": design_name(item.design),
        "params": {name: _worded(value) for name, value in (item.params | item.words).items()},
        "tables": {name: list(map(vars, table)) for name, table in item.tables.items()},
        "clickable": item.on_click is not None,
    }


def _worded(value: Any) -> Any:
    if isinstance(value, Frames):
        return {"frames": value.values}
    return [_worded(inner) for inner in value] if isinstance(value, list | tuple) else value


@quiet
def _compact(frames: Array) -> tuple[Array, list[float]]:
    """Each frame as short floats from an origin of its own, which keeps data near 1e9 sharp."""
    finite = np.where(np.isfinite(frames), frames, np.nan)
    low, high = (end.reduce(finite, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
    if np.any((high - low > 1e30) | ((high > low) & (high - low < 1e-15))):
        return frames, []
    origins = np.nan_to_num(np.clip(0, low, high))
    return (frames - origins[:, None]).astype("<f4"), origins.tolist()


def packet(scene: Scene | None = None, **facts: Any) -> bytes:
    """Packets can be joined end to end."""
    arrays, known = bytearray(), dict[int, Any]()

    def encode(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in known:
            frames = np.atleast_2d(value.T)
            if value.dtype.kind in "UO":
                return {"framed": value.ndim == 2, "texts": frames.tolist()}
            frames = frames.astype("<f8")
            numbers, origins = _compact(frames) if len(frames) > 1 else (frames, [])
            place = {"at": len(arrays), "shape": numbers.shape, "origins": origins}
            known[id(value)] = {"framed": value.ndim == 2, **place}
            arrays.extend(numbers.tobytes() + bytes(-numbers.nbytes % 8))
        return known[id(value)]

    described = None if scene is None else [_described(item) for item in scene]
    text = msgspec.json.encode({**facts, "scene": described}, enc_hook=encode)
    text += b" " * (-len(text) % 8)
    return struct.pack("<II", len(text), len(arrays)) + text + arrays


def frames_packet(part: str, resting: Scene, values: Sequence[Any], scene: Scene | None) -> bytes:
    """A part's frames at these values, with only the designs that it lacks at rest."""
    known = designs(resting)
    new = {name: spec for name, spec in designs(scene or []).items() if name not in known}
    return packet(scene, part=part, values=values, designs=new)


def split(whole: bytes) -> tuple[bytes, bytes]:
    """A packet without its arrays, and those arrays."""
    [size] = struct.unpack_from("<I", whole)
    return struct.pack("<II", size, 0) + whole[8 : 8 + size], whole[8 + size :]
