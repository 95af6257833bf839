"""Which columns a model most likely wants.

Each rule gives the readings that are plausible, the likeliest first. More than one is a question.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from . import words
from .numerals import is_time
from .profiles import Profile
from .records import Ambiguous, Answer, Columns, Kind, listed, quote
from .table import Table

MOST_ANSWERS = 5
_MOST_COORDINATES, _MOST_TALLIED, _MOST_STATISTICS = 4, 30, 16
# Among so many columns, every pair is compared.
_MOST_PAIRED = 20
_VALUE_WORDS = words.VALUE_NAMES - {"x"}
_FREQUENCY = frozenset({"frequency", "freq", "frequencies", "häufigkeit"})

Profiles = list[Profile]


def suggest(table: Table, kind: Kind, chosen: Columns, width: int) -> Columns:
    """Fill in the roles that aren't chosen, or ask."""
    everything = table.profiles
    taken = (chosen.size, chosen.failures, chosen.frequency, chosen.group)
    free = [column for column in everything if column.name not in taken]
    filled = [column for column in free if column.size]
    if chosen.values is None and table.options.sideways is None and not table.source.names:
        _ask_if_sideways(everything, kind)
    if chosen.values is not None:
        leads = [column for column in filled if (column.name,) == chosen.values]
        readings = _readings(kind, leads, filled, fixed=True) or [Columns(chosen.values)]
    elif kind in ("vectors", "pairs"):
        readings = _coordinates(filled, width, kind)
    else:
        leads = _VALUES[kind](filled)
        if not leads:
            _refuse_empty([column for column in free if not column.size], len(everything))
            leads = _last_resort(filled or free, kind)
        readings = _readings(kind, leads, filled, fixed=False)
        readings = _with_one_list(readings, leads, filled)
    readings = list(dict.fromkeys(_settled(reading, chosen) for reading in readings))
    if len(readings) > 1:
        raise _question(readings[:MOST_ANSWERS], kind, table)
    return readings[0] if readings else _settled(Columns(()), chosen)


def _settled(reading: Columns, chosen: Columns) -> Columns:
    """The reading with what was chosen. A second column chosen is the only second column."""
    is_open = not (chosen.size or chosen.failures or chosen.frequency)
    seconds = {
        role: getattr(reading if is_open and getattr(chosen, role) is None else chosen, role) or ""
        for role in ("size", "failures", "frequency")
    }
    return replace(chosen, values=reading.values, **seconds)


def _question(readings: list[Columns], kind: Kind, table: Table) -> Ambiguous:
    def label(reading: Columns) -> str:
        text = replace(reading, group="").describe(kind)
        is_list = len(reading.values or ()) > 1 and kind not in ("vectors", "pairs")
        together = "a group each" if table.has_groups_in(reading.values or ()) else "as one list"
        return f"{text}, {together}" if is_list else text

    names = list(dict.fromkeys(name for reading in readings for name in reading.roles(kind)))
    return Ambiguous(
        f"There is more than one way to read {listed(names)}. Which do you mean?",
        answers=[Answer(label(reading), columns=reading) for reading in readings],
    )


def _ask_if_sideways(columns: Profiles, kind: Kind) -> None:
    """A few long rows may each be a variable: "height, 171, 165, …", or values over counts."""
    first, *rest = columns
    if not rest or not all(c.is_numbers or not c.size for c in rest):
        return
    if 1 < first.size <= _MOST_STATISTICS and words.describe_a_sample(list(first.labels)):
        is_sideways = not first.repeats and (len(rest) > 1 or not first.has_name)
    elif len(rest) < 2 or first.size > 3:
        return
    elif any(column.has_name for column in columns):
        is_sideways = kind == "labels" and first.size == 1 and all(c.is_whole for c in rest)
    else:
        tops = [column.numbers[0] for column in columns]
        is_tally = first.size == 2 and tops == list(range(len(tops)))
        is_sideways = len(rest) > max(first.size, 2) and (not first.is_numbers or is_tally)
    if is_sideways:
        raise Ambiguous.about(
            "sideways",
            "This table seems to lie on its side, with a column for each observation.",
            {True: "Turn its columns into rows", False: "Read it as it stands"},
        )


