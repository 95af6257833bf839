"""Links and scenario files: old ones open, new ones come back whole, and bad ones say why."""

import json
import random
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.random import RandomState

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.entry import Entry, read_entry, with_observations
from bayesviz.scenario.listing import as_text
from bayesviz.scenario.priors import KINDS, starting_spec
from tests.scenario.samples import FILE, LINKS, pack, unpack

# Each sample's posterior mean, worked from the textbook formulas.
MEANS = {
    "binomial summary": (2 + 14) / (7 + 20),
    "binomial typed": (2 + 21) / (7 + 30),
    "geometric": (2 + 3) / (7 + 3 + 8),
    "poisson shipped": (2 + 196) / (3 + 280),
    "poisson simulated": (2 + RandomState(7).poisson(4, 10).sum()) / (3 + 10),
    "exponential uploaded": (2 + 3) / (3 + 6),
    "exponential withheld": 2 / 3,
    "normal-mean": (1 + 12 / 4) / (1 + 3 / 4),
    "normal-variance": (4 + (1 + 4 + 36) / 2) / (3 + 1.5 - 1),
    "normal": (4 + (2 * 2**2 + 2 * 3 / 5 * 3**2) / 2) / (3 + 1.5 - 1),
    "multinomial": (3 + 4) / (6 + 9),
    "multivariate-normal": (3 + 18 + 2 / 3 * 4**2) / (5 + 2 - 3),
    # These quantiles, and the drawn ramp, are Beta(2, 1).
    "quantiles": (2 + 14) / (3 + 20),
    "drawn": (2 + 14) / (3 + 20),
    "reference": 7.5 / 2.5,
    "point": 0.5,
    "pinned": (2 * 1 + 3 * 4) / (2 + 3),
    "points": (2 / 4**3 + 1 / 2**3) / (2 / 4**2 + 1 / 2**2),
    # The first two moments of exp(-4x) above 2.
    "truncated": (2**2 + 2 * 2 / 4 + 2 / 4**2) / (2 + 1 / 4),
    "mixture": (1 / 2**3 + 3 / 4) / (1 / 2**2 + 3 / 3),
    "updated": (3 + 14) / (3 + 20),
}


def opened(link):
    return links.from_query({"s": link})


def link_to(scenario, **controls):
    return links.to_query(links.Saved(scenario, "update", controls))["s"]


def mean(scenario):
    return scenario.posterior.marginal(scenario.j).mean()


def changed(name, *path, to):
    """A sample's link with one entry set."""
    document = inner = unpack(LINKS[name])
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = to
    return pack(json.dumps(document).encode())


@pytest.mark.parametrize("name", LINKS)
def test_version_1_links_open_for_good(name):
    assert mean(opened(LINKS[name]).scenario) == pytest.approx(MEANS[name], rel=1e-6)


def test_the_samples_cover_every_kind_and_source():
    documents = [unpack(link) for link in LINKS.values()]
    assert {d["priors"][0]["prior"]["kind"] for d in documents} == set(KINDS)
    sources = {"summary", "typed", "uploaded", "simulated", "shipped", "withheld"}
    assert {d["data"]["source"] for d in documents} == sources


def test_a_link_holds_its_page_and_controls():
    saved = opened(LINKS["binomial summary"])
    assert (saved.page, saved.controls) == ("predictive", {"horizon": 100, "presenting": True})


@pytest.mark.parametrize("name", LINKS)
def test_a_link_is_written_as_it_was_read(name):
    written = unpack(links.to_query(opened(LINKS[name]))["s"])
    assert written == unpack(LINKS[name]) | {"version": links.VERSION}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ascii_only", [False, True])
def test_a_file_opens_however_an_editor_saved_it(encoding, ascii_only):
    pretty = json.dumps(json.loads(FILE), indent=4, sort_keys=True, ensure_ascii=ascii_only)
    for raw in FILE, pretty.replace("\n", "\r\n").encode(encoding):
        saved = links.from_file(raw)
        assert [prior.name for prior in saved.scenario.priors] == ["Mine", "Théorie"]
        assert saved.scenario.posterior.hyperparameters == {"alpha": [2, 3, 5]}
        assert (saved.page, saved.controls) == ("sequential", {"shuffles": True})


def test_a_large_number_may_be_written_in_full():
    link = changed("normal-mean", "data", "values", to=[10**20])
    assert opened(link).scenario.data.summary.sum == 1e20


