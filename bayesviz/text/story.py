"""The words of a story. A model speaks of successes and trials; its story, of heads and flips.

Everything here is plain text, and some of it is a visitor's: escape it on its way into Markdown.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

import numpy as np

from bayesviz.stats.core.quantity import Quantity
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.models import Model
from bayesviz.text.numbers import exact, number

LONGEST_NOUN, LONGEST_STORY = 60, 400
# Each noun's key, and the key of its plural, which is needed only where the usual rule fails.
PLURALS = {"success": "successes", "failure": "failures", "trial": "trials", "unit": "units"}
KEYS = ("story", "parameter", "quantity", "x", "x_unit", *PLURALS, *PLURALS.values())
# Any other unit may be a symbol, such as cm, or a plural already.
_UNITS_IN_WORDS = (
    "second", "minute", "hour", "day", "week", "month", "year", "metre", "meter", "mile", "inch",
    "gram", "pound", "litre", "liter", "degree", "point", "dollar", "euro",
)  # fmt: skip
# The powers of the data's unit in which parameters of these meanings are measured.
_UNIT_POWERS = {"mean": 1, "intercept": 1, "variance": 2}


def checked_nouns(given: object) -> dict[str, str]:
    """Nouns from a link or a visitor, each on one line, without the empty ones."""
    if not isinstance(given, Mapping):
        raise ValueError("The story's words must be a table of names and texts.")
    nouns = {}
    for key, text in given.items():
        if key not in KEYS:
            raise ValueError(f"The story's words are: {', '.join(KEYS)}.")
        longest = LONGEST_STORY if key == "story" else LONGEST_NOUN
        line = " ".join(text.split()) if isinstance(text, str) else None
        if line is None or len(line) > longest or not line.isprintable():
            raise ValueError(f"The {key} must be text of at most {longest} characters.")
        if line:
            nouns[key] = line
    return nouns


def suggested_nouns(success: str = "", failure: str = "", header: str = "") -> dict[str, str]:
    """What a file's two labels and its column's header, such as "height (cm)", suggest."""
    nouns = {
        key: f"“{label[: LONGEST_NOUN - 2]}”"
        for key, label in (("success", success), ("failure", failure))
        if any(map(str.isalpha, label))
    }
    name = header[:LONGEST_STORY].replace("_", " ").strip()
    # A header of one letter says less than "value" does, and a question is no noun.
    if sum(map(str.isalpha, name)) > 1 and "?" not in header:
        with_unit = re.fullmatch(r"(.+?) ?[(\[](.+)[)\]]", name) or re.fullmatch(
            r"(.+?) (?:in )?([kcm][mg]|m[sl]|min)", name
        )
        quantity, unit = with_unit.groups() if with_unit else (name, "")
        short = shorten(_within_a_sentence(quantity), LONGEST_NOUN, placeholder="…")
        nouns["quantity"] = short.removeprefix("…") or quantity[:LONGEST_NOUN]
        nouns["unit"] = unit * (len(unit) <= LONGEST_NOUN)
    return checked_nouns({key: "".join(filter(str.isprintable, x)) for key, x in nouns.items()})


def suggested_counts(counted: str, per: str) -> dict[str, str]:
    """What headers such as "Emails" and "Day" suggest. A count's must be a plural."""
    counted = re.sub(r"(?i)^(number|num|no\.?|n|#)[ _](of[ _])?", "", counted)
    many, per = (suggested_nouns(header=name).get("quantity", "") for name in (counted, per))
    nouns = {"trial": _singular(per)}
    if re.search(r"[^isu]s$", many):
        nouns |= {"success": _singular(many), "successes": many}
    return checked_nouns(nouns)


def _within_a_sentence(header: str) -> str:
    """Without the capital that only began it. BMI and pH keep theirs."""
    return header.lower() if header.istitle() or header[1:].islower() else header


def _singular(noun: str) -> str:
    return re.sub(r"((?<=ss|ch|sh)e|(?<=x)e)?(?<!s)s$", "", re.sub("ies$", "y", noun))


def suggested_axes(x_header: str, y_header: str) -> dict[str, str]:
    """What the headers of a line's two columns suggest."""
    keys = {"quantity": "x", "unit": "x_unit"}
    across = {keys[key]: noun for key, noun in suggested_nouns(header=x_header).items()}
    return across | suggested_nouns(header=y_header)


def capital(text: str) -> str:
    """Text to begin a sentence with. A Greek symbol, and a word such as pH, stay as they are."""
    stays = not text[:1].isascii() or text[1:2].isupper()
    return text if stays else text[:1].upper() + text[1:]


