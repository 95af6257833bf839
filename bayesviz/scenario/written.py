"""Turning a scenario into a formula, and editing that formula."""

from contextlib import suppress

from bayesviz.scenario.data import NO_DATA, build_data
from bayesviz.scenario.priors import formula_spec
from bayesviz.scenario.reading import Spec
from bayesviz.scenario.scenario import NamedPrior, Scenario
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.formula import Formula
from bayesviz.stats.formula.prior import FormulaPrior
from bayesviz.stats.models import WrittenModel
from bayesviz.stats.models.as_formula import NoFormulaError, columns_of, formula_of

# The story's words that still hold when a model is written out.
KEPT_NOUNS = ("story", "quantity", "unit", "units", "x", "x_unit")


def prior_of(prior: NamedPrior) -> FormulaPrior:
    """A written model's prior, whose `formula` is the whole model under it."""
    belief = prior.belief
    assert isinstance(belief, Numerical) and isinstance(belief.prior, FormulaPrior)  # noqa: PT018
    return belief.prior


def as_written(scenario: Scenario) -> tuple[Scenario, list[str]]:
    """The same model, priors and data as a formula, and the names of any priors left behind.

    It raises NoFormulaError for a model that has too many unknowns.
    """
    model, data = scenario.model, scenario.data
    rows = data.summary[None] if _is_one_row(data) else data.rows
    sized = bool((rows.weight != 1).any())
    formulas = {}
    for prior in scenario.priors:
        with suppress(NoFormulaError):
            formulas[prior] = Formula.parse(formula_of(prior.belief, sized))
    lost = [prior.name for prior in scenario.priors if prior not in formulas]
    entries = [prior.entry | {"prior": formula_spec(text)} for prior, text in formulas.items()]
    for entry in entries:
        # A reference prior that stands in the box is the person's to keep or to change.
        if entry.get("origin") == "default":
            del entry["origin"]
    focus = list(formulas).index(scenario.prior) if scenario.prior in formulas else 0
    if formulas:
        formula = list(formulas.values())[focus]
    else:
        formula = Formula.parse(formula_of(model.reference("flat"), sized))
        entries = [{"name": "Flat", "look": 0, "prior": formula_spec(formula)}]
    written = WrittenModel(formula.text)
    if sized and not model.kind.size_keyword:
        raise NoFormulaError("A formula needs rows of data, and this summary stands for too many.")
    source = "uploaded" if scenario.data_spec["source"] == "uploaded" else "typed"
    spec = {"source": source, **written.data_spec_of(columns_of(model, rows, sized))}
    if data.order_note and not _is_one_row(data):
        spec["made_up"] = True
    kept = KEPT_NOUNS if sized else (*KEPT_NOUNS, "trial", "trials")
    changes = {
        "example": None,
        "model": {"id": written.id, "constants": written.constants},
        "priors": entries,
        "focus": focus,
        "parameter": scenario.j if scenario.j < written.unknowns and not model.names_are else 0,
        "data": spec,
        "nouns": {key: noun for key, noun in scenario.nouns.items() if key in kept},
    }
    return Scenario.from_spec(scenario.spec | changes), lost


def _is_one_row(data: Dataset) -> bool:
    """Whether the data are a summary that one row can state, as 14 successes in 20 trials."""
    return data.stored is None and not data.empty and bool(data.model.kind.size_keyword)


def with_formula(scenario: Scenario, text: str, data: Spec | None = None) -> Scenario:
    """The edited model. Its priors replace the selected ones, and the other sets keep theirs.

    The data are matched by their columns' names, unless others are given.
    """
    model = WrittenModel(text)
    names = [parameter.name for parameter in model.parameters]
    shown = scenario.parameter.name
    # A set that has no unknown left in the model would be a mere copy, under a misleading name.
    kept = [
        prior
        for prior in scenario.priors
        if prior is scenario.prior or model.formula.priors.keys() & prior_of(prior).names
    ]
    priors = [prior.entry | {"prior": formula_spec(_under(prior, model.formula))} for prior in kept]
    edited = priors[kept.index(scenario.prior)]
    edited["prior"] = formula_spec(model.formula)
    if edited["prior"] != scenario.prior.spec:
        edited.pop("origin", None)
    changes = {
        "model": {"id": model.id, "constants": model.constants},
        "priors": priors,
        "focus": kept.index(scenario.prior),
        "parameter": names.index(shown) if shown in names else 0,
        "data": data or named_data(scenario),
    }
    if model.data_columns[0] != scenario.model.data_columns[0]:
        changes |= {"nouns": {}, "example": None}
    return Scenario.from_spec(scenario.spec | changes)


def _under(prior: NamedPrior, formula: Formula) -> Formula:
    """The formula with this prior's lines, for each unknown that can keep its line."""
    for name, line in prior_of(prior).formula.prior_lines.items():
        if name in formula.priors:
            with suppress(ValueError):
                changed = formula.with_priors(
                    "\n".join((formula.prior_lines | {name: line}).values())
                )
                formula = FormulaPrior.of(changed).formula
    return formula


def named_data(scenario: Scenario) -> Spec:
    """A written model's data, in a form that another formula can read by name."""
    spec = scenario.data_spec
    if spec["source"] not in ("typed", "uploaded"):
        return spec
    if scenario.data.empty:
        return NO_DATA
    return {"columns": list(scenario.model.data_columns)} | spec


def rival_of(scenario: Scenario, text: str) -> tuple[Numerical, Summary]:
    """Another formula's prior, and the same observations as that formula reads them."""
    own, rival = scenario.model, WrittenModel(text)
    observed = own.data_columns[0]
    if rival.data_columns[0] != observed:
        raise ValueError(f"A rival must explain the same column. Begin it with “{observed} ~”.")
    if rival.kind.discrete != own.kind.discrete:
        raise ValueError(
            f"One model gives {observed} probabilities and the other a density, so their evidences "
            "can't be compared. Use distributions of whole numbers in both, or in neither."
        )
    return rival.prior(), build_data(rival, named_data(scenario)).summary
