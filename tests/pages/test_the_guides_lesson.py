"""The lesson in docs/adding-a-lesson.md works as it is printed."""

import re
from types import SimpleNamespace

from bayesviz.lesson.catalogue import LESSONS
from tests.pages.driving import ROOT, assert_sound, run_page
from tests.pages.held import assert_held_equals_released


def test_it_passes_its_own_test_and_those_of_every_lesson(monkeypatch):
    guide = (ROOT / "docs" / "adding-a-lesson.md").read_text(encoding="utf-8")
    page, test = {"__name__": "width"}, {}
    for code, names in zip(
        re.findall(r"```python(.*?)```", guide, re.S), (page, test), strict=True
    ):
        exec(code, names)
    monkeypatch.setitem(LESSONS, "width", SimpleNamespace(lesson=page["page"], uses_scenario=True))
    test["test_four_times_the_coins_data"]()
    run = run_page("width", "coal")
    assert_sound(run)
    assert_held_equals_released(run, count=1)
