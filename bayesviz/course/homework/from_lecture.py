"""A lecture's choice and number questions as a bank. They state what the chart would show."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis.prediction import chosen_x
from bayesviz.course.homework.bank import (
    Bank,
    Category,
    ChoiceBlank,
    NumberBlank,
    Variant,
    category,
)
from bayesviz.course.lectures import measures, prose, questions, subject
from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.scenario.reading import as_spec, one_of
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.core.summary import Summary
from bayesviz.text.escaping import plain
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import number

MOST_SIMULATED = Domain(1, 100_000, whole=True)
# With more groups than this, only the two that are compared are listed.
MOST_GROUPS = 20
NUMERAL = r"\d+(?:\.\d+)?"


def of_lecture(
    lecture: Lecture, count: int, seed: str, vary: Collection[str] = ()
) -> tuple[Bank, list[str]]:
    """The bank, and a note on each question that is left out or can't vary.

    `vary` names the scenarios whose data are drawn afresh for each variant.
    """
    for name in vary:
        one_of(name, "scenario", lecture.scenarios)
    categories, notes = [], []
    for place, (step, view) in enumerate(zip(lecture.steps, lecture.views, strict=True), 1):
        if step.question is None:
            continue
        title = f"{place:02} {_one_line(step.title)}"
        try:
            made = Category(title, (_variant(step, view),))
            if step.scenario in vary and (reason := _why_fixed(step, view)):
                notes.append(f"Step {place} keeps its own data. {reason}")
            elif step.scenario in vary:
                made = category(title, partial(_varied, step, view), count, seed)
        except ValueError as error:
            notes.append(f"Step {place} is left out. {error}")
        else:
            categories.append(made)
    if not categories:
        raise ValueError(" ".join(["It has no choice or number question to export.", *notes]))
    return Bank(_one_line(lecture.title), tuple(categories)), notes


def _printable(text: str) -> str:
    """XML can't hold control characters."""
    return "".join(letter for letter in text if letter.isprintable() or letter in "\n\t\u2060")


def _one_line(text: str) -> str:
    return " ".join(_printable(prose.bare(text)).split())


def _variant(step: Step, view: Saved) -> Variant:
    text, after = (prose.markdown(_worded(words, view)) for words in (step.text, step.after))
    blank = _blank(step.question, view)
    return Variant(f"{text}\n\n{_facts(view)}", (blank,), after)


def _worded(text: str, view: Saved) -> str:
    return _printable(prose.with_figures(text, view))


def _blank(question: questions.Question | None, view: Saved) -> ChoiceBlank | NumberBlank:
    if not isinstance(question, questions.ChoiceQuestion | questions.NumberQuestion):
        raise ValueError("A course's system can't mark a sketch.")
    ask = prose.line(_worded(question.ask, view))
    if isinstance(question, questions.ChoiceQuestion):
        options = tuple(prose.line(_worded(option, view)) for option in question.options)
        answer = question.options.index(question.answer)
        return ChoiceBlank(ask, options, answer, options[answer])
    figure, (low, high) = measures.measure(question.answer, view), question.accepted(view)
    form, key = "a decimal", plain(figure.text)
    if figure.is_chance:
        form, key = "a decimal from 0 to 1", number(figure.value)
    return NumberBlank(ask, form, figure.value, (high - low) / 2, key)


