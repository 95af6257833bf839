"""Changes to a lecture that is being written. Each gives a new one, or raises ValueError."""

import json
from dataclasses import replace as replaced
from itertools import count
from typing import Any

from msgspec.structs import replace

from bayesviz.course.lectures import files
from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.reading import Spec

# These belong to a step, and the rest of a scenario's spec is shared.
_OF_STEP = ("focus", "parameter", "group")


def _spec(scenario: Scenario) -> Spec:
    """As a lecture holds it: without what its example supplies, so that its file is short."""
    spec = json.loads(links.as_json(scenario.spec))
    if scenario.from_upload:
        spec["private"] = True
    # Only the values count, so an edit to the text that they were typed as would do nothing.
    spec["data"].pop("text", None)
    supplied = Scenario.from_example(scenario.example).spec if scenario.example else {}
    return {
        key: value
        for key, value in spec.items()
        if key not in _OF_STEP
        and value is not None
        and (key == "example" or value != supplied.get(key))
    }


def _priors(scenario: Scenario) -> list[Spec]:
    return json.loads(links.as_json([prior.entry for prior in scenario.priors]))


def same_model_and_data(one: Scenario, other: Scenario) -> bool:
    """Whether steps about these two would share one of a lecture's scenarios."""
    first, second = (_spec(each) | {"priors": None, "nouns": None} for each in (one, other))
    return first == second


def _within_size(lecture: Lecture) -> Lecture:
    if len(files.to_file(lecture)) > files.LARGEST_FILE:
        raise ValueError(
            f"These data would take the lecture past its limit of {files.LARGEST_FILE // 10**6} MB."
            " Use their summary instead: choose Sliders under Data."
        )
    return lecture


def with_view(lecture: Lecture, place: int, step: Step, scenario: Scenario | None) -> Lecture:
    """Put a step at a place, or at the end. It shares a scenario that has its model and data.

    That scenario keeps its priors, and takes the step's words, which are the newer.
    """
    scenarios, held = dict(lecture.scenarios), dict[str, Any]()
    if scenario:
        alike = (n for n, one in lecture.shared.items() if same_model_and_data(one, scenario))
        if (name := next(alike, None)) is None:
            stem = scenario.example or scenario.model.id
            names = (f"{stem}-{i}" if i > 1 else stem for i in count(1))
            name = next(name for name in names if name not in scenarios)
            scenarios[name] = _spec(scenario)
        else:
            shared = lecture.shared[name]
            if _priors(scenario) != _priors(shared):
                held["priors"] = _priors(scenario)
            if scenario.nouns != shared.nouns:
                scenarios[name] = scenarios[name] | {"nouns": dict(scenario.nouns.items())}
        prior = scenario.prior.name if scenario.focus else ""
        held |= {"scenario": name, "prior": prior, "parameter": scenario.j, "group": scenario.group}
    steps = list(lecture.steps)
    steps[place : place + 1] = [replace(step, **held)]
    return _within_size(_tidied(lecture, steps, scenarios))


def with_scenario(lecture: Lecture, name: str, scenario: Scenario) -> Lecture:
    """Change a scenario for every step that shares it."""
    old = lecture.shared[name]
    same_model = (old.model.id, len(old.model.parameters)) == (
        scenario.model.id,
        len(scenario.model.parameters),
    )
    # A renamed prior is still the same one.
    by_look = {prior.look: prior.name for prior in scenario.priors}
    renamed = {prior.name: by_look.get(prior.look, "") for prior in old.priors}

    def following(step: Step) -> Step:
        if step.scenario != name:
            return step
        if step.group is not None and step.group >= len(scenario.groups or ()):
            step = replace(step, group=None)
        if not same_model:
            return replace(step, priors=[], prior="", parameter=0)
        return step if step.priors else replace(step, prior=renamed.get(step.prior, ""))

    scenarios = lecture.scenarios | {name: _spec(scenario)}
    return _within_size(lecture.revised(map(following, lecture.steps), scenarios))


def with_step(lecture: Lecture, place: int, **fields: Any) -> Lecture:
    steps = list(lecture.steps)
    steps[place] = replace(steps[place], **fields)
    return lecture.revised(steps)


def moved(lecture: Lecture, place: int, to: int) -> Lecture:
    steps = list(lecture.steps)
    steps.insert(max(to, 0), steps.pop(place))
    return lecture.revised(steps)


def without_step(lecture: Lecture, place: int) -> Lecture:
    steps = [step for i, step in enumerate(lecture.steps) if i != place]
    return _tidied(lecture, steps, lecture.scenarios)


def retitled(lecture: Lecture, title: str) -> Lecture:
    if not title.strip():
        raise ValueError("A lecture needs a title.")
    return replaced(lecture, title=title)


def _tidied(lecture: Lecture, steps: list[Step], scenarios: dict[str, Spec]) -> Lecture:
    """A scenario goes with its last step, so that no data stay in a file unseen."""
    used = {step.scenario for step in steps}
    return lecture.revised(steps, {n: spec for n, spec in scenarios.items() if n in used})
