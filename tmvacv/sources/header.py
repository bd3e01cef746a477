"""Finds the header of a text table, below any title and comments, and tells it from a first event."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from tmvacv.errors import InputError

SEPARATORS = ",;\t|"  # and " ", which stands for any run of spaces and tabs
_ROWS = 200  # that are looked at, besides comments
_BLANK = re.compile(rf'[{SEPARATORS}"\s]*|"?sep=."?\s*')  # the latter is Excel's
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # not a spreadsheet's #N/A or #REF!
_NUMBER = re.compile(r"(?i)[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf|infinity|nan)|true|false")
_MISSING = re.compile(r"(?i)|na|n/a|#n/a|null|none")
_UNIT = re.compile(r"[\[(].*[\])]|[kMGT]?eV([/^²].*)?|[mcuµμnpf][msb]|m?rad|deg")
# One leaf in the header of TTree::ReadFile, such as x, x/F or p[3]/D.
_LEAF = re.compile(r"(?P<name>[^\s,;|:/\[\]]+)(\[(?P<size>[1-9]\d{0,3})\])?(/(?P<type>[CBbSsIiFfDdLlGgO]))?")


@dataclass(frozen=True)
class Column:
    """`size` is the length of an array that takes several cells, and `type` a letter of TTree::ReadFile."""

    name: str
    written: str
    size: int | None = None
    type: str | None = None


@dataclass(frozen=True)
class Header:
    """The events start after `lines` lines of the file."""

    columns: list[Column]
    separator: str
    lines: int
    notes: list[str]

    @property
    def is_for_root(self) -> bool:
        """Whether it has the types of TTree::ReadFile."""
        return any(column.type for column in self.columns)


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    is_comment: bool

    def cells(self, separator: str) -> list[str]:
        text = self.text.lstrip().removeprefix("#").strip(" ") if self.is_comment else self.text
        text = text.replace("\t", " ").strip() if separator == " " else text
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
        return [" ".join(cell.split()) for cell in cells]


class _Table:
    """The first rows as one separator cuts them. `first` is the first line that is clearly an event, if any is."""

    def __init__(self, lines: list[_Line], separator: str) -> None:
        self.lines, self.separator = lines, separator
        cut = {line: line.cells(separator) for line in lines if not line.is_comment}
        widths = Counter(len(cells) for cells in cut.values() if any(map(_NUMBER.fullmatch, cells)))
        self.width = max(reversed(widths), key=widths.__getitem__, default=0)
        rows = {line: cells for line, cells in cut.items() if len(cells) == self.width}
        self._rows = list(dropwhile(lambda cells: not any(map(_NUMBER.fullmatch, cells)), rows.values()))
        self._numeric = [index for index, cells in enumerate(zip(*self._rows, strict=True)) if _are_numbers(cells)]
        self.numeric_share = len(self._numeric) / max(self.width, 1)
        events = {line: self._numbers(cells) for line, cells in rows.items() if not self._are_names(cells)}
        most = max(events.values(), default=0)
        self.first = next((line for line, count in events.items() if 2 * count > most), None)

    def _numbers(self, cells: list[str]) -> int:
        return sum(bool(_NUMBER.fullmatch(cells[index])) for index in self._numeric)

    def _are_names(self, cells: list[str]) -> bool:
        """Whether words stand above the numbers. A few numbers may be names too, as pandas gives 0, 1, 2."""
        above = [cells[index] for index in self._numeric]
        numbers = list(filter(_NUMBER.fullmatch, above))
        if words := sum(map(_is_word, above)):
            return words > sum(not number.isdecimal() for number in numbers)
        if not (_counts_up(list(filter(None, above))) and (len(numbers) > 1 or numbers == ["0"])):
            return False
        for index in (index for index, cell in enumerate(cells) if _is_word(cell)):  # as "label" above s and b
            below = Counter(row[index] for row in self._rows)
            if below[cells[index]] == 1 and 2 * len(below) <= len(self._rows):
                return True
        return False

    def holds_event(self, line: _Line) -> bool:
        """For a line below the header. A # may start a text in the first column, such as #gamma+jets."""
        if not line.is_comment:
            return True
        cells = line.cells(self.separator)
        return 0 not in self._numeric and len(cells) == self.width and 2 * self._numbers(cells) > len(self._numeric)

    def has_a_name(self, line: _Line) -> bool:
        """Whether a word stands above some column of numbers."""
        cells = line.cells(self.separator)
        return len(cells) == self.width and any(_is_word(cells[index]) for index in self._numeric)

    def header(self, *, loose: bool) -> tuple[_Line, list[Column]] | None:
        """The line above the events that is most like their names.

        If `loose`, the names need not have the events' separator: ROOT and numpy write them with their own.
        """
        ranked = []
        for line in (line for line in self.lines if self.first and line.number < self.first.number):
            if _marks(line) and (self.width == 1 or self.separator == " "):
                continue
            spellings = [_plain(line.cells(self.separator))]
            if loose and not _marks(line) and len(spellings[0]) == 1:
                spellings += [_leaves(line.cells(":")), _plain(line.cells(" ")) if line.is_comment else []]
            for looseness, columns in enumerate(spellings):
                cells = [column.name for column in columns for _ in range(column.size or 1)]
                if len(cells) == self.width and self._are_names(cells):
                    above = [cells[index] for index in self._numeric]
                    values = sum(bool(cell) and not _is_word(cell) for cell in above)
                    are_units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in above) >= len(above)
                    rank = (values, above.count("") > 1, are_units, line.is_comment, line.is_comment and looseness)
                    ranked.append((rank, -line.number, line, columns))
        return min(ranked, key=lambda item: item[:2])[2:] if ranked else None

    def first_row(self) -> _Line:
        """With no header, where the events start. A damaged one among them must be refused, not skipped."""

        def is_row(cells: list[str]) -> bool:
            is_whole = len(cells) == self.width and not self._are_names(cells)
            return is_whole or 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)

        return next(
            line
            for line in self.lines
            if line == self.first or (not line.is_comment and is_row(line.cells(self.separator)))
        )


