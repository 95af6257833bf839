"""The parts of a page that the browser draws: charts, with their words and numbers."""

from collections.abc import Callable, Sequence
from typing import Any, overload
from zlib import crc32

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.charts.axis import Axis
from bayesviz.charts.picture import Picture
from bayesviz.lesson import packets
from bayesviz.lesson.scene import Item, Message, Scene, items
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import ImproperError
from bayesviz.stats.core.quantity import REAL
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.live import drag, presenter
from bayesviz.ui.live.prior_handle import prior_grips
from bayesviz.ui.live.stage import Hand, Part, playhead, stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.controls import Slider

Draw = Callable[[Scenario], Scene]


def _settled(wanted: Axis, last: Axis, shown: Axis, by_hand: bool, upward: bool) -> Axis:
    """Keep the axis on screen while it serves."""
    if wanted.log != shown.log or wanted.ticks is not None:
        return wanted
    if by_hand:
        return wanted.stepped_from(shown, 0.42 if upward else 0.25)
    low, high = shown.place(wanted.low), shown.place(wanted.high)
    fits = np.all((low >= 0) & (high <= 1) & (high - low > 0.6))
    same = np.array_equal(wanted.low, last.low) and np.array_equal(wanted.high, last.high)
    return wanted.over(shown.low, shown.high) if same or fits else wanted


def picture(title: str, height: int = 340) -> Picture:
    """A blank picture that keeps to the axes now on screen. Its title is unique on its page."""
    now, page, tried = stage(), current().page, playhead() is not None
    if not now.main and not tried and current().running and now.fold == (now.presented or ""):
        now.main = title
    made = Picture(title, height)

    def settle(name: str, wanted: Axis) -> Axis:
        key = f"{page}:{title}:{name}"
        axis = presenter.frozen(wanted, len(made.axes)) if title == now.main else None
        if axis is None:
            known = now.axes.get(key)
            by_hand = tried or now.released
            axis = _settled(wanted, *known, by_hand, name.endswith("y")) if known else wanted
        if not tried:
            now.axes[key] = wanted, axis.overall()
        return axis

    made.settle = settle
    return made


def answer(draw: Draw, scenario: Scenario) -> Scene:
    """What a live part shows for one scenario, or why it has nothing to show."""
    try:
        return draw(scenario)
    except (NoAnswerError, ImproperError) as error:
        return [Message(str(error))]


@overload
def live(draw: Draw, /) -> None: ...
@overload
def live(
    *, batched: bool | Sequence[Slider] = False, to_end: bool = False
) -> Callable[[Draw], None]: ...
def live(
    draw: Draw | None = None, /, *, batched: bool | Sequence[Slider] = False, to_end: bool = False
) -> Any:
    """Show what a pure function gives for the scenario, and for each stop of a slider in the hand.

    If `batched`, it may be given all the stops at once, and the sliders listed may then have an
    array as their value. With `to_end`, taking hold of a slider sends its player to the last step.
    """

    def run(draw: Draw) -> None:
        now = stage()
        if now.offstage:
            return
        scene = answer(draw, current().scenario)
        if len(scene) == 1 and isinstance(scene[0], Message):
            reason = str(scene[0].text)
            scene, now.last_explanation = [] if reason == now.last_explanation else scene, reason
        controls = () if isinstance(batched, bool) else tuple(slider.key for slider in batched)
        _show(Part(now.fold, scene, draw, bool(batched), controls), to_end)

    return run(draw) if draw else run


def still(*scene: Item) -> None:
    """Show items that wait, dimmed, while a slider is held."""
    if not stage().offstage:
        _show(Part(stage().fold, scene))


def _show(part: Part, to_end: bool = False) -> None:
    now, session = stage(), current()
    place = sum(other.fold == part.fold for other in now.parts.values())
    key = widget_key(f"part:{session.page}:{part.fold}:{place}")
    now.parts[key] = part
    pictures = [item for item in items(part.scene) if isinstance(item, Picture)]
    now.concealing |= any(map(presenter.conceals, pictures))
    grips = []
    for shown in pictures:
        if shown.on_click:
            now.hands[f"click:{shown.title}"] = Hand(part.fold, _clicked(shown.on_click))
        if "handle" in shown.params and part.draw:
            grips = prior_grips(shown.axes["x"])
    part.revealed = presenter.as_revealed(part.scene)
    summary = session.scenario.data.summary
    data = packets.packet(
        part.revealed,
        designs=packets.designs(part.scene),
        part=key,
        fold=part.fold,
        live=part.draw is not None,
        revision=now.revision,
        main=now.main,
        subject=now.subject,
        series=crc32(np.hstack([np.ravel(number) for number in summary.parts]).tobytes()),
        toEnd=to_end,
        cue=now.cue,
        grips=grips,
    )

    hands = now.hands

    def acted() -> None:
        event = last_event(key, "act")
        drag.take(hands, str(event.get("key")), event)

    exported("part")(key=key, data=data, on_act_change=acted)


def _clicked(on_click: Callable[[float, float], object]) -> Callable[[Any], object]:
    def apply(place: Any) -> None:
        x, y = REAL.check(place, "A place").reshape(2).tolist()
        on_click(x, y)

    return apply
