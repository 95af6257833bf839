"""Typed text to cells: one form of the grammar, or a form after each group's name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    form = reader.read(content)
    if not form and _begins_with_a_title(content) and (form := reader.read(content[1:])):
        form = replace(form, title=content[0][1].strip().removesuffix(":"))
    if not form:
        return None
    check_shape(len(form.rows))
    names, words = form.names, forms.shared_nouns(form.nouns)
    if form.is_certain and names[-2:] == forms.LABELLED:
        names = (*names[:-2], "category", "frequency")
    if form.title:
        words["title"] = form.title
    if options.sideways and form.is_list and _NAMED.match(content[-1][1]):
        options = replace(options, sideways=False)  # named lists are columns by now
    grid, options = Grid.of(form.rows, keep_blank=True), replace(options, separator=None)
    return Source(
        grid, options, names=names, is_form=form.is_certain, is_list=form.is_list, words=words
    )


def _is_surely_a_table(content: Lines, options: Options) -> bool:
    if any("\t" in line.strip(" ") for _, line in content[:TOP_ROWS]):
        return True
    return options.separator is not None and not _NAMED.match(content[-1][1])


def _cells(line: str) -> list[str]:
    return re.split(r" *[,;] *| +", re.sub(r'"[^"]*"', "q", line.strip()[:2000]))


def _begins_with_a_title(content: Lines) -> bool:
    """Whether the first line is a title, and not a header with a name for each cell below it."""
    first, *rest = (line.strip() for _, line in content[:TOP_ROWS])
    below = _cells(rest[0])
    is_one_column = all(map(is_numeric, rest)) and (len(rest) > 1 or rest[0].count(" ") < 2)
    if starts_like_a_number(first) or is_one_column or re.search(r"[,;]\S|  ", first):
        return False
    has_digits = re.search(r"\d", rest[0])
    shares_a_label = not has_digits and set(below) & set(_cells(first))
    if shares_a_label and len(below) > 2 and not first.endswith(":"):
        raise ValueError(
            f"Row {content[0][0]}: {quote(first)} could be a title or data. End a title with a "
            "colon, and write a list of labels on one line."
        )
    if _NAMED.match(rest[0]) or rest[0].startswith("["):
        return True
    is_one_label = len(below) < 3 and not has_digits
    has_as_many_commas = "," in first and first.count(",") == rest[0].count(",")
    return not (is_one_label or has_as_many_commas or len(_cells(first)) == len(below))


@dataclass(frozen=True)
class _Reader:
    """Reads lines for a model with `width` numbers an observation, and these `categories`."""

    options: Options
    width: int
    categories: Sequence[str]

    def read(self, content: Lines) -> TypedForm | None:
        start, by_number = content[0][0], dict(content)
        lines = (by_number.get(number, "") for number in range(start, content[-1][0] + 1))
        written = "\n".join(lines).strip()
        text = forms.unwrapped(written)
        form = forms.known_labels(written, self.categories) or forms.fixed_form(text, self.width)
        are_named = text == written and all(_NAMED.match(line) for _, line in content[:TOP_ROWS])
        if not form and are_named:
            return self._named_lines(content, text)
        if not form and len(content) == 1:
            form = self._one_line(text, start)
        form = form or self._several_lines(text, start, is_a_list=text != written)
        return form and _numbered(form, start, text)

    def _one_line(self, text: str, number: int) -> TypedForm:
        if self.width == 1 and (form := forms.label_and_number(text)):
            return form
        # Rows within a line are written "1 2; 3 4" or "1 2, 3 4", or if so answered, "1,2 3,4".
        between = ";" if ";" in text else ", "
        if self.options.separator == "," and between not in text:
            between = " "
        parts = [part for part in text.split(between) if part.strip()]
        top = [forms.list_items(part, self.options, number) for part in parts[:TOP_ROWS]]
        lengths = {len(row) for row in top}
        is_even = len(top) > 1 and len(lengths) == 1 and min(lengths) > 1
        if self.width > 1 or (is_even and all(map(is_numeric, top[0]))):
            parts = [text] if lengths == {1} else parts
            rows = [(at, forms.list_items(p, self.options, number)) for at, p in enumerate(parts)]
            width = self.width if self.width > 1 else len(top[0])
            return forms.as_points(rows, width, is_certain=self.width > 1)
        return forms.plain_list(text, self.options, number)

    def _several_lines(self, text: str, start: int, is_a_list: bool) -> TypedForm | None:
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
            return forms.as_points(rows, self.width, is_certain=True)
        if is_a_list or (not is_one_column and (are_flips or (are_numbers and is_ragged))):
            rows = [
                (at, [item])
                for at, line in lines
                for item in forms.list_items(line.rstrip(","), self.options, start + at)
            ]
            return TypedForm(forms.LIST, rows)
        has_separators = re.search(r"(?<!\d)[,;]|[,;](?!\d)", text[:2000])
        return None if has_separators else forms.label_and_number(text)

    def _named_lines(self, content: Lines, text: str) -> TypedForm | None:
        """One name is a title. Several are groups, or else the columns of a table."""
        form = forms.label_and_number(text)
        if form and len(form.rows) == text.count(":") + text.count("="):
            return _numbered(form, content[0][0], text)
        if len(content) > 1:
            found = {number: self._group(number, line) for number, line in content}
            return self._as_columns(found) or _as_groups(found)
        [(number, _)] = content
        name, rest = _name_and_rest(number, text)
        is_half_a_summary = re.search(r"(?i)\b(n|mean|sd) *=.*[a-z]", text)
        has_another_name = _NAMED.match(rest) and not forms.label_and_number(rest)
        is_unclear = not rest or is_half_a_summary or has_another_name
        if is_unclear and not forms.fixed_form(rest, self.width):
            raise forms.refusal(text, number)
        form = self.read([(number, rest)])
        return form and replace(form, title=form.title or name)

    def _group(self, number: int, line: str) -> TypedForm:
        name, text = _name_and_rest(number, line)
        if not text:
            return TypedForm(forms.LIST, [], title=name)
        form = forms.known_labels(text, self.categories) or forms.fixed_form(text, self.width)
        form = form or forms.label_and_number(text) or forms.plain_list(text, self.options, number)
        return replace(form, title=name)

    def _as_columns(self, found: dict[int, TypedForm]) -> TypedForm | None:
        """Lists of numbers as columns, if their names, the model or the person says so."""
        if not all(form.names == forms.LIST and form.rows for form in found.values()):
            return None
        columns = [[cells[0] for _, cells in form.rows] for form in found.values()]
        if "/" in columns[0][0] or not is_numeric(columns[0][0]):
            return None
        names, size = tuple(form.title for form in found.values()), len(columns[0])
        folded = {name.casefold() for name in names}
        are_x_and_y = folded == {"x", "y"}
        if not (are_x_and_y or folded & _SECOND_COLUMNS or self.width > 1 or self.options.sideways):
            return None
        uneven = [number for number, form in found.items() if len(form.rows) != size]
        if uneven:
            form = found[uneven[0]]
            raise ValueError(
                f"Row {uneven[0]}: {quote(form.title)} has {len(form.rows)} values and "
                f"{quote(names[0])} has {size}. Columns need equally many."
            )
        rows = [(at, list(cells)) for at, cells in enumerate(zip(*columns, strict=True), 1)]
        return TypedForm(names, rows, is_certain=are_x_and_y, is_list=True)


def _numbered(form: TypedForm, start: int, text: str) -> TypedForm:
    """With the rows' numbers as they are shown. On a single line, that is a row's position."""
    lines = text.count("\n") + 1
    rows = [
        (start + line if lines > 1 else at, cells) for at, (line, cells) in enumerate(form.rows, 1)
    ]
    return replace(form, rows=rows, is_list=form.names != forms.LABELLED and len(rows) != lines)


def _as_groups(found: dict[int, TypedForm]) -> TypedForm:
    names = next((form.names for form in found.values() if form.rows), forms.LIST)
    rows, nouns = [], []
    for number, form in found.items():
        if form.rows and form.names != names:
            raise ValueError(
                f"Row {number}: {quote(form.title)} is not written like the first group. "
                "Write every group in the same form."
            )
        rows += [(number, [form.title, *cells]) for _, cells in form.rows]
        nouns += form.nouns
    is_list = len(rows) > len(found)
    # One value after a name, as in "sigma: 2" or "Ann: yes", is hardly a group.
    lone = [form.rows[0][1][0] for form in found.values() if len(form.rows) == 1]
    if names == forms.LIST and lone and not ("/" in lone[0] or are_strings_of_flips(lone)):
        return TypedForm(("name", "values"), rows, is_certain=False, is_list=is_list)
    is_certain = all(form.is_certain for form in found.values())
    return TypedForm(("group", *names), rows, is_certain, nouns, is_list=is_list)


def _name_and_rest(number: int, line: str) -> tuple[str, str]:
    if not (match := _NAMED.match(line)):
        raise ValueError(f"Row {number}: {quote(line)} needs a name and a colon before it.")
    name = match[1].replace('""', '"') if match[1] else match[2].strip()
    return name, forms.unwrapped(match[3].strip())
