"""The kinds of control that a lesson can declare, and their values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias, TypeVar

from bayesviz.charts.picture import LAST
from bayesviz.lesson.slider_stops import Span, stops
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import LEVELS, Domain, Quantity

T = TypeVar("T")
# Gives the scenario in which something has a new value. It raises ValueError to refuse the value.
Change: TypeAlias = Callable[[Scenario, Any], Scenario]


@dataclass(frozen=True)
class Control(ABC, Generic[T]):
    """Links and lectures store its value under its `key`, so a released key must never change."""

    key: str
    label: str
    default: T
    help: str

    @abstractmethod
    def accepts(self, value: Any) -> bool:
        """Whether a stored value, which may come from anyone, is one that it can have."""


C = TypeVar("C", bound=Control[Any])


@dataclass(frozen=True)
class Slider(Control[float]):
    """A number, which the charts follow while it is dragged."""

    domain: Domain
    # What the track covers, by default the whole domain. A typed value may lie beyond it.
    span: Span | None = None
    log: bool = False
    # The colour of the curve that it moves.
    color: str = ""

    @classmethod
    def like(cls, quantity: Quantity, key: str, label: str, default: float, help: str) -> "Slider":
        """A slider with the domain and the range of a model's quantity."""
        return cls(
            key, label, float(default), help, quantity.domain, quantity.typical, quantity.log
        )

    def accepts(self, value: Any) -> bool:
        is_number = isinstance(value, float) or (type(value) is int and abs(value) < 2**63)
        return is_number and bool(self.domain.holds(float(value)))

    @property
    def track(self) -> Span:
        return self.span or (self.domain.low, self.domain.high)

    @property
    def stops(self) -> tuple[float, ...]:
        return stops(self.track, self.log, self.domain.whole)


def level_slider(help: str, color: str = "") -> Slider:
    """The probability that a lesson's intervals hold."""
    return Slider("level", "Interval level", 0.95, help, LEVELS, (0.5, 0.99), color=color)


@dataclass(frozen=True, kw_only=True)
class ScenarioSlider(Slider):
    """A slider for one of the scenario's own numbers. Its `default` is that number."""

    change: Change
    # What a typed value does, if that differs from a dragged one.
    change_typed: Change | None = None
    # Whether the track keeps the range on screen while that still holds the value.
    steady: bool = True

    def checked(self, change: Change) -> Change:
        """The same change, refusing a value that lies outside the slider's domain."""
        return lambda scenario, value: change(scenario, self.domain.check_one(value, "It"))


def quantity_slider(
    scenario: Scenario, quantity: Quantity, key: str, value: float, change: Change, **options: Any
) -> ScenarioSlider:
    """A slider for a model's quantity, labelled in the story's words."""
    usual: dict[str, Any] = {"help": "", "span": quantity.typical, "log": quantity.log}
    label = scenario.words.label(quantity)
    return ScenarioSlider(
        f"{key}:{quantity.key}",
        label,
        value,
        domain=quantity.domain,
        change=change,
        **usual | options,
    )


@dataclass(frozen=True)
class Choice(Control[str]):
    """One of a few options, as a row of buttons."""

    options: Sequence[str]
    # A drop-down list in place of the buttons.
    menu: bool = False
    # What to show for an option, if not the word that links store.
    labels: Mapping[str, str] = field(default_factory=dict)

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.options


class Tabs(Choice):
    """Which of a lesson's questions is on screen."""


@dataclass(frozen=True)
class Pick(Control[int]):
    """One of some named things. Its value is a number, so a person's names stay out of links."""

    options: Mapping[int, str]

    def accepts(self, value: Any) -> bool:
        return type(value) is int and value in self.options


@dataclass(frozen=True)
class Switch(Control[bool]):
    """On or off."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool)


@dataclass(frozen=True)
class TextBox(Control[str]):
    """A line of text, or several."""

    longest: int = 200
    multiline: bool = False

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) <= self.longest


@dataclass
class Controls:
    """A lesson's controls. It declares each with `add`, and reads a value as `controls[key]`."""

    # What a person, a link or a lecture's step has set.
    chosen: Mapping[str, Any] = field(default_factory=dict)
    # Whether the lesson is on a projector, where there is less room.
    presenting: bool = False
    declared: dict[str, Control[Any]] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    # The keys whose values have been read, which tells what a chart depends on.
    read: set[str] = field(default_factory=set)
    # During a drag, the step that the view's player is on.
    playhead: int = LAST

    def add(self, control: C) -> C:
        """Declare a control. It has its default unless a value that it accepts has been chosen."""
        value = self.chosen.get(control.key, control.default)
        self.declared[control.key] = control
        self.values[control.key] = value if control.accepts(value) else control.default
        return control

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return self.values[key]

    def get(self, key: str) -> Any:
        """The value of a control that only some scenarios have, or else None."""
        return self[key] if key in self.values else None

    @property
    def refused(self) -> list[Control[Any]]:
        """The controls whose chosen value isn't one that they accept."""
        chosen = (control for key, control in self.declared.items() if key in self.chosen)
        return [control for control in chosen if not control.accepts(self.chosen[control.key])]

    @property
    def shown_defaults(self) -> dict[str, float]:
        """The values of the sliders that nobody has set.

        Some are worked out from the scenario. A page keeps them from then on, or letting go of
        one slider would move another.
        """
        sliders = (key for key, control in self.declared.items() if isinstance(control, Slider))
        return {key: self.values[key] for key in sliders if key not in self.chosen}

    def copy(self, **values: Any) -> "Controls":
        """A copy, with other values for some keys. Nothing in it has been read yet."""
        return replace(self, declared=dict(self.declared), values=self.values | values, read=set())
