"""Typed text to cells: one form of the grammar, or a form after each group's name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from . import forms
from .forms import TypedForm
from .grid import Grid
from .labels import are_strings_of_flips, is_missing, outcome_pair
from .limits import TOP_ROWS, check_shape
from .numerals import is_numeric, starts_like_a_number
from .records import Options, quote
from .table import Source

# A name before ":", "<-" or "=". A time such as 10:30 has no name.
_NAMED = re.compile(
    r'\s*+(?:"((?:[^"]|"")++)"|([^":,;=<>\t\[{]{1,80}?)) *+(?::(?<!\d:)|:(?!\d)|<-|=) *+(.*)'
)
# Named lines are groups, unless one has the name of a role that belongs beside the values.
_SECOND_COLUMNS = {"trials", "exposure", "frequency", "se"}
Lines = list[tuple[int, str]]


class _NamedLine(NamedTuple):
    number: int
    name: str
    text: str


def written_name(name: str) -> str:
    """A group's name as it must be typed before its colon."""
    if re.search(r'[":,;=<>(\[{]|^#', name):
        return '"' + name.replace('"', '""') + '"'
    return name


def split_typed(
    lines: list[str], options: Options, width: int, categories: Sequence[str]
) -> Source | None:
    """The cells of text that is in the grammar. None means that it is to be read as a table."""
    content = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not content:
        return Source(Grid.of([]), options, names=(), is_form=True)
    if options.header or (len(content) > 1 and _is_surely_a_table(content, options)):
        return None
    reader = _Reader(options, width, categories)
    if source := reader.read(content):
        return source
    if len(content) > 1 and _begins_with_a_title(content):
        source = reader.read(content[1:])
        return source and _titled(source, content[0][1].strip().removesuffix(":"))
    return None


def _is_surely_a_table(content: Lines, options: Options) -> bool:
    if any("\t" in line.strip(" ") for _, line in content[:TOP_ROWS]):
        return True
    return options.separator is not None and not _NAMED.match(content[-1][1])


def _cells(line: str) -> list[str]:
    return re.split(r" *[,;] *| +", re.sub(r'"[^"]*"', "q", line.strip()[:2000]))


def _begins_with_a_title(content: Lines) -> bool:
    """Whether the first line is a title, and not a header with a name for each cell below it."""
    first, *rest = (line.strip() for _, line in content[:TOP_ROWS])
    if starts_like_a_number(first) or all(map(is_numeric, rest)) or re.search(r"[,;]\S", first):
        return False
    if _NAMED.match(rest[0]) or rest[0].startswith("["):
        return True
    below = _cells(rest[0])
    is_one_label = len(below) < 3 and not re.search(r"\d", rest[0])
    has_as_many_commas = "," in first and first.count(",") == rest[0].count(",")
    return not (is_one_label or has_as_many_commas or len(_cells(first)) == len(below))


def _titled(source: Source, title: str) -> Source:
    return replace(source, words={"title": title} | source.words)