def _refuse_empty(empty: Profiles, columns: int) -> None:
    if empty and columns > 1:
        raise ValueError(empty_message(empty[0].name))


def empty_message(name: str) -> str:
    return f"The column {quote(name)} has no values. Fill it in, or choose another column."


def _first_of(*tiers: Iterable[Profile]) -> Profiles:
    return next(filter(None, map(list, tiers)), [])


def _called(columns: Profiles, names: frozenset[str]) -> Profiles:
    return [column for column in columns if column.is_called(names)]


def _data(columns: Profiles, names: frozenset[str] = frozenset()) -> Profiles:
    """Those that aren't ids. A column that counts 1, 2, 3 is data only if its name says so."""
    return [column for column in columns if not column.is_id or column.is_called(names)]


def _varied(columns: Profiles) -> Profiles:
    """Under a header, a column of one value, or of 0 and 1, describes the rows."""
    varied = (c for c in columns if not (c.has_name and (c.is_constant or c.is_binary)))
    return _first_of(varied, columns)


def _last_resort(columns: Profiles, kind: Kind) -> Profiles:
    """The column whose fault is best to report: "12 kg" before a year, and that before a name."""

    def merits(column: Profile) -> tuple[bool, ...]:
        is_times = any(map(is_time, column.labels)) and not column.is_id
        is_amounts = column.starts_with_digits or is_times
        return is_amounts, not column.is_id, not column.is_counter

    return columns[:1] if kind == "labels" else sorted(columns, key=merits, reverse=True)[:1]


def _amounts(columns: Profiles) -> Profiles:
    """Those that don't only number groups. If one is called the value, that one."""
    columns = _varied(_first_of((c for c in columns if not c.is_just(*words.GROUP_NAMES)), columns))
    # R calls row names X.
    named = [c for c in columns if c.is_just(*words.VALUE_NAMES) and not c.may_be_index]
    return _first_of(named, columns)


def _measures(columns: Profiles) -> Profiles:
    numbers = [column for column in _data(columns, _VALUE_WORDS) if column.is_numbers]
    numbers = _amounts(_first_of((c for c in numbers if not c.is_just("n")), numbers))
    return sorted(numbers, key=lambda column: (column.is_codes, column.is_rising))


def _counts(columns: Profiles) -> Profiles:
    whole = [c for c in _data(columns, words.COUNT_NAMES) if c.is_whole or c.is_fractions]
    whole = _first_of((c for c in whole if not c.is_called(words.EXPOSURE_NAMES)), whole)
    named = [column for column in _called(whole, words.COUNT_NAMES) if not column.is_just("n")]
    # Events are usually fewer than whatever else is counted.
    return sorted(named or _amounts(whole), key=lambda c: (c.may_be_index, len(f"{c.mean:.0f}")))


def _labels(columns: Profiles) -> Profiles:
    data = _data(columns, words.LABEL_NAMES)
    worded = [column for column in data if not column.is_numbers]
    repeating = [column for column in worded if column.repeats and not column.is_constant]
    coded = [c for c in data if c.is_whole and c.repeats and c.distinct <= 12]
    tally = worded if any(column.is_whole for column in columns) else []
    leads = _first_of(repeating, _called(data, words.LABEL_NAMES), tally, coded, worded, data)
    return sorted(leads, key=lambda column: not column.is_called(words.LABEL_NAMES))


