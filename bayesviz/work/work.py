"""The study on screen, those on the shelf, and the moves from one to another."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from bayesviz.analysis import NoAnswerError
from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.priors import posterior_as_prior
from bayesviz.scenario.scenario import build_model
from bayesviz.stats.models import MODELS, Model
from bayesviz.work import sources
from bayesviz.work.brought import Brought
from bayesviz.work.records import Record, recorded, revived
from bayesviz.work.stash import Stash
from bayesviz.work.study import Study, folds, without

MOST_SHELVED = 12
MOST_SHELVED_BYTES = 8_000_000
# These pages have no use for the scenario, so their controls outlast it.
STANDALONE_PAGES = ("events", "exercises")
# These nouns describe the data, and so hold under any model.
NOUNS_OF_DATA = ("quantity", "unit", "x", "x_unit")
# Where a page needs data of its own to make its point, for a visitor who has chosen none.
OPENING_EXAMPLES = {"groups": "beta-blocker", "gibbs": "penguins"}

# A scenario never changes, so every visitor can start from the same few.
example_scenario = cache(Scenario.from_example)


@dataclass
class Work:
    study: Study = field(default_factory=lambda: Study(example_scenario(DEFAULT_EXAMPLE)))
    # Studies that were left, the latest last.
    shelf: list[Record] = field(default_factory=list)
    stash: Stash = field(default_factory=Stash)
    # The example that is on screen only because nothing else has been chosen.
    opening: str = DEFAULT_EXAMPLE

    def turn_to(self, study: Study) -> None:
        """Shelve the study on screen, and take up another."""
        old = self.study
        self.shelve(recorded(old, self.stash))
        controls = {
            page: open | study.controls.get(page, {}) for page, open in folds(old.controls).items()
        }
        lasting = {page: old.controls[page] for page in STANDALONE_PAGES if page in old.controls}
        self.study = replace(study, controls=study.controls | controls | lasting)

    def shelve(self, record: Record) -> None:
        self.shelf = [*(other for other in self.shelf if other.place != record.place), record]
        while len(self.shelf) > 1 and (
            len(self.shelf) > MOST_SHELVED
            or self.stash.size(key for kept in self.shelf for key in kept.keys) > MOST_SHELVED_BYTES
        ):
            # The oldest goes, but one with somebody's own data only if all have them.
            self.shelf.remove(min(self.shelf[:-1], key=lambda kept: bool(kept.brought)))

    def _shelved(self, wanted: Callable[[Record], object]) -> Study | None:
        for record in filter(wanted, reversed(self.shelf)):
            with suppress(ValueError):
                return revived(record, self.stash)
        return None

    def open(self, scenario: Scenario, went_back: bool = False) -> None:
        """Take up a scenario from an address or a file."""
        study = self.study
        if _is_same(study.scenario, scenario):
            return
        opened = Study(scenario)
        if went_back:
            # An earlier stage of some work, whose other pages and sources still stand.
            stage = opened.place.partition(":")[2]
            same = study.place.endswith(stage) and study.scenario.example == scenario.example
            known = study if same else self._shelved(lambda record: record.place == opened.place)
            # What a private study has put aside mustn't pass into one that links may hold.
            if known and known.scenario.before_upload is None:
                brought = without(known.brought, scenario.data_spec["source"])
                opened = replace(known, scenario=scenario, brought=brought, awaiting_file=False)
        self.turn_to(opened)

    def suit_page(self, page: str) -> None:
        """Show the page's own opening example, as long as nothing has been chosen or changed."""
        wanted = OPENING_EXAMPLES.get(page, DEFAULT_EXAMPLE)
        if wanted != self.opening and _is_same(self.study.scenario, example_scenario(self.opening)):
            self.study = replace(self.study, scenario=example_scenario(wanted))
            self.opening = wanted

    def choose_example(self, name: str) -> None:
        self.opening = DEFAULT_EXAMPLE
        self.turn_to(Study(example_scenario(name)))

    @property
    def earlier_topics(self) -> dict[int, str]:
        """The titles of the visitor's own pieces of work, but for the latest."""
        topics = {record.topic: record.title for record in self.shelf if record.brought}
        latest = [record.topic for record in self.shelf if record.brought][-1:]
        current = latest if self.study.scenario.example else [self.study.topic]
        return {topic: title for topic, title in sorted(topics.items()) if topic not in current}

    def choose_own(self, topic: int | None = None) -> None:
        """Go back to the visitor's own scenario, or make the one on screen theirs."""
        own = self._shelved(
            lambda record: record.brought and topic in (None, record.topic)
        ) or self._shelved(lambda record: not record.scenario["example"])
        if own:
            self.turn_to(own)
        else:
            self.study = self.study.edited(replace(self.study.scenario, example=None))

    def choose_model(self, name: str) -> None:
        """The model as it was left, if it has been used, with the data in hand where they fit."""
        old = self.study
        brought = sources.current_entry(old)
        brought = brought.for_choosing(has_model=True) if brought and brought.size else None
        if name == old.scenario.model.id:
            if brought and old.brought.get(old.source, brought).asks:
                old = sources.entered(old, old.source, brought, adopt=not _holds_data(old))
            self.study = replace(old, guessed=False)
            return
        has_data = brought or (old.has_own_data and _holds_data(old))

        def is_earlier(record: Record) -> bool:
            # An example's priors are no start for somebody's own data, nor the other way round.
            origin = _origin(record.place)
            related = origin in ("other", _origin(old.place)) or not (has_data or record.brought)
            return record.scenario["model"]["id"] == name and related

        fresh = _fresh(MODELS[name].starter(), simulated=not old.has_own_data)
        study = self._shelved(is_earlier) or fresh
        unused = without(old.brought, old.source)
        study = replace(study, brought=without(unused, study.source) | study.brought)
        study = _carrying_words(replace(study, topic=old.topic), old)
        if brought is None:
            study = self._carrying_totals(study)
        elif name in {model.id for model in brought.fits} or not _holds_data(study):
            study = self._carrying_rows(study, brought, adopt=not _holds_data(study))
        scenario = study.scenario.following_group(old.scenario)
        self.turn_to(replace(study, scenario=scenario, guessed=False))

    def _carrying_rows(self, study: Study, brought: Brought, adopt: bool) -> Study:
        old, source = self.study, self.study.source
        there = sources.current_entry(study)
        if there and study.source == source and there.is_same(brought):
            return study
        if grown := sources.with_additions_of(study, old, adopt):
            study = grown
        else:
            study = sources.entered(study, source, brought, adopt)
            if study.brought[source].problem and study.scenario.data_spec["source"] != source:
                study = replace(study, scenario=study.scenario.with_data(NO_DATA))
        return _as_private(study, old) if source == "typed" else study

    def _carrying_totals(self, study: Study) -> Study:
        """Summaries and shipped rows go to a model that takes the same kind of data."""
        old, scenario = self.study.scenario, study.scenario
        source = old.data_spec["source"]
        if source not in ("summary", "shipped") or scenario.data_spec == old.data_spec:
            return study
        if not old.model.kind.is_like(scenario.model.kind):
            return study
        if study.has_own_data and _holds_data(study) and not self.study.has_own_data:
            return study
        try:
            scenario = scenario.with_data(old.data_spec).rescaled()
        except ValueError:
            return study
        nouns = {key: old.nouns[key] for key in NOUNS_OF_DATA if key in old.nouns}
        study = replace(study.leaving(source), scenario=scenario.with_nouns(nouns | scenario.nouns))
        return _as_private(replace(study, suggested=study.suggested | nouns), self.study)

    def choose_names(self, names: list[str]) -> None:
        """Rename the categories or coordinates. With more or fewer, it is another study."""
        study, scenario = self.study, self.study.scenario
        model = build_model({"id": scenario.model.id, "constants": {"names": names}})
        size = f":{model.id}:{len(model.parameters)}"
        if not study.place.endswith(size):
            fresh = _fresh(model, simulated=not study.has_own_data)
            earlier = self._shelved(lambda record: record.place.endswith(size))
            self.turn_to(_as_private(earlier or fresh, study))
            study, scenario = self.study, self.study.scenario
        if scenario.model != model:
            data = without(scenario.data_spec, "text")
            asides = {key: aside | {"names": names} for key, aside in study.data_aside.items()
                      if aside["names"] == scenario.model.constants["names"]}  # fmt: skip
            self.study = replace(
                study,
                scenario=scenario.with_model(model, data),
                brought=without(study.brought, data["source"]),
                data_aside=study.data_aside | asides,
            )

    def give(self, source: str, brought: Brought, adopt: bool = False) -> None:
        """Take typed text or a file. Until somebody has chosen a model, the data choose it."""
        study = self.study
        topic = study.topic or 1 + max((record.topic for record in self.shelf), default=0)
        brought = brought.for_choosing(has_model=not self._is_unchosen)
        guess = self._model_for(source, brought)
        if guess is None:
            # A guessed model's first data bring its categories, also after a question.
            adopt |= study.guessed and not _holds_data(study)
            given = sources.entered(study, source, brought, adopt)
            given = replace(given, guessed=self._is_unchosen)
            if not given.brought[source].problem:
                given = replace(given, data_aside=without(given.data_aside, "summary"))
        else:
            # The guess may bear an upload's labels, so they are left to arrive with the data.
            fresh = _fresh(guess.starter(), simulated=False)
            fresh = replace(fresh, brought=without(study.brought, source), guessed=True)
            given = sources.entered(fresh, source, brought, adopt=True)
        self.become(replace(given, topic=topic))

    def become(self, study: Study) -> None:
        """Move on within a piece of work. If it has become another, the old one is shelved."""
        was, now = self.study.scenario, study.scenario
        if self.study.place.partition(":")[2] == study.place.partition(":")[2] and (
            was.example == now.example
        ):
            self.study = study
        else:
            self.turn_to(study)

    @property
    def _is_unchosen(self) -> bool:
        return self.study.guessed or self.study.scenario.example in (DEFAULT_EXAMPLE, self.opening)

    def _model_for(self, source: str, brought: Brought) -> Model | None:
        study, scenario = self.study, self.study.scenario
        before = study.brought.get(source)
        if (
            not self._is_unchosen
            or (before and _is_revision(before.entry, brought.entry))
            or not brought.fits
        ):
            return None
        supplied = example_scenario(scenario.example or DEFAULT_EXAMPLE).priors
        untouched = scenario.priors == supplied or all(prior.follows for prior in scenario.priors)
        is_told = isinstance(brought.entry.options.tally, bool)
        acceptable = brought.fits[:1] if untouched or is_told else brought.fits
        return None if scenario.model.id in {model.id for model in acceptable} else brought.fits[0]

    def begin_second_study(self) -> None:
        """Every prior becomes its posterior, and the data are put aside with the first study."""
        first = self.study.scenario
        priors = []
        for prior in first.priors:
            try:
                first.posterior_of(prior)
            except NoAnswerError:
                raise ValueError(
                    f"The data are impossible under “{prior.name}”. Change or remove it first."
                ) from None
            spec = posterior_as_prior(first.model, prior.spec, first.data.summary)
            priors.append({"name": prior.name, "look": prior.look, "prior": spec})
        changes = {"priors": priors, "data": NO_DATA, "example": None}
        second = Scenario.from_spec(first.spec | changes | {"nouns": without(first.nouns, "story")})
        second = replace(second, constants_follow=False)
        study = Study(second, first=recorded(self.study, self.stash))
        # A second study that was left for this one goes on, with the data that it had.
        left = self._shelved(lambda record: record.first and record.first.data == study.first.data)
        if left and left.scenario.model == second.model:
            scenario = replace(left.scenario, priors=second.priors, focus=second.focus)
            study = replace(left, scenario=scenario, first=study.first)
        self.turn_to(study)

    def back_to_first_study(self) -> None:
        self.turn_to(revived(self.study.first, self.stash))


