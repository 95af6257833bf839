"""The changes of data, model and prior that a person can make. Each gives a new document."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA, simulated_like
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.scenario.format import MOST_ROWS
from bayesviz.scenario.listing import as_summaries, written_out
from bayesviz.scenario.priors import posterior_as_prior
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.scenario.scenario import build_model
from bayesviz.stats.models import MODELS, Model
from bayesviz.work.document import OWN_SOURCES, Document

# These words describe the data, and so hold under any model.
_NOUNS_OF_DATA = ("quantity", "unit")


def with_entry(document: Document, entry: Entry) -> Document:
    """Take typed text or a file as the data. Until it can be read, the earlier data stay."""
    model = document.scenario.model if document.model_is_chosen else None
    read = _read(document, entry, model)
    return read or replace(document, pending=entry, awaiting=entry.source)


def _read(document: Document, entry: Entry, model: Model | None) -> Document | None:
    """The entry's data under the reference prior, with what the person has set and still holds."""
    outcome, old = read_entry(entry, model), document.scenario
    if outcome.spec is None or outcome.model is None:
        return None
    fresh = Scenario.for_own_data(outcome.model, outcome.spec, outcome.nouns)
    scenario = _with_own_settings(fresh, old)
    if _continues(old, scenario):
        words = _own_words(document, scenario.model)
        scenario = scenario.with_nouns(scenario.nouns | words).following_group(old)
        if _same_parameters(old.model, scenario.model):
            scenario = replace(scenario, j=old.j)
    else:
        document = replace(document, controls={})
    # Whatever is carried over from an upload's scenario is as private as the upload.
    is_from_upload = old.from_upload and scenario is not fresh
    scenario = _private(scenario, "uploaded" if is_from_upload else entry.source)
    return replace(
        document.with_scenario(scenario),
        table=entry,
        pending=None,
        awaiting="",
        suggested=outcome.nouns,
        model_guessed=model is None,
    )


def _with_own_settings(fresh: Scenario, old: Scenario) -> Scenario:
    """With the known constants and the priors that the person gave this model."""
    if not _same_parameters(old.model, fresh.model):
        return fresh
    scenario, example = fresh, EXAMPLES.get(old.example or "")
    are_supplied = example and example.model["constants"] == old.model.constants
    if old.model.constant_fields and not (old.constants_follow or are_supplied):
        scenario = scenario.with_constants(old.model.constants)
    if own := old.own_priors:
        priors = [prior.entry for prior in own]
        scenario = scenario.with_priors(priors, own.index(old.prior) if old.prior in own else 0)
    return scenario


def _same_parameters(old: Model, new: Model) -> bool:
    return (old.id, len(old.parameters)) == (new.id, len(new.parameters))


def _continues(old: Scenario, new: Scenario) -> bool:
    """Whether the new data are the first, or a correction: most of the old values are there."""
    if old.example:
        return False
    before, after = _values(old.data_spec), _values(new.data_spec)
    return old.data.empty or (len(before) > 0 and np.isin(before, after).mean() >= 0.5)


def _values(data: Spec) -> np.ndarray:
    if summaries := data.get("summaries"):
        return np.hstack([value for summary in summaries for value in summary.values()])
    return np.ravel(data["values"] if data["source"] in OWN_SOURCES else [])


def _own_words(document: Document, model: Model) -> dict[str, str]:
    """The words that the person wrote, but for the name of a parameter that has changed."""
    scenario = document.scenario
    supplied = EXAMPLES[scenario.example].nouns if scenario.example else document.suggested
    words = {key: noun for key, noun in scenario.nouns.items() if supplied.get(key) != noun}
    if scenario.model.parameters[0] != model.parameters[0]:
        words.pop("parameter", None)
    return words


def _private(scenario: Scenario, source: str) -> Scenario:
    return scenario if scenario.from_upload else replace(scenario, own_data=source)


def without_entry(document: Document) -> Document:
    """Remove the text or file that the sidebar shows. One that was never read takes no data."""
    if document.pending:
        return replace(document, pending=None, awaiting="" if document.table else document.source)
    return replace(without_data(document), awaiting=document.source)


def without_data(document: Document) -> Document:
    """With the same model, priors and words, and no data."""
    emptied = document.with_scenario(document.scenario.with_data(NO_DATA))
    return replace(emptied, table=None, pending=None, awaiting="")


def with_rows_added(document: Document, add: Callable[[Scenario], Scenario]) -> Document:
    """With more observations. The data are then no longer those of the table."""
    scenario = _private(add(document.scenario), "typed")
    if scenario.constants_follow:
        scenario = scenario.with_constants_from_data()
    grown = document.with_scenario(scenario)
    return Document(grown.scenario, grown.controls)