def _successes(columns: Profiles) -> Profiles:
    data = _data(columns, words.SUCCESS_NAMES | words.TRIAL_NAMES)
    counts = [column for column in data if column.is_whole and not column.is_called(_FREQUENCY)]
    counts = counts if len(counts) <= _MOST_PAIRED else _trials(counts)[:2] + counts[:_MOST_PAIRED]
    trials = _trials(counts)
    usable = [
        c for c in data if c not in trials and (c.is_whole or c.is_outcomes or c.distinct < 3)
    ]
    usable = [c for c in usable if c.is_whole or c.is_fractions or not c.is_numbers]
    outcomes = [column for column in usable if column.is_outcomes]
    opposed = [c for c in counts if any(words.are_opposites(c.name, o.name) for o in counts)]
    free = [c for c in counts if c not in trials and not c.is_outcomes]
    free = _first_of((c for c in free if not words.names_failures(c.name)), free)
    bounded = [c for c in free if any(c.is_within(o, 0.8) for o in trials)]
    paired = [c for c in free if any(o is not c and c.is_within(o) for o in counts)]
    two_labels = [column for column in usable if not column.is_numbers and column.distinct == 2]
    repeating = [column for column in two_labels if column.repeats]
    # A long table has a row for each trial, and a short one a row for each batch.
    is_long = any(column.size > 20 for column in data)
    filling = [c for c in free if any(_fill_up(c, o) for o in free if o is not c)]
    batches = filling or paired + [c for c in free if c not in paired] * (len(counts) > 1)
    if len(counts) == 2 and len(paired) == 1 and _bounds_surely(paired[0], counts):
        batches = paired
    return _first_of(
        _called(usable, words.SUCCESS_NAMES),
        opposed,
        bounded + outcomes,
        repeating + batches if is_long else batches + repeating,
        two_labels if not trials or not free else [],
        free,
    )


def _fill_up(first: Profile, second: Profile) -> bool:
    """Whether two columns add up to the same in every row, as successes and failures may."""
    return first.size > 2 and not first.is_constant and np.ptp(first.numbers + second.numbers) == 0


def _bounds_surely(lead: Profile, counts: Profiles) -> bool:
    """Whether the one other column is the trials: a constant, or bare numbers as in 14/20."""
    others = [column for column in counts if column is not lead]
    is_bound = len(others) == 1 and lead.is_within(others[0])
    return is_bound and (others[0].is_constant or not lead.has_name)


def _trials(counts: Profiles) -> Profiles:
    named = _called(counts, words.TRIAL_NAMES)
    return [column for column in named if not column.is_called(words.SUCCESS_NAMES)]


_VALUES: dict[str, Callable[[Profiles], Profiles]] = {
    "numbers": _measures,
    "counts": _counts,
    "labels": _labels,
    "successes": _successes,
}


def _readings(kind: Kind, leads: Profiles, columns: Profiles, *, fixed: bool) -> list[Columns]:
    """The leading columns, each alone or with a second."""
    readings = [
        reading
        for lead in leads[:MOST_ANSWERS]
        for reading in _with_second(kind, lead, [c for c in columns if c is not lead])
    ]
    table, place = _frequency_table(columns, kind)
    if table is None or (fixed and [table.values] != [(lead.name,) for lead in leads]):
        return readings
    return {
        "only": [table],
        "first": [table, *readings],
        "second": [*readings[:1], table, *readings[1:]],
    }[place]


def _with_second(kind: Kind, lead: Profile, others: Profiles) -> list[Columns]:
    alone = Columns((lead.name,))
    if lead.is_fractions:
        return [alone]
    if kind == "counts":
        return _with_exposure(lead, others)
    if kind == "successes" and lead.is_numbers:
        return _with_trials(lead, others)
    return _with_tally(lead, others) if kind in ("labels", "successes") else [alone]


