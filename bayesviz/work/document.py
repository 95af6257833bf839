"""What a visitor has on screen: a scenario, the table behind its data, and the pages' controls."""

import textwrap
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from bayesviz.examples import DEFAULT_EXAMPLE, EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry

# Each page's controls, by key.
Controls = dict[str, dict[str, Any]]
# The sources whose rows a person supplies.
OWN_SOURCES = ("typed", "uploaded")
# These pages have no use for the scenario, so their controls outlast it.
STANDALONE_PAGES = ("events", "exercises")
# Where a page needs data of its own to make its point, for a visitor who has chosen none.
OPENING_EXAMPLES = {"groups": "beta-blocker", "gibbs": "penguins"}
_SOURCE_TITLES = {"summary": "Data from sliders", "simulated": "Simulated data"}

# A scenario never changes, so every visitor can start from the same few.
example_scenario = cache(Scenario.from_example)


@dataclass(frozen=True, eq=False)
class Document:
    """Only `controls` changes in place. Any other change makes a new document."""

    scenario: Scenario
    controls: Controls = field(default_factory=dict)
    # The text or file that was last read, and a later one that has a problem or an open question.
    table: Entry | None = None
    pending: Entry | None = None
    # "typed" or "uploaded" while the sidebar waits for such data, and the earlier ones stay in use.
    awaiting: str = ""
    # The words that the table's header supplied. The scenario's other words are the person's.
    suggested: dict[str, str] = field(default_factory=dict)
    # Whether the data picked the model, and may pick another.
    model_guessed: bool = False

    @property
    def source(self) -> str:
        """The source of data that the sidebar shows."""
        if self.awaiting:
            return self.awaiting
        return "typed" if self.scenario.withheld else self.scenario.data_spec["source"]

    @property
    def table_in_use(self) -> Entry | None:
        """The table, unless the data now come from another source."""
        if self.table and self.table.source == self.scenario.data_spec["source"]:
            return self.table
        return None

    @property
    def entry(self) -> Entry | None:
        """The text or file that the sidebar shows."""
        for entry in self.pending, self.table:
            if entry and entry.source == self.source:
                return entry
        return None

    @property
    def model_is_chosen(self) -> bool:
        """Whether new data must fit the model, or may pick their own."""
        opening = self.scenario.example in (DEFAULT_EXAMPLE, *OPENING_EXAMPLES.values())
        if opening:
            return False
        return not self.model_guessed or bool(self.scenario.own_priors)

    @property
    def title(self) -> str:
        """What its owner would know it by."""
        scenario, table = self.scenario, self.table_in_use
        if scenario.example and not scenario.own_data:
            return EXAMPLES[scenario.example].title
        if story := scenario.nouns.get("story"):
            data = textwrap.shorten(story, 40, placeholder="…")
        elif table:
            data = table.file_name or scenario.words.data(scenario.data.summary)
        elif scenario.data.empty:
            data = "No data"
        else:
            data = _SOURCE_TITLES.get(scenario.data_spec["source"], "Observations")
        return f"{data} ({scenario.model.title})"

    def with_scenario(self, scenario: Scenario) -> Self:
        """With the controls that still apply. Another model or example starts with none."""
        old = self.scenario
        if (old.example, old.model.id) != (scenario.example, scenario.model.id):
            return replace(self, scenario=scenario, controls={})
        controls = {page: dict(values) for page, values in self.controls.items()}
        for look in {prior.look for prior in old.priors} - {p.look for p in scenario.priors}:
            controls.get("evidence", {}).pop(f"weight:{look}", None)
        if old.groups and scenario.groups and old.groups.names != scenario.groups.names:
            _follow_groups(controls.setdefault("groups", {}), old, scenario)
        return replace(self, scenario=scenario, controls=controls)

    def arranged_as(self, other: "Document") -> Self:
        """With the other's open folds and standalone pages, which belong to no scenario."""
        controls = {page: dict(values) for page, values in self.controls.items()}
        for page, values in other.controls.items():
            if page in STANDALONE_PAGES:
                controls[page] = dict(values)
            else:
                folds = {key: value for key, value in values.items() if key.startswith("fold:")}
                controls[page] = controls.get(page, {}) | folds
        return replace(self, controls=controls)


def _follow_groups(controls: dict[str, Any], old: Scenario, new: Scenario) -> None:
    """The two compared groups are stored by place, so find them again by name."""
    assert old.groups and new.groups  # noqa: PT018
    first = controls.get("a", 0)
    places = {"a": first, "b": controls.get("b", 1 if first == 0 else 0)}
    for key, place in places.items():
        controls.pop(key, None)
        if place in range(len(old.groups)) and old.groups.names[int(place)] in new.groups.names:
            controls[key] = new.groups.names.index(old.groups.names[int(place)])