def every_scenario():
    for name in EXAMPLES:
        yield pytest.param(name, None, id=name)
    for name, family in bv.MODELS.items():
        barred = ["updated", *["drawn"] * (len(family.starter().parameters) > 1)]
        yield from (pytest.param(name, kind) for kind in KINDS if kind not in barred)


@pytest.mark.parametrize(("name", "kind"), list(every_scenario()))
def test_round_trip(name, kind):
    if kind is None:
        scenario = Scenario.from_example(name)
    else:
        start = Scenario.for_model(bv.MODELS[name].starter())
        j = len(start.model.parameters) - 1
        spec = starting_spec(kind, start.model, None, start.typical, j)
        scenario = replace(start, focus=1, j=j).with_prior(prior=spec, name='"Infinity" \\ é')
    controls = {"to": np.inf, "from": -np.inf, "level": 0.1 + 0.2, "log": np.True_}
    saved = links.Saved(scenario, "evidence", controls)
    assert unpack(links.to_query(saved)["s"]) == json.loads(links.to_file(saved))
    for back in links.from_query(links.to_query(saved)), links.from_file(links.to_file(saved)):
        assert (back.page, back.controls) == ("evidence", controls)
        assert back.controls["log"] is True
        assert back.scenario.spec == scenario.spec
        assert mean(back.scenario) == mean(scenario)


def test_a_link_cut_anywhere_says_so():
    link = LINKS["mixture"]
    for end in range(len(link)):
        with pytest.raises(ValueError, match="Copy it again, whole"):
            opened(link[:end])


def test_a_changed_character_never_gives_another_scenario():
    link, refused = LINKS["binomial typed"], 0
    for at in range(len(link)):
        for other in "A_ é%":
            try:
                back = opened(link[:at] + other + link[at + 1 :])
            except ValueError as error:
                refused += "Copy it again" in str(error)
            else:
                assert back.scenario.spec == opened(link).scenario.spec
    assert refused > 4.8 * len(link)