def find_header(text: Iterable[str], title: str, separator: str | None, names: Sequence[str]) -> Header:
    """`text` has the file's lines, and `names` are those that the user gave for the columns."""
    if not (lines := list(_first_lines(text))):
        raise InputError(f"{title} is empty", "files")
    tables = [_Table(lines, mark) for mark in separator or SEPARATORS + " "]
    tables = [table for table in tables if table.first and (table.width > 1 or table is tables[0])]
    likeliest = max(tables, key=lambda table: (table.numeric_share, table.width > 1), default=None)
    if names:
        return _named_by_user(lines, likeliest, title, separator, names)
    found = [(table, *header) for table in tables if (header := table.header(loose=table is likeliest))]
    if found:
        table, line, columns = min(found, key=lambda item: (_rows_between(*item[:2]), item[1].number))
        if not separator and table.separator in _marks(line):
            _only_separator(line, title)
        last = next(row for row in lines if row.number > line.number and table.holds_event(row)).number - 1
        skipped = [other for other in lines if other.number <= last and other != line]
        return Header(columns, table.separator, last, _notes(skipped, title))
    # No line fits the rows. The first is taken for the names, and what is wrong shows when the rows are read.
    line = next((line for line in lines if not line.is_comment), lines[0]) if likeliest else lines[0]
    if likeliest and line == likeliest.first_row() and not likeliest.has_a_name(line):
        raise InputError(
            f'{title} starts with an event, "{line.text[:60]}"; its first line must name the columns, '
            f"or else give their {likeliest.width} names as columns (--columns a,b,...)",
            "files",
        )
    mark = separator or _only_separator(line, title)
    return Header(_plain(line.cells(mark)), mark, line.number, _notes(lines[: lines.index(line)], title))