def _plural(noun: str) -> str:
    if noun.startswith("“"):
        return noun
    head, of, rest = noun.partition(" of ")
    if head.endswith(("s", "x", "ch", "sh")):
        head += "es"
    elif re.search("[^aeiou]y$", head):
        head = f"{head[:-1]}ies"
    elif head[-1:].isalpha():
        head += "s"
    return head + of + rest


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @property
    def a(self) -> str:
        """As in "a late bus". A quoted label takes no article."""
        if self.one.startswith("“"):
            return self.one
        vowel = re.match(r"(?i)(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest", self.one)
        return f"{'an' if vowel else 'a'} {self.one}"

    def count(self, n: float, adjective: str = "") -> str:
        """As in "1 flip" or "10 more flips"."""
        return " ".join(filter(None, (exact(n), adjective, self.one if n == 1 else self.many)))


@dataclass(frozen=True, eq=False)
class Words:
    """A model's labels and phrases, with the given nouns in place of its own."""

    model: Model
    given: Mapping[str, str]

    @classmethod
    def of(cls, model: Model, given: Mapping[str, str] | None = None) -> "Words":
        return cls(model, checked_nouns(given or {}))

    # The nouns.

    @cached_property
    def _own(self) -> dict[str, Noun]:
        """The nouns that the model itself uses."""
        units, first = self.model.kind.units, self.model.parameters[0].meaning
        head, space, rest = units.partition(" ")
        own = {"trial": Noun(head.removesuffix("s") + space + rest, units)}
        if self.model.names_are or self.model.data_columns:
            return own
        if "success" in first:
            own["success"] = Noun("success", "successes")
            own["failure"] = Noun("failure", "failures")
        if "events" in first:
            own["success"] = Noun("event", "events")
        if "unit of time" in first:
            own["unit"] = Noun("unit of time", "units of time")
        return own

    def _noun(self, key: str, otherwise: str) -> Noun:
        if key not in self.given:
            return self._own.get(key) or Noun(otherwise, _plural(otherwise))
        one = self.given[key]
        is_symbol = key == "unit" and one not in _UNITS_IN_WORDS
        return Noun(one, self.given.get(PLURALS[key]) or (one if is_symbol else _plural(one)))

    @property
    def success(self) -> Noun:
        """What is counted: a success, or an event."""
        return self._noun("success", "success")

    @property
    def failure(self) -> Noun:
        return self._noun("failure", "failure")

    @property
    def trial(self) -> Noun:
        """What the data's size and a horizon are counted in: a flip, a corps-year, a reading."""
        return self._noun("trial", "observation")

    @property
    def quantity(self) -> str:
        """What one measurement is of."""
        return self.given.get("quantity", self.model.kind.quantity)

    @property
    def x(self) -> str:
        """What a line's x is."""
        return self.given.get("x", self.model.kind.x or "x")

    @property
    def x_unit(self) -> str:
        return self.given.get("x_unit", "")

    @property
    def x_axis(self) -> str:
        return _in_unit(self.x, self.x_unit)

    @property
    def unit(self) -> str:
        """What measurements are in, if that is known."""
        return self._noun("unit", "").many

    @property
    def story(self) -> str:
        return self.given.get("story", "")

    @cached_property
    def editable(self) -> dict[str, str]:
        """The keys that change what is said of this model, and what each now comes to."""
        is_named = self.model.names_are or self.model.main_parameter or self.model.data_columns
        now = {} if is_named else {"parameter": self.name(0)}
        for key in self._own:
            noun = self._noun(key, "")
            now |= {key: noun.one, PLURALS[key]: noun.many}
        if self.model.data_columns or any(p.meaning in _UNIT_POWERS for p in self.model.parameters):
            now |= {} if self.model.names_are else {"quantity": self.quantity}
            now["unit"] = self.unit
        return now | {key: getattr(self, key) for key in self.model.kind.nouns}

    @cached_property
    def _swaps(self) -> dict[str, str]:
        swaps: dict[str, str] = {}
        for key, own in self._own.items():
            if key in self.given:
                noun = self._noun(key, "")
                swaps |= {own.one: noun.one, own.many: noun.many}
        if "success" in swaps:
            swaps["chance of success"] = f"chance of {self.success.a}"
        if "units of exposure" in swaps:
            swaps["exposure"] = self.trial.many
        if "unit of time" in swaps:
            swaps["time waited"] = f"{self.unit} waited"
        # A category that happens to be called "observations" keeps its name.
        return swaps | {name: name for name in self.model.constants.get("names", ())}

    def tell(self, text: str) -> str:
        """A phrase in the model's nouns, retold in the story's: "prior successes" of a coin."""
        if not self._swaps:
            return text
        longest_first = "|".join(map(re.escape, sorted(self._swaps, key=len, reverse=True)))
        return re.sub(rf"\b(?:{longest_first})\b", lambda found: self._swaps[found[0]], text)

    # Parameters and sliders.

    def name(self, j: int) -> str:
        """What coordinate j of a point is, as in "chance of heads"."""
        meaning = self.model.point_fields[j].meaning
        if self.model.names_are or self.model.data_columns:
            return meaning or self.model.point_fields[j].symbol
        if j == 0 and "parameter" in self.given:
            return self.given["parameter"]
        if phrase := self.model.kind.phrases.get(meaning):
            return phrase
        if "quantity" in self.given and meaning in ("mean", "variance"):
            return f"{'mean' if meaning == 'mean' else 'variance of'} {self.quantity}"
        return self.tell(meaning)

    def subject(self, j: int) -> str:
        """`name` for a sentence, as in "the rate of deaths per year" or "the mean height"."""
        if self.model.data_columns:
            return self.model.point_fields[j].symbol
        name = self.name(j)
        if self.model.names_are and name in ("mean", "variance", "correlation"):
            # The coordinate is named in the symbol alone, as in μ(length).
            return f"the {name} of {self.model.point_fields[j].symbol.partition('(')[2][:-1]}"
        if not self.model.names_are and name.startswith(f"{self.success.many} per "):
            return f"the rate of {name}"
        return name if name.startswith("the ") else f"the {name}"

    def unit_of(self, j: int) -> str:
        """The unit to put after a value of parameter j, if it has one."""
        meaning = self.model.point_fields[j].meaning
        if meaning == "slope" and self.unit and self.x_unit:
            # The s of "hours" is a plural's, and that of "ms" or "Celsius" is not.
            is_plural = re.fullmatch(r"[a-z]{2,}[^isu]s", self.x_unit)
            return f"{self.unit} per {_singular(self.x_unit) if is_plural else self.x_unit}"
        return self._unit_to(_UNIT_POWERS.get(meaning, 0))

    def _unit_to(self, power: int) -> str:
        if power < 2 or not self.unit:
            return self.unit if power else ""
        return f"{self.unit}²" if self.unit.isalpha() else f"({self.unit})²"

    def axis(self, j: int) -> str:
        """As in "θ, chance of heads" or "μ, mean height (cm)"."""
        symbol, name = self.model.point_fields[j].symbol, self.name(j)
        return _in_unit(symbol if name == symbol else f"{symbol}, {name}", self.unit_of(j))

    def label(self, quantity: Quantity) -> str:
        """A slider's label, for a hyperparameter, summary, constant or parameter."""
        if quantity in self.model.point_fields:
            return self.axis(self.model.point_fields.index(quantity))
        return f"{quantity.symbol}, {self.tell(quantity.meaning)}"

    # Data, seen and to come.

    def size(self, n: float, adjective: str = "") -> str:
        """As in "20 flips"."""
        return self.trial.count(n, adjective)

    @cached_property
    def counted(self) -> Noun | None:
        """What the data count, if they count one thing."""
        name = self.model.outcomes[0].name
        keys = [key for key, own in self._own.items() if own.many == name and key != "trial"]
        return self._noun(keys[0], "") if keys else None

    @property
    def values_axis(self) -> str:
        """The title of an axis on which single observations lie."""
        if self.counted:
            return self.counted.many
        return _in_unit(self.trial.one if "unit" in self._own else self.quantity, self.unit)

    def data(self, s: Summary) -> str:
        """As in "196 deaths in 280 corps-years"."""
        if not s.weight:
            return "no data"
        size = self.size(float(s.weight))
        if self.counted:
            return f"{self.counted.count(float(s.sum))} in {size}"
        if self.model.data_columns and s.weight == 1:
            return f"{size} ({self.model.kind.describe_row(s.total, 1)})"
        if s.total.size > 1:
            return size
        spread = float(np.sqrt(s.squares) / s.weight) if s.scatter.size else None
        mean = number(float(s.mean[0]), spread)
        return f"{size} {'of' if s.weight == 1 else 'with mean'} {mean} {self.unit}".rstrip()

    def outcome(self, m: float, k: int = 0, *, more: bool = True) -> str:
        """What is predicted: "heads in 10 more flips", or "total height of 5 more people"."""
        outcome = self.model.outcomes[k]
        single = m == 1 and more
        size = f"the next {self.trial.one}" if single else self.size(m, "more" * more)
        # The horizon comes last, and a category's name may itself hold "{m}".
        phrase = outcome.describe("").rstrip()
        what = phrase if self.model.names_are else self.tell(phrase)
        if what == "total y of":
            what = f"total {self.quantity} of"
        if what == "total of":
            what = f"total {self.quantity} of" if "quantity" in self.given or m == 1 else what
        return f"{what.removeprefix('total ') if m == 1 else what} {size}"

    def outcome_axis(self, m: float, k: int = 0, *, more: bool = True) -> str:
        """`outcome`, with the unit of a measurement."""
        measured = "unit" in self.editable and not self.counted
        power = measured * self.model.outcomes[k].unit_power
        return _in_unit(self.outcome(m, k, more=more), self._unit_to(power))

    @property
    def choices(self) -> dict[int, str]:
        """What one observation can be, as in "a head", by the number that stands for it."""
        # A category that happens to be called "trial" keeps its name.
        nouns = self._own.keys() - {"trial"}
        named = self.model.kind.choices.items()
        return {value: self._noun(name, "").a if name in nouns else name for name, value in named}


def _in_unit(title: str, unit: str) -> str:
    if not unit:
        return title
    return f"{title}, in {unit}" if "(" in unit else f"{title} ({unit})"