def _with_exposure(lead: Profile, others: Profiles) -> list[Columns]:
    alone = Columns((lead.name,))
    amounts = [
        column
        for column in others
        if len(column.known) and column.is_numbers and column.has_name
        if column.is_just("exposure") or not column.is_id
    ]
    is_called = lead.is_called(words.COUNT_NAMES)
    if named := _called(amounts, words.EXPOSURE_NAMES):
        first = named[0]
        sure = first.is_just(*words.EXPOSURE_NAMES) or is_called or lead.correlation(first) > 0.5
        return [replace(alone, size=column.name) for column in named] + [alone] * (not sure)
    amounts = [c for c in amounts if c.known.min() > 0 and not c.is_binary]
    # More exposure brings more events.
    rising = [column for column in amounts if lead.correlation(column) > 0.8]
    if is_called or len(amounts) != 1:
        return [alone, *(replace(alone, size=column.name) for column in rising[:1])]
    both = [alone, replace(alone, size=amounts[0].name)]
    is_larger = amounts[0].mean > lead.mean
    return both[::-1] if rising and is_larger else both


def _with_trials(lead: Profile, others: Profiles) -> list[Columns]:
    alone = Columns((lead.name,))
    counts = [c for c in others if c.is_whole and (not c.is_id or c.is_just("trials"))]
    if frequencies := _called(counts, _FREQUENCY):
        alone = replace(alone, frequency=frequencies[0].name)
        counts = [column for column in counts if column not in frequencies]
    opposite = [c for c in others if c.is_whole and words.are_opposites(lead.name, c.name)]
    is_tally = lead.is_binary and lead.distinct == lead.size == 2
    if trials := _trials(counts):
        trials = _first_of((column for column in trials if lead.is_within(column)), trials)
        readings = [replace(alone, size=column.name) for column in trials]
        if lead.is_binary and trials[0].is_just("n", "total"):
            tallies = _with_tally(lead, others)
            return tallies + readings if is_tally else readings
        return readings + [alone] * (lead.is_binary and not trials[0].is_just("trials"))
    if lead.is_binary and not opposite:
        # The same number in every row may be a batch's size.
        batches = [c for c in counts if c.is_constant and c.known.min() > 1]
        return _with_tally(lead, others) + [replace(alone, size=c.name) for c in batches]
    bounds = [column for column in counts if lead.is_within(column) and column not in opposite]
    wholes = [
        whole
        for whole in bounds[:MOST_ANSWERS]
        if any(np.array_equal(lead.numbers + part.numbers, whole.numbers) for part in counts)
    ]
    if wholes or (bounds and _bounds_surely(lead, counts)):
        return [replace(alone, size=(wholes or bounds)[0].name)]
    with_trials = [replace(alone, size=column.name) for column in bounds]
    if opposite:
        return [replace(alone, failures=opposite[0].name), *with_trials]
    filling = [c for c in counts if words.names_failures(c.name) or _fill_up(lead, c)]
    with_failures = [replace(alone, failures=column.name) for column in filling or counts]
    readings = with_failures + with_trials if filling else with_trials + with_failures
    # One other column that can't be the trials may have nothing to do with them.
    is_open = len(readings) == 1 and lead.is_called(words.SUCCESS_NAMES) and not filling
    return [*readings, alone] if is_open or not readings else readings


def _with_tally(lead: Profile, others: Profiles) -> list[Columns]:
    """Labels, with a column that says how many times each occurred."""
    alone = Columns((lead.name,))
    counts = [column for column in _data(others, words.COUNT_NAMES) if column.is_whole]
    named = _called(counts, words.COUNT_NAMES | _FREQUENCY | {"total"})
    plain = [column for column in named if column.is_just(*words.COUNT_NAMES, *_FREQUENCY)]
    tallies = [replace(alone, frequency=c.name) for c in _first_of(plain, named, counts)]
    worded = [column for column in others if not column.is_numbers]
    if not lead.repeats and (named or not lead.is_numbers):
        return tallies if tallies and (named or not worded) else [alone, *tallies]
    if not plain:
        return [alone]
    # A cross table has no more rows than its labels have combinations.
    kinds = [lead, *(column for column in others if column not in plain and column.repeats)]
    is_cross = len(kinds) > 1 and lead.size <= np.prod([float(c.distinct) for c in kinds])
    return (
        tallies
        if is_cross and len(plain) == 1 and not plain[0].is_just("number")
        else [
            *tallies,
            alone,
        ]
    )