@dataclass(frozen=True)
class _Reader:
    """Reads lines for a model with `width` numbers an observation, and these `categories`."""

    options: Options
    width: int
    categories: Sequence[str]

    def read(self, content: Lines) -> Source | None:
        start, by_number = content[0][0], dict(content)
        lines = (by_number.get(number, "") for number in range(start, content[-1][0] + 1))
        written = "\n".join(lines).strip()
        text = forms.unwrapped(written)
        if form := forms.known_labels(written, self.categories) or forms.fixed_form(text):
            return self._source(form, start, text)
        if text == written and all(_NAMED.match(line) for _, line in content[:TOP_ROWS]):
            return self._named_lines(content, text)
        if len(content) == 1:
            return self._one_line(text, start)
        return self._several_lines(text, start, is_a_list=text != written)

    def _source(self, form: TypedForm, start: int, text: str, is_form: bool = True) -> Source:
        """On a single line, a row's number is its position."""
        is_one_line = "\n" not in text
        rows = [
            (at if is_one_line else start + line, cells)
            for at, (line, cells) in enumerate(form.rows, 1)
        ]
        is_list = form.names != forms.TALLY and len(rows) != text.count("\n") + 1
        return self._of_rows(rows, form.names, is_form=is_form, is_list=is_list, words=form.words)

    def _of_rows(
        self, rows: list[tuple[int, list[str]]], names: tuple[str, ...], **how: Any
    ) -> Source:
        check_shape(len(rows))
        options = replace(self.options, separator=None)
        return Source(Grid.of(rows, keep_blank=True), options, names=names, **how)

    def _tally(self, form: TypedForm, start: int, text: str) -> Source:
        """Labels with numbers are a table of two columns, unless they can only be a tally."""
        source = self._source(form, start, text)
        if forms.is_plain_tally(form, text):
            return source
        return replace(source, names=("label", "number"), is_form=False)

    def _one_line(self, text: str, number: int) -> Source:
        if self.width == 1 and (tally := forms.label_and_count(text)):
            return self._tally(tally, number, text)
        # Rows within a line are written "1 2; 3 4" or "1 2, 3 4", or if so answered, "1,2 3,4".
        between = ";" if ";" in text else ", "
        if self.options.separator == "," and between not in text:
            between = " "
        parts = [part for part in text.split(between) if part.strip()]
        top = [forms.list_items(part, self.options, number) for part in parts[:TOP_ROWS]]
        lengths = {len(row) for row in top}
        if self.width > 1 and lengths == {1}:
            parts, lengths = [text], {self.width}
        is_even = len(top) > 1 and len(lengths) == 1 and min(lengths) > 1
        if self.width > 1 or (is_even and all(map(is_numeric, top[0]))):
            rows = [(0, forms.list_items(part, self.options, number)) for part in parts]
            points = forms.as_points(rows, self.width if self.width > 1 else len(top[0]))
            return self._source(points, number, text, is_form=self.width > 1)
        return self._source(forms.plain_list(text, self.options, number), number, text)

    def _several_lines(self, text: str, start: int, is_a_list: bool) -> Source | None:
        """A list over several lines, or a label and a number on each. The rest are tables."""
        lines = [(at, line.strip()) for at, line in enumerate(text.split("\n")) if line.strip()]
        top = [line for _, line in lines[:TOP_ROWS]]
        cells = [cell for line in top for cell in _cells(line) if not is_missing(cell)]
        mostly_numbers = 5 * sum(map(is_numeric, cells)) >= 4 * len(cells)
        are_numbers = mostly_numbers and all(map(is_numeric, _cells(top[0].rstrip(",;"))))
        are_flips = not mostly_numbers and (outcome_pair(cells) or are_strings_of_flips(cells))
        is_one_column = all(is_numeric(line) or len(_cells(line)) == 1 for line in top)
        is_ragged = len({len(_cells(line)) for line in top}) > 1

        if self.width > 1 and are_numbers and not re.search("[,;]", top[0]):
            rows = [(at, forms.list_items(line, self.options, start + at)) for at, line in lines]
            return self._source(forms.as_points(rows, self.width), start, text)
        if is_a_list and is_one_column:
            rows = [(at, [line.rstrip(",")]) for at, line in lines]
            return self._source(TypedForm(forms.LIST, rows), start, text)
        if is_a_list or (not is_one_column and (are_flips or (are_numbers and is_ragged))):
            rows = [
                (at, [item])
                for at, line in lines
                for item in forms.list_items(line.rstrip(","), self.options, start + at)
            ]
            return self._source(TypedForm(forms.LIST, rows), start, text)
        has_separators = re.search(r"(?<!\d)[,;]|[,;](?!\d)", text[:2000])
        if not has_separators and (tally := forms.label_and_count(text)):
            return self._tally(tally, start, text)
        return None

    def _named_lines(self, content: Lines, text: str) -> Source | None:
        """One name is a title. Several are groups, or else the columns of a table."""
        tally = forms.label_and_count(text)
        if tally and len(tally.rows) == text.count(":") + text.count("="):
            return self._tally(tally, content[0][0], text)
        lines = [_named_line(number, line) for number, line in content]
        if len(lines) == 1:
            [(number, name, rest)] = lines
            is_a_form = forms.fixed_form(rest) or forms.label_and_count(rest)
            is_half_a_summary = re.search(r"(?i)\b(n|mean|sd) *=.*[a-z]", text)
            if not rest or (_NAMED.match(rest) and not is_a_form):
                raise forms.refusal(text, number)
            if is_half_a_summary and not forms.fixed_form(rest):
                raise forms.refusal(text, number)
            source = self.read([(number, rest)])
            return source and _titled(source, name)
        found = [self._form_of_group(line) for line in lines]
        return self._as_columns(lines, found) or self._as_groups(lines, found)

    def _form_of_group(self, line: _NamedLine) -> TypedForm:
        if not line.text:
            return TypedForm(forms.LIST, [])
        return (
            forms.known_labels(line.text, self.categories)
            or forms.fixed_form(line.text)
            or forms.label_and_count(line.text)
            or forms.plain_list(line.text, self.options, line.number)
        )

    def _as_columns(self, lines: list[_NamedLine], found: list[TypedForm]) -> Source | None:
        """Lists of numbers as columns, if their names, the model or the person says so."""
        names = tuple(line.name for line in lines)
        folded = {name.casefold() for name in names}
        are_x_and_y = folded == {"x", "y"}
        if not (are_x_and_y or folded & _SECOND_COLUMNS or self.width > 1 or self.options.sideways):
            return None
        if not all(form.names == forms.LIST and form.rows for form in found):
            return None
        columns = [[cells[0] for _, cells in form.rows] for form in found]
        if "/" in columns[0][0] or not is_numeric(columns[0][0]):
            return None
        for line, column in zip(lines, columns, strict=True):
            if len(column) != len(columns[0]):
                raise ValueError(
                    f"Row {line.number}: {quote(line.name)} has {len(column)} values and "
                    f"{quote(names[0])} has {len(columns[0])}. Columns need equally many."
                )
        rows = [(at, list(cells)) for at, cells in enumerate(zip(*columns, strict=True), 1)]
        source = self._of_rows(rows, names, is_form=are_x_and_y, is_list=True)
        return replace(source, options=replace(source.options, sideways=False))

    def _as_groups(self, lines: list[_NamedLine], found: list[TypedForm]) -> Source:
        names = next((form.names for form in found if form.rows), forms.LIST)
        rows = []
        for line, form in zip(lines, found, strict=True):
            if form.rows and form.names != names:
                raise ValueError(
                    f"Row {line.number}: {quote(line.text)} is not written like the first group. "
                    "Write every group in the same form."
                )
            rows += [(line.number, [line.name, *cells]) for _, cells in form.rows]
        is_list = len(rows) > len(lines)
        values = [cells[1] for _, cells in rows]
        are_samples = is_list or "/" in "".join(values) or are_strings_of_flips(values)
        if names == forms.LIST and not are_samples:
            # One value after each name, as in "Ann: yes", is a table and has no groups.
            return self._of_rows(rows, ("name", "values"))
        names = ("group", *names)
        return self._of_rows(rows, names, is_form=True, is_list=is_list, words=found[0].words)


def _named_line(number: int, line: str) -> _NamedLine:
    if not (match := _NAMED.match(line)):
        raise ValueError(f"Row {number}: {quote(line)} needs a name and a colon before it.")
    name = match[1].replace('""', '"') if match[1] else match[2].strip()
    return _NamedLine(number, name, forms.unwrapped(match[3].strip()))