def _is_same(first: Scenario, second: Scenario) -> bool:
    alike = first.example == second.example
    return alike and links.as_json(first.spec) == links.as_json(second.spec)


def _origin(place: str) -> str:
    return place.partition(":")[0]


def _holds_data(study: Study) -> bool:
    return (
        bool(study.scenario.groups or not study.scenario.data.empty) and study.source != "simulated"
    )


def _fresh(model: Model, simulated: bool) -> Study:
    return Study(Scenario.for_model(model, None if simulated else NO_DATA).restarted())


def _carrying_words(study: Study, origin: Study) -> Study:
    """What the visitor has written about their data holds under any model."""
    old, new = (each.scenario.model.parameters[0] for each in (origin, study))
    written = {
        key: noun
        for key, noun in origin.scenario.nouns.items()
        if origin.suggested.get(key) != noun and (key != "parameter" or old == new)
    }
    if not written or origin.scenario.example or study.scenario.example:
        return study
    scenario = study.scenario.with_nouns(study.scenario.nouns | written)
    return _as_private(replace(study, scenario=scenario), origin)


def _as_private(study: Study, origin: Study) -> Study:
    """What is carried over from an upload's scenario stays out of links in its new one."""
    if origin.scenario.before_upload is None or study.scenario.before_upload is not None:
        return study
    return replace(study, scenario=replace(study.scenario, before_upload={}))


def _is_revision(old: Entry, new: Entry) -> bool:
    """Whether the new is the old with other choices, or a correction of one that could be read."""
    # The model was only guessed from the likeliest answer.
    if old.question and old.options != new.options:
        return False
    part = max(len(old.raw) // 3, 1)
    same_end = old.raw[:part] == new.raw[:part] or old.raw[-part:] == new.raw[-part:]
    return old.raw == new.raw or bool(isinstance(old.raw, str) and old.reading and same_end)