PRIOR = ("priors", 0, "prior")
DAMAGED = {
    "longer than the limit": "A" * (links.LONGEST_LINK + 1),
    "unpacks to more": pack(b" " * 4_000_000),
    "scenario file instead": links.TOO_LARGE,
    "JSON, at line 2": pack(b'{"version":\n one}'),
    "can't be read as JSON": pack(b"[" * 100_000),
    "'version' is missing": pack(b"[1]"),
    "format version 4": changed("point", "version", to=4),
    "no id 'cauchy'": changed("point", "model", "id", to="cauchy"),
    "no kind 'wild'": changed("point", *PRIOR, "kind", to="wild"),
    "can be at most 1": changed("point", *PRIOR, "value", to=1.5),
    "A bound can be at most": changed("truncated", *PRIOR, "low", to=1e308),
    "focus": changed("point", "focus", to=1),
    "no parameter 1": changed("point", "parameter", to=1),
    "more successes": changed("point", "data", "values", "successes", to=21),
    "no field 'exposure'": changed("binomial typed", "data", "exposure", to=[1, 2]),
    "no field 'of'": changed("drawn", *PRIOR, "of", to=7),
    "no field 'values'": changed("poisson shipped", "data", "values", to=5),
    "one number for each": changed("binomial typed", "data", "sizes", to=[20]),
    "list of numbers": changed("normal-mean", "data", "values", to=[[1], [2]]),
    "list of rows": changed("multivariate-normal", "data", "values", to=[1, 2]),
    "numbers only": changed("normal-mean", "data", "values", to=[1, True]),
    "can't be negative": changed("exponential withheld", "data", "rows", to=-1),
    "n can be at most": changed("poisson simulated", "data", "n", to=1e9),
    "too deeply nested": changed("point", "controls", "a", to=json.loads("[" * 50 + "]" * 50)),
    "can't be part of another": changed(
        "mixture", *PRIOR, "parts", 0, to=unpack(LINKS["mixture"])["priors"][0]["prior"]
    ),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_link_says_what_is_wrong(message):
    with pytest.raises(ValueError, match=message):
        opened(DAMAGED[message])


def test_too_large_a_file_is_refused():
    with pytest.raises(ValueError, match="larger than the limit"):
        links.from_file(FILE + b" " * links.LARGEST_FILE)


def test_a_short_link_takes_little_memory():
    wide = changed("normal-mean", "data", "values", to=["x" * 5000, *[0] * 5000])
    for link in wide, DAMAGED["unpacks to more"]:
        tracemalloc.start()
        with pytest.raises(ValueError, match=r"numbers only|unpacks to more"):
            opened(link)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 2_000_000


ODD = [
    *(None, True, "", "x", "\ud800", [], [[]], [0], [1, 2], [[1, 2], [3]], [[[1]]], ["a"], {}),
    *(0, 1, -1, 2, 0.5, 1e-320, 1e-40, 1e10, 1e40, 1e308, 10**400, np.inf, -np.inf, np.nan),
]


def places(node):
    """Every (container, key) in a document."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def mutated(name, rng):
    document = unpack(LINKS[name])
    for _ in range(rng.choice([1, 1, 2])):
        node, key = rng.choice(list(places(document)))
        donor, its = rng.choice(list(places(unpack(rng.choice(list(LINKS.values()))))))
        move = rng.randrange(8)
        if move == 0:
            del node[key]
        elif move == 1:
            node[key] = [node[key]] * rng.choice([1, 2, 200])
        elif move == 2:
            node[its if isinstance(node, dict) else key] = donor[its]
        else:
            node[key] = rng.choice(ODD)
        document = json.loads(json.dumps(document))
    return json.dumps(document).encode()


@pytest.mark.parametrize("name", LINKS)
def test_any_mutation_gives_a_working_scenario_or_a_reason(name):
    rng, valid = random.Random(name), 0
    for _ in range(300):
        raw = mutated(name, rng)
        try:
            saved = links.from_file(raw)
        except ValueError as error:
            # Our own refusals are sentences, and NumPy's are not.
            reason = str(error)
        else:
            scenario, reason, valid = saved.scenario, ".", valid + 1
            scenario.answered()
            assert np.isfinite(scenario.typical).all(), raw
            assert links.from_query(links.to_query(saved)).scenario.model == scenario.model
            if scenario.data_spec["source"] in ("typed", "uploaded"):
                as_text(scenario.model, scenario.data_spec, first=8)
        assert reason.endswith("."), (reason, raw)
    assert 0 < valid < 150


@pytest.fixture
def uploaded():
    scenario = Scenario.from_example("newcomb")
    entry = Entry.of(b"pupil,mark\nAda,61.25\nBen,73.75\nCy,48.125\n")
    return scenario.with_data(read_entry(entry, scenario.model).spec)


def test_uploaded_data_stay_out_of_links_but_not_files(uploaded):
    link = link_to(uploaded)
    assert unpack(link)["data"] == {"source": "withheld"}
    assert opened(link).scenario.withheld
    assert opened(link).scenario.data.empty
    file = links.to_file(links.Saved(uploaded, "update", {}))
    assert json.loads(file)["data"] == {"source": "uploaded", "values": [61.25, 73.75, 48.125]}


def test_sharing_covers_the_values_shared_and_no_others(uploaded):
    saved = links.Saved(uploaded, "update", {})
    shared = opened(links.to_query(saved, links.Consent.EVERYTHING)["s"]).scenario
    assert unpack(link_to(shared))["data"]["values"] == [61.25, 73.75, 48.125]
    assert opened(link_to(with_observations(shared, "50"))).scenario.withheld


def test_unused_columns_of_pasted_text_stay_out():
    scenario = Scenario.from_example("newcomb")
    entry = Entry.of("pupil\tmark\nAda\t61\nBen\t73", goal="normal")
    link = link_to(scenario.with_data(read_entry(entry, scenario.model).spec))
    assert unpack(link)["data"] == {"source": "typed", "values": [61, 73]}


@pytest.mark.parametrize(
    "values",
    [RandomState(0).normal(size=(500, 2)), np.full((9000, 2), 1 / 3)],
    ids=["long when packed", "long when unpacked"],
)
def test_data_too_large_for_a_link_are_asked_for(values):
    scenario = Scenario.from_example("penguins").with_data({"source": "typed", "values": values})
    assert opened(link_to(scenario)).scenario.withheld
    back = links.from_file(links.to_file(links.Saved(scenario, "update", {})))
    np.testing.assert_array_equal(back.scenario.data.given.total, values)


def test_priors_too_large_for_a_link_say_so():
    points = RandomState(0).dirichlet(np.ones(12), 100).tolist()
    spec = {"kind": "points", "values": points, "weights": [1] * 100}
    assert link_to(Scenario.for_model(bv.Multinomial(12)).with_prior(prior=spec)) == links.TOO_LARGE
