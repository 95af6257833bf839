"""The one player. Charts hold every frame, and it tells them in the browser which to show."""

import json
from collections.abc import Sequence

from bayesviz.ui.browser import component
from bayesviz.ui.stage import stage

SPEEDS = (1, 2, 5, 15, 30, 60)


def player(
    name: str, captions: Sequence[str], seconds: float = 8, from_start: bool = False
) -> None:
    """Drive the figures whose `player` is `name`. Each frame has a caption, shown as plain text.

    It opens paused, on the last frame unless `from_start`, and takes about `seconds` to play.
    """
    speed = min(SPEEDS, key=lambda speed: abs(len(captions) / speed - seconds))
    captions = [""] * len(captions) if stage().concealing else list(captions)
    data = {"name": name, "captions": captions, "speed": speed, "fromStart": from_start}
    component("old_player")(key=f"player:{name}", data=json.dumps(data))
