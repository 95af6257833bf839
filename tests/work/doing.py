"""What a visitor does to their work, without a page."""

import json

from bayesviz.scenario import links
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.listing import with_values
from bayesviz.work import History, edits
from bayesviz.work.store import Store

HEIGHTS = "172, 165.5, 180, 158, 175.2, 169, 183, 161, 177, 170.3"
HEIGHTS_FILE = b"height (cm)\n" + HEIGHTS.replace(", ", "\n").encode()
VOTES = b"Zelda\nQuentin\nZelda\nXavier\nQuentin\nZelda\n"


def start(example=None):
    history = History()
    if example:
        history.choose_example(example)
    return history


def change(history, how, *arguments):
    history.push(how(history.document, *arguments))
    return history


def turn(history, source):
    return change(history, edits.with_source, source)


def choose(history, model):
    return change(history, edits.with_model, model)


def give(history, raw):
    entry = Entry.of(raw, "" if isinstance(raw, str) else "class.csv")
    return change(history, edits.with_entry, entry)


def add(history, value):
    return change(history, edits.with_rows_added, lambda s: with_values(s, {"values": [value]}))


def edit(history, how):
    return change(history, lambda document: document.with_scenario(how(document.scenario)))


def set_prior(history, **hyperparameters):
    prior = {"kind": "conjugate", "hyperparameters": hyperparameters}
    return edit(history, lambda scenario: scenario.with_prior(prior=prior))


def now(history):
    return history.document.scenario


def mean(history):
    return float(now(history).posterior.marginal().mean())


def spec(history):
    return json.loads(links.as_json(now(history).spec))


def _saved(history):
    return links.Saved(now(history), "update", history.document.controls.get("update", {}))


def link(history, consent=links.Consent.NOTHING):
    """What Share gives."""
    return json.loads(links.as_json(links.linked(_saved(history), consent)))


def address(history):
    return json.loads(links.as_json(links.for_address(_saved(history))))


def stored(history):
    store = Store()
    history.write_to(store)
    return store.texts


def reloaded(history):
    """The history as a new session gets it from the browser."""
    return History.read_from(stored(history))
