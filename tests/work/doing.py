"""What a visitor does to their work, without a page."""

import json

from bayesviz.scenario import links
from bayesviz.scenario.entry import Entry
from bayesviz.work import Brought, Work, sources
from bayesviz.work.memory import Memory

HEIGHTS = "172, 165.5, 180, 158, 175.2, 169, 183, 161, 177, 170.3"
HEIGHTS_FILE = b"height (cm)\n" + HEIGHTS.replace(", ", "\n").encode()
VOTES = b"vote\nZelda\nQuentin\nZelda\nXavier\nQuentin\nZelda\n"


def start(example=None):
    work = Work()
    if example:
        work.choose_example(example)
    return work


def turn(work, source):
    work.become(sources.from_source(work.study, source))


def give(work, raw):
    source = "typed" if isinstance(raw, str) else "uploaded"
    turn(work, source)
    work.give(source, Brought(Entry(raw), "" if source == "typed" else "class.csv"))
    return work


def edit(work, change):
    work.study = work.study.edited(change(work.study.scenario))


def set_prior(work, **hyperparameters):
    prior = {"kind": "conjugate", "hyperparameters": hyperparameters}
    edit(work, lambda scenario: scenario.with_prior(prior=prior))


def mean(work):
    return float(work.study.scenario.posterior.marginal().mean())


def spec(work):
    return json.loads(links.as_json(work.study.scenario.spec))


def link(work, consent=links.Consent.NOTHING):
    saved = links.Saved(work.study.scenario, "update", work.study.controls.get("update", {}))
    return json.loads(links.as_json(links.linked(saved, consent)))


def reloaded(work, memory=None):
    """The work as a new session gets it from the browser."""
    text, keys = (memory or Memory()).packed(work)
    return Memory().unpacked(text, {key: work.stash.as_text(key) for key in keys}, Work())