def with_source(document: Document, source: str) -> Document:
    """Turn to another source of data. Sliders and a simulation start from the present data."""
    scenario, table = document.scenario, document.table
    if source == scenario.data_spec["source"]:
        return replace(document, awaiting="")
    if source in OWN_SOURCES:
        is_unread = document.pending and document.pending.source == source
        if table and table.source == source and not is_unread:
            return _back_to(document, table)
        return replace(document, awaiting=source)
    changed = document.with_scenario(scenario.with_data(_data_from(scenario, source)))
    return replace(changed, awaiting="")


def _back_to(document: Document, table: Entry) -> Document:
    """The table's data again, with everything else as it is."""
    outcome = read_entry(table, document.scenario.model)
    if outcome.spec is None or outcome.model is None:
        return replace(document, pending=table, awaiting=table.source)
    scenario = document.scenario.with_model(outcome.model, outcome.spec)
    return replace(document.with_scenario(scenario), awaiting="")


def _data_from(scenario: Scenario, source: str) -> Spec:
    model, groups = scenario.model, scenario.groups
    data = groups.view(None) if groups else scenario.data
    if source == "shipped":
        return EXAMPLES[scenario.example or ""].data
    if source == "summary" and groups:
        return as_summaries(groups)
    if source == "summary":
        return {"source": source, "values": as_spec(model.to_summary(data.summary))}
    if data.empty:
        # With no data, only the prior knows the scale.
        data = replace(data, truth=scenario.conjugate_like.mode())
    return simulated_like(data)


def with_model(document: Document, name: str) -> Document:
    """Another model, with the same data where it can take them. The table is kept either way."""
    old, model = document.scenario, MODELS[name].starter()
    if name == old.model.id and not document.pending:
        return replace(document, model_guessed=False)
    pending = document.pending and document.pending.for_model(model)
    if pending and (read := _read(document, pending, model)):
        return read
    entry = document.table_in_use or _own_rows(old)
    if entry:
        entry = entry.for_model(model)
        if read := _read(document, entry, model):
            scenario = _private(read.scenario, old.own_data or read.scenario.own_data)
            return replace(read, scenario=scenario, pending=pending, awaiting=document.awaiting)
    if waiting := entry or pending:
        # The data wait, with the reason why this model can't take them.
        empty = Scenario.for_own_data(model, NO_DATA, _own_words(document, model))
        changed = _with_scenario_of(document, empty)
        return replace(changed, table=None, pending=waiting, awaiting=waiting.source)
    return _with_scenario_of(document, _carried(old, model))


def _own_rows(scenario: Scenario) -> Entry | None:
    """Rows that came with a link, or were added one by one, as text for another model to read."""
    if scenario.data_spec["source"] in OWN_SOURCES and (text := written_out(scenario, MOST_ROWS)):
        return Entry.of(text)
    return None


def _carried(old: Scenario, model: Model) -> Scenario:
    """A summary or an example's rows under a model of the same kind, or else a demonstration."""
    if old.data_spec["source"] in ("summary", "shipped") and old.model.kind.is_like(model.kind):
        words = {key: noun for key, noun in old.nouns.items() if key in _NOUNS_OF_DATA}
        with suppress(ValueError):
            return Scenario.for_own_data(model, old.data_spec, words).following_group(old)
    return replace(Scenario.for_model(model), constants_follow=bool(model.constant_fields))


def _with_scenario_of(document: Document, scenario: Scenario) -> Document:
    """With a scenario under another model, which is as private as the one before."""
    scenario = replace(scenario, own_data=document.scenario.own_data)
    return replace(document, scenario=scenario, controls={}, awaiting="", model_guessed=False)


def with_names(document: Document, names: list[str]) -> Document:
    """Rename the categories or coordinates. With more or fewer, the priors and data start anew."""
    old = document.scenario
    model = build_model({"id": old.model.id, "constants": {"names": names}})
    if not _same_parameters(old.model, model):
        is_own = old.data_spec["source"] in OWN_SOURCES
        fresh = Scenario.for_own_data(model, NO_DATA) if is_own else Scenario.for_model(model)
        return replace(_with_scenario_of(document, fresh), table=None, pending=None)
    data = {key: value for key, value in old.data_spec.items() if key != "text"}
    return replace(document.with_scenario(old.with_model(model, data)), table=None)


def second_study(document: Document) -> Document:
    """Every prior becomes its posterior. The data go, so that they aren't counted twice."""
    first, priors = document.scenario, []
    for prior in first.priors:
        try:
            first.posterior_of(prior)
        except NoAnswerError:
            raise ValueError(
                f"The data are impossible under “{prior.name}”. Change or remove it first."
            ) from None
        spec = posterior_as_prior(first.model, prior.spec, first.data.summary)
        name = "First study" if prior.origin == "default" and len(first.priors) == 1 else prior.name
        priors.append({"name": name, "look": prior.look, "prior": spec})
    nouns = {key: noun for key, noun in first.nouns.items() if key != "story"}
    changes = {"priors": priors, "data": NO_DATA, "example": None, "nouns": nouns}
    return Document(replace(Scenario.from_spec(first.spec | changes), constants_follow=False))
