"""A lecture and its steps. Both are immutable, and a lecture is always valid."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bayesviz.course.lectures.questions import Question
from bayesviz.course.lectures.subject import UNUSED
from bayesviz.scenario import Scenario, format, links
from bayesviz.scenario.reading import Spec, one_of

VERSION = 1
MOST_STEPS, MOST_SCENARIOS = 60, 20
LONGEST_TITLE, LONGEST_TEXT = 100, 3000
# As many curves as any chart has, and a player's last frame, however many it has.
ALL_CURVES, LAST_FRAME = 99, -1

Name = Annotated[str, Meta(max_length=LONGEST_TITLE)]
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class Step(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    title: Name
    page: Name = "update"
    # The name of one of the lecture's scenarios. A page that uses none needs none.
    scenario: Name = ""
    # Priors that this step has in place of the scenario's, and the name of the selected one.
    priors: list[Spec] = []
    prior: Name = ""
    parameter: Annotated[int, Meta(ge=0)] = 0
    # Of data in groups, the one that is shown, in place of all together.
    group: Annotated[int, Meta(ge=0)] | None = None
    # The fold that is shown in place of the page's main chart.
    fold: Name = ""
    controls: format.Controls = {}
    # How many curves show at first, and the player's first frame.
    curves: Annotated[int, Meta(ge=0, le=ALL_CURVES)] | None = None
    player: Annotated[int, Meta(ge=LAST_FRAME, le=10**6)] | None = None
    # The frame at which a clicker leaves the player, and how many each press moves it. With 0,
    # ten presses take a long one to its end.
    until: Annotated[int, Meta(ge=LAST_FRAME, le=10**6)] = LAST_FRAME
    stride: Annotated[int, Meta(ge=0, le=10**6)] = 0
    # The slider that can be dragged in a handout.
    slider: Name = ""
    text: Text = ""
    # What is said once everything has been revealed.
    after: Text = ""
    note: Text = ""
    question: Question | None = None

    def __post_init__(self) -> None:
        if not self.title.strip():
            raise ValueError("A step needs a title.")

    @property
    def first_curves(self) -> int:
        """Unless a step says otherwise, a question comes before any curve but a lone prior."""
        if self.curves is not None:
            return self.curves
        return int(self.page == "update" and not self.fold) if self.question else ALL_CURVES

    def showing(self, other: "Step") -> "Step":
        """With the other's view, and its own words."""
        words = "title", "text", "after", "note", "question", "until", "stride"
        kept = {name: getattr(self, name) for name in words}
        if other.curves is None and self.curves is not None:
            kept["curves"] = self.curves
        if other.page == self.page and not other.slider:
            kept["slider"] = self.slider
        return msgspec.structs.replace(other, **kept)


class _Outline(Struct, forbid_unknown_fields=True):
    version: int
    title: Name
    scenarios: Annotated[dict[Name, Spec], Meta(max_length=MOST_SCENARIOS)] = {}
    steps: Annotated[list[Spec], Meta(max_length=MOST_STEPS)] = []


class _Shared(Struct, forbid_unknown_fields=True):
    example: str = ""
    model: Spec = {}
    priors: list[Spec] = []
    data: Spec = {}
    nouns: Spec = {}
    # True if it was made from an upload, and so may leave only with consent. What was made from
    # typed data only stays out of the address.
    private: bool | Literal["typed"] = False


def _with_looks(priors: list[Spec]) -> list[Spec]:
    return [{"look": place} | prior for place, prior in enumerate(priors)]


def built(shared: Spec) -> Scenario:
    """A lecture's scenario. Its example supplies whatever it leaves out."""
    format.check(shared, _Shared)
    spec = Scenario.from_example(shared["example"]).spec if "example" in shared else {}
    spec = spec | {"focus": 0, "parameter": 0} | shared
    private = spec.pop("private", False)
    if private:
        spec["private"] = "uploaded" if private is True else private
    if "model" in spec:
        spec["model"] = {"constants": {}} | spec["model"]
    if "priors" in spec:
        spec["priors"] = _with_looks(spec["priors"])
    spec = json.loads(links.as_json(spec))
    format.check(spec, format.ScenarioJson)
    return Scenario.from_spec(spec)


