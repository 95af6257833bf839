"""What a visitor's browser now shows. None of it is their work, and all of it can be lost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bayesviz.charts.picture import Picture
from bayesviz.lesson.axes import HeldAxis
from bayesviz.lesson.blocks import why_prior_is_ignored
from bayesviz.lesson.revealing import Reveal
from bayesviz.lesson.section import DrawnView, Section
from bayesviz.scenario import Scenario


@dataclass(frozen=True)
class Draggable:
    """A control on screen: the fold that it is in, and what a released or a typed value does."""

    fold: str
    apply: Callable[[Any], object]
    typed: Callable[[str], object] | None = None
    label: str = ""


@dataclass
class Screen:
    # These stay as they are while the subject does: each page's axes, each slider's range, and
    # the default of each of a page's sliders that has been shown.
    subject: str = ""
    axes: dict[str, dict[tuple[str, str], HeldAxis]] = field(default_factory=dict)
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)
    defaults: dict[str, dict[str, float]] = field(default_factory=dict)
    # Names the data and the priors that those defaults were worked out from.
    defaults_for: object = None

    # The last run's sections for this scenario. One that would come out the same is shown again.
    earlier: list[Section] = field(default_factory=list)

    # The token of each control's latest value, which tells it that this has been answered.
    tokens: dict[str, object] = field(default_factory=dict)
    # The control that was let go to cause this run, so that the axes stay as its frame had them.
    released: str = ""
    # Counts runs, so that frames worked out for an earlier page are never shown.
    revision: int = 0

    # What this run has drawn. Sections go by the key of their fold.
    sections: dict[str, Section] = field(default_factory=dict)
    draggables: dict[str, Draggable] = field(default_factory=dict)
    parts: dict[str, DrawnView] = field(default_factory=dict)
    # What a dialog has made of a handout. Like the dialog, it lasts until the next run.
    handout: object = None

    @property
    def lesson(self) -> Section | None:
        """The lesson's main part or, on a projector, the part that is presented."""
        return next(iter(self.sections.values()), None)

    @property
    def why_prior_is_ignored(self) -> str:
        return why_prior_is_ignored(self.lesson.blocks) if self.lesson else ""

    @property
    def pictures(self) -> dict[str, Picture]:
        return {title: p for part in self.parts.values() for title, p in part.pictures.items()}

    @property
    def reveal(self) -> Reveal:
        return self.lesson.reveal if self.lesson else Reveal()

    def begin(self, scenario: Scenario) -> None:
        """Start a run of the whole page."""
        subject = f"{scenario.example}:{scenario.model.id}:{scenario.j}"
        latest = self.sections.values() or self.earlier
        self.earlier = [section for section in latest if section.scenario is scenario]
        if subject != self.subject:
            self.earlier = []
            self.subject, self.axes, self.spans, self.defaults_for = subject, {}, {}, None
        # Other data, or more priors, call for other defaults. No slider changes either.
        source = scenario.data_spec["source"]
        given = (
            None if source in ("summary", "simulated") else float(scenario.data.summary.total.sum())
        )
        if (source, given, len(scenario.priors)) != self.defaults_for:
            self.defaults, self.defaults_for = {}, (source, given, len(scenario.priors))
        self.revision += 1
        self.sections, self.draggables, self.parts, self.handout = {}, {}, {}, None

    def begin_fold(self, fold: str) -> None:
        """Start a run of one fold, without the rest of the page."""
        self.revision += 1
        self.draggables = {key: one for key, one in self.draggables.items() if one.fold != fold}
        self.parts = {key: part for key, part in self.parts.items() if part.fold != fold}
