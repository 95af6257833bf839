"""The words for a table's data: the story's nouns, and a sentence that says what will be used."""

from dataclasses import dataclass

import numpy as np

from bayesviz.scenario.data import build_data
from bayesviz.scenario.groups import build_groups
from bayesviz.scenario.reading import Spec
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.models import Model
from bayesviz.tables import DataTable, Observations, listed, quote, shorten
from bayesviz.tables.records import joined
from bayesviz.tables.roles import Roles, TableLayout
from bayesviz.text.numbers import exact, number, sentences
from bayesviz.text.story import suggested_axes, suggested_counts, suggested_nouns

MOST_GROUPS_TOLD = 4


@dataclass(frozen=True)
class TableWords:
    """Tells of the observations that were `found` in these roles of a table."""

    model: Model
    table: DataTable
    layout: TableLayout
    roles: Roles
    found: Observations

    def _name(self, role: str) -> str:
        """What the person calls the one column that has this role, if they have named it."""
        names, source = self.roles.get(role, ()), self.table.source
        if role == "values" and source.words:
            return source.words.get("values") or source.words.get("title", "")
        if role in ("trials", "exposure") and source.words:
            return source.words.get("size", "")
        has_own_names = self.table.options.header or ("x" in self.roles and not source.is_form)
        is_named = has_own_names and len(names) == 1 and names[0] not in self.table.unnamed
        return names[0] if is_named else ""

    @property
    def _counts_events(self) -> bool:
        return self.model.kind.size_keyword == "exposure"

    @property
    def nouns(self) -> dict[str, str]:
        """The story's nouns that the header and the labels suggest."""
        values, found, words = self._name("values"), self.found, self.table.source.words
        if "se" in self.roles:
            return {"trial": "estimate"}
        if "x" in self.roles:
            return suggested_axes(self._name("x"), values)
        if found.success is not None:
            others = [label for label in found.labels if label != found.success]
            return suggested_nouns(found.success, others[0] if len(others) == 1 else "")
        if self._counts_events or words.get("values"):
            per = self._name("exposure")
            return suggested_counts(values, "" if per.casefold() in ("exposure", "time") else per)
        if self.layout.name == "totals":
            is_a_name = len(values) > 1 and values.casefold() != "successes"
            return suggested_nouns(values, self._name("failures")) if is_a_name else {}
        return suggested_nouns(header=values)

    def sentence(self, spec: Spec) -> str:
        """As in: 22 deaths in 680 (treated) and 39 in 674 (control), by arm. Not used: “site”."""
        if self.layout.name == "written":
            columns = [f"{role} from {listed(names)}" for role, names in self.roles.items()]
            text = f"{_count(len(self.found.rows), 'row')}, with {joined(columns, 8)}"
        else:
            text = self._data(spec)
        used = {name for names in self.roles.values() for name in names}
        notes = []
        unused = [name for name in self.table.names if name not in used | self.table.unnamed]
        if unused and self.table.options.header:
            notes.append(f"Not used: {listed(unused)}.")
        if self.table.source.hidden_columns and not self.table.options.hidden:
            notes.append("Hidden columns are not used.")
        for reason, rows in self.found.left_out.by_reason().items():
            first = ", ".join(map(str, rows[:3]))
            more = f" and {exact(len(rows) - 3)} more" if len(rows) > 3 else ""
            noun = "row" if len(rows) == 1 else "rows"
            notes.append(f"Left out: {noun} {first}{more} ({reason}).")
        return sentences(f"{text}.", *notes)

    def _data(self, spec: Spec) -> str:
        groups = build_groups(self.model, spec)
        if groups is None:
            return self._one_sample(build_data(self.model, spec).summary, is_first=True)
        parts = list(groups.names)
        for at, name in enumerate(groups.names[:MOST_GROUPS_TOLD]):
            if "se" in self.roles:
                values = groups.values(at)
                parts[at] = f"{values['estimate']:.6g} ± {values['se']:.6g}"
            else:
                parts[at] = self._one_sample(groups.summaries[at], is_first=at == 0)
            if len(groups) > 1:
                parts[at] += f" ({shorten(name, 24)})"
        text = joined(parts, MOST_GROUPS_TOLD)
        if len(groups) > MOST_GROUPS_TOLD:
            text += " groups"
        by = self._name("group")
        return f"{text}, by {shorten(by)}" if by and len(groups) > 1 else text

    def _one_sample(self, data: Summary, is_first: bool) -> str:
        """Only the first group says what is counted or measured."""
        kind, size = self.model.kind, float(data.weight)
        name = shorten(self._name("values"))
        is_a_noun = name.casefold() not in ("", "count", "counts", "value", "values")
        of_what = f" of {name}" if is_a_noun and is_first else ""
        if kind.ticks:
            counts = zip(kind.names, data.total, strict=True)
            return ", ".join(f"{exact(count)} {quote(label)}" for label, count in counts)
        if "x" in self.roles:
            x, y = listed(self.roles["x"]), listed(self.roles["values"])
            is_told = is_first and not self.table.source.is_form
            return _count(size, "point") + (f" with {x} as x and {y} as y" if is_told else "")
        if kind.shape:
            return _count(size, "observation") + (f" of {listed(kind.names)}" if is_first else "")
        if self._counts_events and self.found.sizes is None:
            return f"{_count(size, 'count')}{of_what} with total {exact(float(data.sum))}"
        if kind.size_keyword:
            return self._so_many_in(float(data.sum), size, is_first)
        text = _count(size, "value") + of_what
        sd = float(self.model.to_summary(data).get("sd", 0)) if size > 1 else 0
        if size:
            text += f" with mean {number(float(data.mean[0]), sd / np.sqrt(size) or None)}"
        return f"{text} and sd {number(sd)}" if sd else text

    def _so_many_in(self, count: float, size: float, is_first: bool) -> str:
        """As in "22 deaths in 680" or "12 emails in 3 hours"."""
        what, per = shorten(self._name("values")), shorten(self._name("exposure"))
        if self.found.success not in (None, "1"):
            what = quote(self.found.success or "")
        elif len(what) < 2:
            one, many = ("event", "events") if self._counts_events else ("success", "successes")
            what = one if count == 1 else many
        amount = exact(size) if size % 1 == 0 else number(size, digits=6)
        if not is_first:
            return f"{exact(count)} in {amount}"
        return f"{exact(count)} {what} in {amount} {per}".strip()


def _count(count: float, noun: str) -> str:
    return f"{exact(count)} {noun}" if count == 1 else f"{exact(count)} {noun}s"