@dataclass(frozen=True)
class Lecture:
    title: str
    scenarios: dict[str, Spec] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()

    def __post_init__(self) -> None:
        if len(self.steps) > MOST_STEPS or len(self.scenarios) > MOST_SCENARIOS:
            raise ValueError(
                f"A lecture holds up to {MOST_STEPS} steps and {MOST_SCENARIOS} scenarios."
            )

    @classmethod
    def from_document(cls, document: Any) -> "Lecture":
        """From plain values that may come from anyone. Raises ValueError, naming the place."""
        format.check(document if isinstance(document, dict) else {}, format.Versioned)
        if document["version"] != VERSION:
            raise ValueError(
                f"It has format version {document['version']}, and this bayesviz reads {VERSION}."
            )
        outline = _converted(document, _Outline, "")
        steps = (_converted(s, Step, f"Step {i}: ") for i, s in enumerate(outline.steps, 1))
        lecture = cls(outline.title, outline.scenarios, tuple(steps))
        lecture.views  # noqa: B018
        return lecture

    @cached_property
    def document(self) -> Spec:
        steps = msgspec.to_builtins(self.steps)
        return {
            "version": VERSION,
            "title": self.title,
            "scenarios": self.scenarios,
            "steps": steps,
        }

    @cached_property
    def fingerprint(self) -> str:
        return sha256(links.as_json(self.document)).hexdigest()[:16]

    @cached_property
    def shared(self) -> dict[str, Scenario]:
        scenarios = {}
        for name, spec in self.scenarios.items():
            try:
                scenarios[name] = built(spec)
            except ValueError as error:
                raise ValueError(f"Scenario “{name}”: {error}") from None
        return scenarios

    @cached_property
    def views(self) -> tuple[links.Saved, ...]:
        """Each step's scenario, page and controls."""
        views, shared = [], self.shared
        for place, step in enumerate(self.steps, 1):
            try:
                links.check_controls(step.controls)
                views.append(links.Saved(_scenario_of(step, shared), step.page, step.controls))
            except ValueError as error:
                raise ValueError(f"Step {place}: {error}") from None
        return tuple(views)

    @property
    def uploads(self) -> list[str]:
        """The scenarios that hold something from an upload."""
        return [name for name, one in self.shared.items() if one.from_upload]

    @property
    def private(self) -> bool:
        return bool(self.uploads)

    def revised(
        self, steps: Iterable[Step] | None = None, scenarios: dict[str, Spec] | None = None
    ) -> "Lecture":
        """Only the scenarios that have changed are built again."""
        scenarios = self.scenarios if scenarios is None else scenarios
        lecture = Lecture(self.title, scenarios, self.steps if steps is None else tuple(steps))
        vars(lecture)["shared"] = {
            name: self.shared[name] if spec is self.scenarios.get(name) else built(spec)
            for name, spec in scenarios.items()
        }
        lecture.views  # noqa: B018
        return lecture

    def require_pages(self, pages: Mapping[str, bool]) -> None:
        """`pages` are those that exist, each with whether it uses a scenario."""
        for place, step in enumerate(self.steps, 1):
            if step.page not in pages:
                raise ValueError(
                    f"Step {place}: There is no page '{step.page}'. Choose from: "
                    f"{', '.join(pages)}."
                )
            if pages[step.page] and not step.scenario:
                raise ValueError(f"Step {place}: Its page needs a 'scenario'.")


def _scenario_of(step: Step, shared: dict[str, Scenario]) -> Scenario:
    if not step.scenario:
        return UNUSED
    scenario = one_of(step.scenario, "scenario", shared)
    if step.priors:
        spec = {"model": scenario.spec["model"], "priors": step.priors, "data": links.WITHHELD}
        scenario = replace(scenario, priors=built(spec).priors)
    if step.group is not None:
        if step.group >= len(scenario.groups or ()):
            raise ValueError(f"Its data have no group {step.group}. Groups count from 0.")
        scenario = scenario.with_group(step.group)
    places = {prior.name: place for place, prior in enumerate(scenario.priors)}
    focus = one_of(step.prior, "prior", places) if step.prior else 0
    return replace(scenario, focus=focus, j=scenario.model.parameter_index(step.parameter))


def _converted(value: Spec, form: Any, place: str) -> Any:
    try:
        return msgspec.convert(value, form)
    except msgspec.ValidationError as error:
        message = str(error)
        if isinstance(error.__cause__, ValueError):
            message = str(error.__cause__)
        elif unknown := re.search(r"unknown field `(.{0,40}?)`", message):
            message = f"There is no field '{unknown[1]}' here."
        elif message.endswith(".kind`"):
            message = "A question's kind is choice, number or sketch."
        else:
            message = format.in_words(message, value)
        raise ValueError(place + message) from None
