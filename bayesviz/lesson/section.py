"""Running a lesson. The dashboard, lectures, handouts, notebooks and tests all do it here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from bayesviz.analysis import NoAnswerError
from bayesviz.charts.picture import Picture
from bayesviz.lesson.axes import Axes, FrozenAxes
from bayesviz.lesson.blocks import (
    Aside,
    Block,
    Draw,
    Fold,
    Heading,
    Hint,
    Lesson,
    Row,
    View,
    flattened,
)
from bayesviz.lesson.controls import Control, Controls, Slider, Switch, Tabs, TextBox
from bayesviz.lesson.revealing import ALL_CURVES, Reveal
from bayesviz.lesson.scene import Message, Note, Scene, Sentence, items
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import ImproperError
from bayesviz.stats.core.quantity import Domain

# A question that has no answer in a scenario is no fault. Its reason is shown in its place.
NO_ANSWER = (NoAnswerError, ImproperError)

# What a presenter, or a lecture's step, has set. They are stored with the lesson's own controls.
PRESENTED = TextBox("presented", "What to present", "", "")
REVEALED = Slider("revealed", "Curves revealed", ALL_CURVES, "", Domain(0, ALL_CURVES, whole=True))
HOLDING_BACK = Switch("unspoken", "Hold back the conclusion", False, "")
FROZEN = FrozenAxes("frozen axes", "Freeze axes", [], "")


def answer(draw: Draw, scenario: Scenario, controls: Controls, axes: Axes) -> Scene:
    """What a view shows, or why it has nothing to show."""
    try:
        return draw(scenario, controls, axes)
    except NO_ANSWER as reason:
        return [Message(str(reason))]


@dataclass(frozen=True, eq=False)
class DrawnView:
    """A view's scene, with all that is needed to draw it again at a slider's stops."""

    view: View
    # A copy of its own, whose `read` tells which of them it depends on.
    controls: Controls
    axes: Axes
    scene: Scene
    reveal: Reveal
    fold: str = ""

    @classmethod
    def still(cls, scene: Scene) -> "DrawnView":
        """A scene that belongs to no lesson."""
        return cls(View(lambda *_: scene, live=False), Controls(), Axes(), scene, Reveal())

    @cached_property
    def shown(self) -> Scene:
        """The scene without what a presenter is hiding."""
        return self.reveal.applied_to(self.scene)

    @property
    def pictures(self) -> dict[str, Picture]:
        return {item.title: item for item in items(self.scene) if isinstance(item, Picture)}


@dataclass(frozen=True)
class Section:
    """A page's main part, or one of its folds, worked out for one scenario."""

    lesson: Lesson
    scenario: Scenario
    controls: Controls
    axes: Axes
    blocks: list[Block]
    drawn: dict[View, DrawnView]
    reveal: Reveal
    # The page's folds, and the key of the one that this is, or "" for the main part.
    folds: dict[str, Fold]
    fold: str = ""

    @property
    def pictures(self) -> dict[str, Picture]:
        return {title: p for one in self.drawn.values() for title, p in one.pictures.items()}

    @property
    def main_picture(self) -> Picture | None:
        return self.pictures.get(self.reveal.main)

    def again(self, lesson: Lesson, scenario: Scenario, controls: Controls) -> "Section | None":
        """This section, if running that lesson would only give it again."""
        if lesson is not self.lesson or scenario is not self.scenario:
            return None
        now = Controls(controls.chosen, self.controls.presenting)
        for control in self.controls.declared.values():
            now.add(control)
        if (now.values, now.presenting) != (self.controls.values, controls.presenting):
            return None
        return replace(self, controls=now)

    def open_fold(self, key: str, controls: Controls, axes: Axes) -> "Section":
        """One of the page's folds. `controls` must hold the page's, which the fold may read."""
        lesson = self.folds[key].lesson
        blocks = lay_out(lesson, self.scenario, controls)
        return _section(lesson, self.scenario, controls, axes, blocks, self.folds, key)


def run(lesson: Lesson, scenario: Scenario, controls: Controls, axes: Axes) -> Section:
    """A lesson's main part or, on a projector, the part that the presenter has chosen."""
    blocks = lay_out(lesson, scenario, controls)
    folds = {block.key: block for block in flattened(blocks) if isinstance(block, Fold)}
    if not controls.presenting:
        return _section(lesson, scenario, controls, axes, blocks, folds)

    rows = (block for block in flattened(blocks) if isinstance(block, Row))
    of_page = [one for row in rows for one in row.members if isinstance(one, Control)]
    for control in PRESENTED, REVEALED, HOLDING_BACK, FROZEN:
        controls.add(control)
    axes.frozen = controls[FROZEN.key]
    fold = folds.get(controls[PRESENTED.key])
    if fold:
        controls.read.clear()
        blocks = [Heading(fold.label), *lay_out(fold.lesson, scenario, controls)]
    blocks = [block for block in blocks if not isinstance(block, Hint | Aside | Fold)]
    section = _section(lesson, scenario, controls, axes, blocks, folds, fold.key if fold else "")
    if fold:
        # The page's own controls are out of sight, so those that the fold follows come after it.
        read = controls.read.union(*(one.controls.read for one in section.drawn.values()))
        followed = [one for one in of_page if one.key in read and not isinstance(one, Tabs)]
        section.blocks.append(Row(*followed))
    return section


def lay_out(lesson: Lesson, scenario: Scenario, controls: Controls) -> list[Block]:
    """A lesson's blocks, as far as it has an answer."""
    blocks: list[Block] = []
    try:
        for block in lesson(scenario, controls):
            blocks.append(block)
    except NO_ANSWER as reason:
        blocks.append(Message(str(reason)))
    return blocks


def _section(
    lesson: Lesson,
    scenario: Scenario,
    controls: Controls,
    axes: Axes,
    blocks: list[Block],
    folds: dict[str, Fold],
    fold: str = "",
) -> Section:
    views = (block for block in flattened(blocks) if isinstance(block, View))
    drawn = dict(_draw(views, scenario, controls, axes))
    main = next((d.pictures[axes.main] for d in drawn.values() if axes.main in d.pictures), None)
    # A chart that has no series is revealed whole.
    reveal = Reveal(axes.main or "", max(len(main.series), 1) if main else 1)
    if controls.presenting:
        curves, holding_back = int(controls[REVEALED.key]), controls[HOLDING_BACK.key]
        reveal = replace(reveal, curves=curves, holding_back=holding_back)
    if reveal.concealing:
        blocks = [block for block in blocks if not isinstance(block, Sentence | Note)]
    drawn = {view: replace(one, reveal=reveal, fold=fold) for view, one in drawn.items()}
    return Section(lesson, scenario, controls, axes, blocks, drawn, reveal, folds, fold)


def _draw(
    views: Iterable[View], scenario: Scenario, controls: Controls, axes: Axes
) -> Iterable[tuple[View, DrawnView]]:
    last_scene: Scene = []
    for view in views:
        own = controls.copy()
        scene = answer(view.draw, scenario, own, axes)
        # Two views that have no answer for the same reason give it once.
        repeated = len(scene) == 1 and isinstance(scene[0], Message) and scene == last_scene
        yield view, DrawnView(view, own, axes, [] if repeated else scene, Reveal())
        last_scene = scene