def _facts(view: Saved) -> str:
    """The model, the priors and the data, as a list."""
    if view.scenario is subject.UNUSED:
        given = [f"{name} = {x:g}" for name, x in view.controls.items() if type(x) in (int, float)]
        return plain(f"The numbers are: {', '.join(given)}.") if given else ""
    scenario = subject.any_scenario_of(view)
    model = scenario.model
    if not model.conjugate:
        raise ValueError("Its model is a formula, whose data have no short summary to state.")
    facts = [f"Model: {model.title}, for {model.about}"]
    if not scenario.sd_is_given:
        facts += [
            f"The {f.meaning} is {model.constants[f.name]:.10g}" for f in model.constant_fields
        ]
    facts.append(f"Parameter: {scenario.words.axis(scenario.j)}")
    facts += [f"Prior “{prior.name}”: {belief_text(prior.belief)}" for prior in scenario.priors]
    if view.page == subject.GROUPS_PAGE and scenario.groups and scenario.group is None:
        first, second = subject.pair_in(view).names
        one, other = (prior.name for prior in subject.priors_of_pair(view))
        facts.append(f"Group A is {first}, with the prior “{one}”. B is {second}, with “{other}”")
        for place, name in enumerate(scenario.groups.names):
            if name in (first, second) or len(scenario.groups) <= MOST_GROUPS:
                facts.append(f"Data of {name}: {_data(scenario.with_group(place))}")
    else:
        if len(scenario.priors) > 1:
            facts.append(
                f"Use the prior “{scenario.prior.name}”, unless the question names another"
            )
        facts.append(f"Data: {_data(scenario)}")
    if (x := chosen_x(model, scenario.data.summary, view.controls)) is not None:
        facts.append(f"Predictions are at x = {x:.10g}")
    return "\n".join(f"- {plain(fact)}." for fact in facts)


def _data(scenario: Scenario) -> str:
    """The numbers of the data's summary, with enough digits to work from."""
    if scenario.data.empty:
        return "none yet"
    values = _summary(scenario, scenario.data.summary, 6)
    if scenario.sd_is_given:
        return f"estimate {values['mean']:.15g}, standard error {scenario.model.constants['sd']:g}"
    fields = scenario.model.summary_fields(scenario.typical)
    return ", ".join(f"{scenario.words.tell(f.meaning)} = {f.read(values):.15g}" for f in fields)


def _summary(scenario: Scenario, data: Summary, digits: int) -> dict[str, Any]:
    """Whole numbers are exact. A mean keeps as many decimals as its sd does."""
    values = scenario.model.to_summary(data)
    for name, value in values.items():
        size = np.min(np.abs(values.get("sd", value) if name == "mean" else value))
        if size > 0 and np.any(value != np.round(value)):
            values[name] = np.round(value, digits - 1 - int(np.floor(np.log10(size))))
    return values


def _why_fixed(step: Step, view: Saved) -> str:
    """Why new data would make this step's question wrong, or "" if they wouldn't."""
    scenario, question = view.scenario, step.question
    if not (isinstance(question, questions.NumberQuestion) and isinstance(question.answer, str)):
        return "Its answer is fixed in the lecture, and not worked out."
    if scenario.groups or scenario.data.empty:
        return "Only one set of data can be drawn afresh, and this has groups or no data."
    said = set(re.findall(NUMERAL, f"{_data(scenario)} {subject.data_in_words(view)}"))
    if quoted := said & set(re.findall(NUMERAL, question.ask)):
        return f"Its question quotes the data's {min(quoted)}."
    return ""


def _varied(step: Step, view: Saved, seed: int) -> Variant:
    """With data of the same size, drawn from the model at the point that fits the step's data."""
    scenario = view.scenario
    model, size = scenario.model, scenario.data.summary.weight
    if model.kind.size_keyword:
        sizes = np.array([size])
        totals = model.generate(scenario.typical, sizes, RandomState(seed))
        drawn = Summary.of(totals, weight=sizes).pooled()
    else:
        n = int(MOST_SIMULATED.check_one(size, "The size of the data"))
        drawn = model.rows(model.simulate(scenario.typical, n, seed)).pooled()
    spec = {"source": "summary", "values": as_spec(_summary(scenario, drawn, 4))}
    varied = replace(view, scenario=scenario.with_data(spec))
    # The step's own text may describe its own data, so it stays out.
    working = f"The posterior is {belief_text(varied.scenario.posterior)}."
    return Variant(_facts(varied), (_blank(step.question, varied),), plain(working))