def _named_by_user(
    lines: list[_Line], table: _Table | None, title: str, separator: str | None, names: Sequence[str]
) -> Header:
    if not table:
        raise InputError(f"{title} has no row with numbers; check the file, or say what its separator is", "files")
    columns = _leaves(names[0].split(":")) if len(names) == 1 < table.width else []
    columns = columns or _plain(list(names))
    if (count := sum(column.size or 1 for column in columns)) != table.width:
        remedy = "name each one" if separator else "name each one, or say what the separator is"
        raise InputError(f"names {count} columns, but the rows of {title} have {table.width}; {remedy}", "columns")
    if header := table.header(loose=True):
        places = {column.name: index for index, column in enumerate(header[1])}
        for index, column in enumerate(columns):
            if places.get(column.name, index) != index:
                raise InputError(
                    f'has "{column.name}" in another place than line {header[0].number} of {title}; '
                    "remove this key to use the file's own names",
                    "columns",
                )
    first = table.first_row()
    notes = _notes(lines[: lines.index(first)], title)
    if table.width > 2 and _counts_up(list(filter(None, first.cells(table.separator)))):
        notes.append(f'{title}: "{first.text[:60]}" is read as an event; if pandas wrote it as a header, remove it')
    return Header(columns, table.separator, first.number - 1, notes)


def _first_lines(text: Iterable[str]) -> Iterator[_Line]:
    rows = 0
    for number, content in enumerate(text, 1):
        if not _BLANK.fullmatch(content):
            line = _Line(number, content.strip(" \n"), bool(_COMMENT.match(content)))
            rows += not line.is_comment
            if rows > _ROWS or number > 500 * _ROWS:
                return
            yield line


def _rows_between(table: _Table, header: _Line) -> int:
    assert table.first
    return sum(header.number < line.number < table.first.number and not line.is_comment for line in table.lines)


def _marks(line: _Line) -> list[str]:
    bare = "".join(line.text.split('"')[::2])
    return [mark for mark in SEPARATORS if mark in bare]


def _only_separator(line: _Line, title: str) -> str:
    if len(marks := _marks(line)) > 1:
        shown = " and ".join(map(repr, marks))
        raise InputError(f"line {line.number} of {title} has {shown}; say which it is", "separator")
    return marks[0] if marks else " " if len(line.cells(" ")) > 1 else ","


def _plain(cells: list[str]) -> list[Column]:
    """Names as they are. They are leaves only if each has a type, since S/B may be a ratio."""
    leaves = _leaves(cells)
    if leaves and all(leaf.type for leaf in leaves) and len({leaf.name for leaf in leaves}) == len(leaves):
        return leaves
    return [Column(cell, cell) for cell in cells]


def _leaves(cells: list[str]) -> list[Column]:
    """The columns that TTree::ReadFile makes of these, if all are leaves."""
    columns: list[Column] = []
    for cell in cells:
        if not (leaf := _LEAF.fullmatch(cell)):
            return []
        size = int(leaf["size"]) if leaf["size"] and leaf["type"] != "C" else None
        columns.append(Column(leaf["name"], cell, size, leaf["type"]))
    return columns


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not (_NUMBER.fullmatch(cell) or _MISSING.fullmatch(cell))


def _are_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return numbers > 0 and 2 * numbers >= sum(not _MISSING.fullmatch(cell) for cell in cells)


def _counts_up(cells: list[str]) -> bool:
    return bool(cells) and all(cell.isdecimal() and int(cell) == int(cells[0]) + i for i, cell in enumerate(cells))


def _notes(skipped: list[_Line], title: str) -> list[str]:
    if not skipped:
        return []
    more = f" and {len(skipped) - 1:,} more" if len(skipped) > 1 else ""
    return [f'{title}: skipped line {skipped[0].number} ("{skipped[0].text[:60]}"){more} above the events']
