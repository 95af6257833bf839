"""Giving a study its data: from text or a file, or by turning to another source."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesviz.examples import DEFAULT_EXAMPLE, EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA, as_typed, simulated_like
from bayesviz.scenario.entry import Entry, data_spec
from bayesviz.scenario.groups import GroupedRows
from bayesviz.scenario.listing import BY_ROW, as_summaries, as_text, groups_as_typed
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.scenario.scenario import build_model
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array
from bayesviz.work.brought import Brought
from bayesviz.work.study import BEFORE_EDITS, OWN_ROWS, Study, folds, without

MOST_LISTED = 2000
# Where the data wait while a class calls out new ones.
CLEARED = "cleared"
# With this many rows the scale is known, so one more, however odd, moves no prior.
ENOUGH_FOR_A_SCALE = 5


def entered(study: Study, source: str, brought: Brought, adopt: bool = False) -> Study:
    """Read the text or file, and make it the data if it can be. Either way it is kept."""
    entry = brought.entry.read(study.scenario.model)
    try:
        if not entry.problem:
            model, spec = data_spec(entry, study.scenario.model, source, adopt)
            study = _with_rows(study.leaving(source), model, spec, entry)
    except ValueError as error:
        entry = replace(entry, problem=str(error))
    waiting = source == "uploaded" and study.scenario.data_spec["source"] != source
    others = without(study.brought, BEFORE_EDITS) if outgrown(study, source) else study.brought
    kept = others | {source: Brought(entry, brought.file_name)}
    return replace(study, brought=kept, awaiting_file=waiting)


def _with_rows(study: Study, model: Model, spec: Spec, entry: Entry) -> Study:
    old = study.scenario
    scenario = old.with_model(model, spec)
    corrected = _is_correction(old, scenario)
    # Text that was written out from private rows is as private as they are.
    written_out = corrected and old.data_spec["source"] == "typed" and "typed" not in study.brought
    if not (corrected and old.example):
        supplied = EXAMPLES[old.example].nouns if old.example else study.suggested
        own = {key: noun for key, noun in old.nouns.items() if supplied.get(key) != noun}
        scenario = _apart_from_example(scenario).with_nouns(entry.nouns | own)
        study = replace(study, suggested=entry.nouns)
    study = replace(study, scenario=scenario.rescaled())
    return _released(study, entry.raw) if isinstance(entry.raw, str) and not written_out else study


def _entries(scenario: Scenario) -> Array | None:
    """The numbers as they were given: a row for each observation, or else for each group."""
    groups = scenario.groups
    if groups and not isinstance(groups, GroupedRows):
        return groups.summaries.mean.astype(np.float32)
    rows = (groups.view(None) if groups else scenario.data).given
    return None if rows is None else rows.total


def _is_correction(old: Scenario, new: Scenario) -> bool:
    """Whether enough of the old rows still stand at the start or the end of the new."""
    before, after = _entries(old), _entries(new)
    same_model = old.model == new.model or (old.sd_is_given and new.sd_is_given)
    if before is None or after is None or not same_model or not len(before):
        return False
    n = min(len(before), len(after))
    ends = (before[:n] == after[:n], before[::-1][:n] == after[::-1][:n])
    # Flips and labels often agree by chance.
    enough = len(before) * (0.8 if old.model.kind.choices else 0.5)
    return sum(np.cumprod(same.all(axis=-1)).sum() for same in ends) >= enough


def _apart_from_example(scenario: Scenario) -> Scenario:
    """What the example supplied and nobody has changed gives way to what suits the data."""
    example, model = EXAMPLES.get(scenario.example or ""), scenario.model
    scenario = replace(scenario, example=None)
    # The first example's priors are about no coin in particular.
    if example is None or example is EXAMPLES[DEFAULT_EXAMPLE]:
        return scenario
    own = [prior for prior in scenario.priors if prior.spec not in example.priors.values()]
    free = sorted({prior.look for prior in scenario.priors} - {prior.look for prior in own})
    fresh = (p for p in scenario.restarted().priors if p.name not in {mine.name for mine in own})
    added = (replace(prior, look=look) for prior, look in zip(fresh, free, strict=False))
    return replace(
        scenario,
        priors=(*own, *added),
        focus=own.index(scenario.prior) if scenario.prior in own else 0,
        constants_follow=bool(model.constant_fields)
        and (scenario.constants_follow or model.constants == example.model["constants"]),
    )


def _released(study: Study, typed: str) -> Study:
    """Free for links again, if typed data have replaced all that came from an upload."""
    scenario, before = study.scenario, study.scenario.before_upload
    if (
        before is None
        or scenario.data_spec["source"] != "typed"
        or not (typed or scenario.data.empty)
    ):
        return study
    earlier = [entry["prior"] for entry in before.get("priors", ())]
    constants = scenario.model.constants
    clean_constants = (
        scenario.constants_follow
        or constants in ({}, before.get("model", {}).get("constants"))
        or all(name in typed for name in constants.get("names", ["\0"]))
    )
    if not (clean_constants and all(p.follows or p.spec in earlier for p in scenario.priors)):
        return study
    nouns = scenario.nouns if typed else {}
    return replace(
        study,
        scenario=replace(scenario.rescaled(), before_upload=None, nouns=nouns),
        controls=study.controls | folds(study.controls),
        kinds_aside={},
        data_aside={key: x for key, x in study.data_aside.items() if key in OWN_ROWS},
    )


def current_entry(study: Study) -> Brought | None:
    """The text or file behind the study's own rows, or else those rows written out."""
    scenario, source = study.scenario, study.source
    if source in study.brought:
        return study.brought[source]
    if source in OWN_ROWS and source == scenario.data_spec["source"]:
        return Brought(Entry(as_text(scenario.model, scenario.data_spec)))
    return None


