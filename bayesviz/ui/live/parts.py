"""The parts of a page that the browser draws: charts, with their words and numbers."""

from collections.abc import Callable
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np

from bayesviz.lesson import packets
from bayesviz.lesson.scene import Item
from bayesviz.lesson.section import DrawnView
from bayesviz.stats.core.quantity import REAL
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.live import drag
from bayesviz.ui.live.prior_handle import prior_grips
from bayesviz.ui.state.screen import Draggable
from bayesviz.ui.state.session import current


def still(name: str, *scene: Item) -> None:
    """Show items that belong to no lesson. They wait, dimmed, while a slider is held."""
    show_part(name, DrawnView.still(scene))


def show_part(name: str, drawn: DrawnView, clicked: Callable[[Any], object] | None = None) -> None:
    """Send a scene to the browser. `clicked` gets what a picture's `on_click` gives."""
    session = current()
    screen, key = session.screen, widget_key(f"part:{session.page}:{name}")
    screen.parts[key] = drawn
    draggables, grips = screen.draggables, []
    for title, picture in drawn.pictures.items():
        if picture.on_click:
            on_click = partial(_click, picture.on_click, clicked)
            draggables[f"click:{title}"] = Draggable(drawn.fold, on_click)
        if "handle" in picture.params and drawn.view.live:
            grips = prior_grips(picture.axes["x"])
    summary = session.scenario.data.summary
    data = packets.packet(
        drawn.shown,
        designs=packets.designs(drawn.scene),
        part=key,
        fold=drawn.fold,
        live=drawn.view.live,
        revision=screen.revision,
        main=drawn.reveal.main,
        # Another subject, or another series of data, starts a player afresh.
        subject=screen.subject,
        series=crc32(np.hstack([np.ravel(number) for number in summary.parts]).tobytes()),
        toEnd=drawn.view.to_end,
        cue=session.visit.cue if session.visit else None,
        grips=grips,
    )

    def acted() -> None:
        event = last_event(key, "act")
        drag.take(draggables, str(event.get("key")), event)

    exported("part")(key=key, data=data, on_act_change=acted)


def _click(
    on_click: Callable[[float, float], object], then: Callable[[Any], object] | None, place: Any
) -> None:
    x, y = REAL.check(place, "A place").reshape(2).tolist()
    result = on_click(x, y)
    if then:
        then(result)
