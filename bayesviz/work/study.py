"""A scenario, with everything that its owner has set around it or put aside."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.reading import Spec
from bayesviz.work.brought import Brought

# Each page's controls, by key.
Controls = dict[str, dict[str, Any]]
# The sources whose rows a person supplies.
OWN_ROWS = ("typed", "uploaded")
# Where text or a file waits, with the choices made about it, while its rows have been added to.
BEFORE_EDITS = "before edits"


@dataclass(frozen=True, eq=False)
class Study:
    scenario: Scenario
    controls: Controls = field(default_factory=dict)
    # By source: the text or file behind its data, and the data that it held when it was left.
    brought: dict[str, Brought] = field(default_factory=dict)
    data_aside: dict[str, Spec] = field(default_factory=dict)
    # Priors as they were before their kind was changed, by editor and kind.
    kinds_aside: dict[str, Spec] = field(default_factory=dict)
    # The nouns that the data's labels supplied. Any others are the owner's, or the example's.
    suggested: dict[str, str] = field(default_factory=dict)
    # Whether the model was picked for the data, and nobody has chosen one since.
    guessed: bool = False
    awaiting_file: bool = False
    # Numbers the visitor's own pieces of work. Each may have been tried under several models.
    topic: int = 0
    # The record of the study whose posteriors are this one's priors.
    first: Any = None

    @property
    def source(self) -> str:
        """Where the next data are to come from."""
        waiting = self.awaiting_file or self.scenario.withheld
        return "uploaded" if waiting else self.scenario.data_spec["source"]

    @property
    def has_own_data(self) -> bool:
        scenario, example = self.scenario, EXAMPLES.get(self.scenario.example or "")
        if scenario.data_spec["source"] == "summary":
            return not (example and scenario.data_spec == example.data)
        return self.source in OWN_ROWS

    @property
    def place(self) -> str:
        """Studies with one place are stages of one piece of work, and only the last is shelved."""
        scenario = self.scenario
        origin = f"own {self.topic}" if self.brought else scenario.example or "other"
        return f"{origin}:{scenario.model.id}:{len(scenario.model.parameters)}"

    @property
    def data_to_keep(self) -> Spec:
        """The data, as they are put aside."""
        scenario = self.scenario
        names = scenario.model.constants.get("names")
        return {"data": scenario.data_spec, "names": names, "group": scenario.group}

    def edited(self, scenario: Scenario, may_rescale: bool = True) -> Study:
        """After a change that came from no text or file."""
        spec = scenario.data_spec
        if spec is self.scenario.data_spec:
            return replace(self, scenario=scenario)
        if may_rescale and spec["source"] != "simulated" and scenario.off_scale:
            scenario = scenario.rescaled()
        study = self.leaving(spec["source"])
        if spec["source"] in OWN_ROWS:
            study = replace(study, data_aside=without(study.data_aside, "summary"))
        return replace(study, scenario=scenario, brought=without(self.brought, spec["source"]))

    def leaving(self, new_source: str) -> Study:
        """With the data put aside, if those that come next are from another source."""
        source = self.scenario.data_spec["source"]
        aside = {} if source in (new_source, "withheld") else {source: self.data_to_keep}
        return replace(self, data_aside=self.data_aside | aside, awaiting_file=False)

    def forgetting(self, prefix: str) -> Study:
        """Without the kinds of a removed prior or part, whose keys the next new one takes over."""
        kinds = {key: spec for key, spec in self.kinds_aside.items() if not key.startswith(prefix)}
        return replace(self, kinds_aside=kinds)

    def without_prior(self) -> Study:
        look = self.scenario.prior.look
        controls = {
            page: without(values, f"weight:{look}") for page, values in self.controls.items()
        }
        return replace(self, scenario=self.scenario.without_prior(), controls=controls)


def without(entries: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if name != key}


def folds(controls: Controls) -> Controls:
    return {
        page: {key: value for key, value in values.items() if key.startswith("fold:")}
        for page, values in controls.items()
    }