def has_shipped(study: Study) -> bool:
    example = EXAMPLES.get(study.scenario.example or "")
    sources = (study.source, *study.data_aside, example and example.data["source"])
    return "shipped" in sources


def from_source(study: Study, source: str) -> Study:
    """Turn to another source. It has what it had when it was left, or else starts from the data."""
    scenario, aside, brought = (
        study.scenario,
        study.data_aside.get(source),
        study.brought.get(source),
    )
    if source == scenario.data_spec["source"]:
        return replace(study, awaiting_file=False)
    if aside is None and source == "uploaded" and not brought:
        return replace(study, awaiting_file=True)
    if aside:
        scenario = _with_aside(scenario, aside)
    elif source != "uploaded":
        scenario = scenario.with_data(_first(scenario, source))
    if source != "simulated" and scenario.off_scale:
        scenario = scenario.rescaled()
    study = replace(study.leaving(source), scenario=scenario)
    return entered(study, source, brought) if brought else _released(study, "")


def _first(scenario: Scenario, source: str) -> Spec:
    """A source's first data, which are the present ones where it can hold them."""
    model, groups = scenario.model, scenario.groups
    data = groups.view(None) if groups else scenario.data
    if source == "summary" and groups:
        return as_summaries(groups)
    if source == "summary":
        return {"source": source, "values": as_spec(model.to_summary(data.summary))}
    if source == "shipped":
        return EXAMPLES[scenario.example or ""].data
    if source == "simulated":
        if not data.empty:
            return simulated_like(scenario.data)
        # With no data, only the prior knows the scale.
        return simulated_like(replace(data, truth=scenario.conjugate_like.mode()))
    if scenario.before_upload is not None:
        return NO_DATA
    if groups:
        spec = groups_as_typed(groups)
        return spec if spec and len(spec.get("values", ())) <= MOST_LISTED else NO_DATA
    real_or_flips = data.given is not None or model.kind.choices
    few = max(data.summary.weight, data.summary.count) <= MOST_LISTED
    return as_typed(data) if real_or_flips and few else NO_DATA


