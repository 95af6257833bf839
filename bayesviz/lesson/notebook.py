"""Running a page's lesson from Python, by the page's name."""

from typing import Any

from bayesviz.charts.picture import Picture
from bayesviz.lesson.axes import Axes
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.controls import Controls
from bayesviz.lesson.scene import Message, items
from bayesviz.lesson.section import Section, run
from bayesviz.scenario import Scenario


def open_lesson(page: str, scenario: Scenario | str, fold: str = "", **chosen: Any) -> Section:
    """A page's main part or one of its folds, for a scenario or an example's name.

    Keywords set its controls. Unlike a link's, one that is unknown or invalid raises ValueError.
    """
    lesson = LESSONS[page].lesson if page in LESSONS else None
    if lesson is None:
        names = ", ".join(name for name, known in LESSONS.items() if known.lesson)
        raise ValueError(f"Choose a page from: {names}.")
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    section = run(lesson, scenario, Controls(chosen), Axes())
    if fold and fold not in section.folds:
        raise ValueError(f"Choose a fold from: {', '.join(section.folds)}.")
    if fold:
        section = section.open_fold(fold, section.controls.copy(), Axes())
    if not section.drawn:
        raise ValueError(why_empty(section))
    controls = section.controls
    for key in chosen.keys() - controls.declared.keys():
        raise ValueError(f"There is no control “{key}”. Choose from: {', '.join(controls.values)}.")
    for control in controls.refused:
        raise ValueError(f"{chosen[control.key]!r} isn't a value that “{control.label}” can have.")
    return section


def why_empty(section: Section) -> str:
    """The reason that a lesson gives for showing no chart."""
    scenes = (item for drawn in section.drawn.values() for item in items(drawn.scene))
    reasons = (one.text for one in (*section.blocks, *scenes) if isinstance(one, Message))
    return str(next(reasons, "It has no chart."))


def main_picture(page: str, scenario: Scenario | str, **chosen: Any) -> Picture:
    """A page's first chart. On Groups it is the contrast of two, unless `contrast` is None."""
    place = 0
    if page == "groups" and chosen.setdefault("view", "Two groups") == "Two groups":
        if chosen.get("contrast", "") is None:
            del chosen["contrast"]
        else:
            place = 1
    section = open_lesson(page, scenario, **chosen)
    if section.main_picture is None:
        raise ValueError(why_empty(section))
    return list(section.pictures.values())[place] if place else section.main_picture