def _frequency_table(columns: Profiles, kind: Kind) -> tuple[Columns | None, str]:
    """Distinct numbers beside how often each occurred, and that reading's place among others."""
    columns = [column for column in columns if not column.is_row_names]
    numbers = [column for column in columns if column.is_numbers or column.starts_with_digits]
    is_bare = len(numbers) == len(columns)
    named = _first_of(_called(numbers, _FREQUENCY), _called(numbers[1:], words.COUNT_NAMES))
    counts = next((c for c in named or numbers[1:] * (len(numbers) == 2) if c.is_whole), None)
    values = next((c for c in numbers if c is not counts and not c.is_named_id), None)
    if kind == "successes" or not counts or not values or values.size < 2:
        return None, ""
    table = Columns((values.name,), frequency=counts.name)
    if kind == "labels":
        is_tally = is_bare and not values.repeats and (named or counts.distinct > 0.6 * counts.size)
        return table if is_tally else None, "only" if named else "first"
    if counts.is_called(_FREQUENCY):
        return table, "only" if values.is_rising or not values.is_numbers else "first"
    if not (is_bare and values.is_rising and values.size > 2):
        return None, ""
    if values.is_called(words.EXPOSURE_NAMES):
        return None, ""
    # Frequencies rise to one peak. Values often start at 0, where rows are numbered from 1.
    steps = np.sign(np.diff(counts.known))
    has_one_peak = bool(np.all(np.diff(steps[steps != 0]) <= 0)) and counts.distinct > 2
    has_one_peak = has_one_peak and counts.known.max() > 1.4 * counts.known.min()
    if (
        (values.known[0] == 0 and values.is_whole and values.size <= _MOST_TALLIED)
        or (named and not values.is_id)
        or (has_one_peak and values.size >= (5 if named else 6))
    ):
        return table, "first" if has_one_peak else "second"
    return None, ""


def _with_one_list(readings: list[Columns], leads: Profiles, columns: Profiles) -> list[Columns]:
    """Columns that are alike may be one list, wrapped over lines or spread over a sheet."""
    is_bare = not any(column.has_name for column in columns)
    alike = [c for c in columns if not (c.is_counter and c.size > 3)] if is_bare else leads
    has_trials = any(reading.failures for reading in readings) and len(alike) < 4
    if len(leads) < 2 or len(alike) < 2 or has_trials:
        return readings
    may_be_groups = not is_bare and len(alike) == len(columns)
    if any(
        c.is_numbers != alike[0].is_numbers or not (may_be_groups or _overlap(alike[0], c))
        for c in alike[1:3]
    ):
        return readings
    together = Columns(tuple(column.name for column in columns if column in alike))
    return [together, *readings] if is_bare else [*readings[: MOST_ANSWERS - 1], together]


def _overlap(first: Profile, second: Profile) -> bool:
    if len(first.known) and len(second.known) and (first.has_name or first.size > 3):
        return first.known.min() <= second.known.max() and second.known.min() <= first.known.max()
    return first.is_numbers or not first.has_name or bool(first.labels & second.labels)


def _coordinates(columns: Profiles, width: int, kind: Kind) -> list[Columns]:
    numbers = [column for column in columns if column.is_numbers]
    tiers = [
        [column for column in numbers if column.is_just("x", "y", "z")],
        _varied(_data(numbers)),
        _data(numbers),
        # A year or a day may well be x.
        numbers,
        sorted(columns, key=lambda column: not column.starts_with_digits)[:width],
    ]
    names = [c.name for c in next((tier for tier in tiers if len(tier) >= width), tiers[-1])]
    if kind == "pairs" and [name.casefold() for name in names] == ["y", "x"]:
        names.reverse()
    readings = [Columns(some) for some in combinations(names[:_MOST_COORDINATES], width)]
    if kind == "vectors" and width < len(names) <= _MOST_COORDINATES:
        readings.insert(1, Columns(tuple(names)))
    return readings or [Columns(tuple(names))]
