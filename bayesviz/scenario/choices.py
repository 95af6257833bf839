"""What a person has chosen about reading one source, for each sheet and kind of data."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec

from bayesviz.tables import READERS, Columns, Kind, Options

_MOST_KEPT = 40


@dataclass(frozen=True)
class Choice:
    options: Options = field(default_factory=Options)
    # The kind of data that the columns were chosen for.
    kind: Kind | None = None
    columns: Columns = field(default_factory=Columns)


@dataclass(frozen=True)
class _Stored:
    version: Literal[1]
    choices: tuple[Choice, ...]


def as_json(choices: tuple[Choice, ...]) -> dict[str, Any]:
    made = tuple(choice for choice in choices if choice != Choice(kind=choice.kind))
    return msgspec.json.decode(msgspec.json.encode(_Stored(1, made))) if made else {}


def from_json(stored: object) -> tuple[Choice, ...]:
    try:
        choices = () if stored == {} else msgspec.convert(stored, _Stored).choices
    except msgspec.ValidationError as error:
        raise ValueError(f"The saved choices about these data are not valid: {error}.") from None
    return choices[:_MOST_KEPT] or (Choice(),)


def turned(choices: tuple[Choice, ...], sheet: str | None, kind: Kind | None) -> tuple[Choice, ...]:
    """The choices with those for this sheet and kind first. The rest stay, the latest first."""
    on_sheet = [choice for choice in choices if choice.options.sheet == sheet]
    options = on_sheet[0].options if on_sheet else Options(sheet)
    own = [choice for choice in on_sheet if choice.kind in (kind, None)]
    now = Choice(options, kind, own[0].columns if own else Columns())
    rest = [
        choice
        for choice in choices
        if choice not in own and (choice not in on_sheet or choice.columns != Columns())
    ]
    return (now, *rest)[:_MOST_KEPT]


def columns_to_try(choices: tuple[Choice, ...], kind: Kind) -> list[Columns]:
    """Where no columns are chosen yet, those of another sheet or a kindred model, then none."""
    now, *earlier = choices
    if now.columns != Columns():
        return [now.columns]
    tries = []
    for choice in earlier:
        columns = choice.columns
        grouped = Columns(group=columns.group)
        is_kindred = choice.kind and READERS[choice.kind].kindred == kind
        if choice.kind == kind:
            tries += [columns, replace(columns, success=None)]
        elif is_kindred and not (columns.size or columns.failures):
            tries.append(replace(grouped, values=columns.values, frequency=columns.frequency))
        tries.append(grouped)
    return [*dict.fromkeys(columns for columns in tries[:4] if columns != Columns()), Columns()]