def without_file(study: Study) -> Study:
    """Stop using the upload. The data go back to the last source that had any, or to none."""
    if study.scenario.data_spec["source"] == "uploaded":
        earlier = [source for source in study.data_aside if source not in ("uploaded", CLEARED)]
        study = from_source(study, earlier[-1] if earlier else "typed")
    return replace(
        study,
        brought={key: brought for key, brought in study.brought.items() if brought.typed},
        data_aside=without(study.data_aside, "uploaded"),
        awaiting_file=True,
    )


def outgrown(study: Study, source: str) -> Brought | None:
    """The text or file that this source's rows came from, if they have been added to since."""
    brought = study.brought.get(BEFORE_EDITS)
    return brought if brought and source == ("typed" if brought.typed else "uploaded") else None


def with_rows_changed(study: Study, change: Callable[[Scenario], Scenario]) -> Study:
    """After a row is added or undone. Text or a file is in use whenever its rows are the data."""
    scenario, source = study.scenario, study.source
    are_few = float(scenario.data.summary.count) < ENOUGH_FOR_A_SCALE
    changed = study.edited(change(scenario), may_rescale=are_few)
    origin = study.brought.get(source) or outgrown(study, source)
    if origin is None or not origin.size or origin.problem:
        return changed
    if origin.about(_row_count) == len(changed.scenario.data_spec["values"]):
        back = entered(changed, source, origin)
        if np.array_equal(*(each.scenario.data_spec["values"] for each in (back, changed))):
            return back
    return replace(changed, brought=changed.brought | {BEFORE_EDITS: origin})


def with_additions_of(study: Study, other: Study, adopt: bool) -> Study | None:
    """With the text or file that another model's rows came from, and those added to it since.

    None unless both models read it as the same rows.
    """
    source, rows = other.source, other.scenario.data_spec
    if not (origin := outgrown(other, source)):
        return None
    start = entered(study, source, origin, adopt)
    first = start.scenario.data_spec
    keys = rows.keys() & set(BY_ROW)
    if start.brought[source].problem or keys != first.keys() & set(BY_ROW):
        return None
    if not all(np.array_equal(first[key], rows[key][: len(first[key])]) for key in keys):
        return None
    try:
        return with_rows_changed(start, lambda scenario: scenario.with_data(rows))
    except ValueError:
        return None


def _row_count(entry: Entry) -> int:
    return len(entry.reading.values) if entry.reading else -1


def can_undo(study: Study) -> bool:
    """Rows that are just as they were typed or uploaded are no step to take back."""
    brought = study.brought.get(study.source)
    return not (study.scenario.data.empty or (brought and not brought.problem))


def cleared(study: Study) -> Study:
    """With no data, to be called out one by one. Those in use are put aside."""
    empty = study.edited(study.scenario.with_data(NO_DATA))
    text = {CLEARED: study.brought["typed"]} if "typed" in study.brought else {}
    aside = {CLEARED: study.data_to_keep}
    return replace(empty, data_aside=empty.data_aside | aside, brought=empty.brought | text)


def uncleared(study: Study) -> Study:
    back = study.edited(_with_aside(study.scenario, study.data_aside[CLEARED]))
    text = {"typed": study.brought[CLEARED]} if CLEARED in study.brought else {}
    brought = without(study.brought, CLEARED) | text
    return replace(back, data_aside=without(back.data_aside, CLEARED), brought=brought)


def _with_aside(scenario: Scenario, aside: Spec) -> Scenario:
    model = scenario.model
    if aside["names"]:
        model = build_model({"id": model.id, "constants": {"names": aside["names"]}})
    back = scenario.with_model(model, aside["data"])
    # Between two sources that both have groups, the one in view stays.
    return back if scenario.groups else back.with_group(aside.get("group"))
