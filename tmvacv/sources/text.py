"""CSV files. Arrow cuts them into cells; what a cell means is decided here, and never guessed."""

import contextlib
import csv
import functools
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tmvacv._root.leaves import Offer
from tmvacv.errors import InputError
from tmvacv.sources.arrow import refuse_repeated
from tmvacv.sources.columnar import Columnar, list_column, text_column
from tmvacv.sources.header import SEPARATORS, Header, find_header

_DAMAGE = (pa.ArrowException, OSError, csv.Error, lzma.LZMAError, zipfile.BadZipFile, zlib.error, RuntimeError)
_WHOLE = r"^[-+]?\d+$"
_MISSING = r"(?i)^(|na|n/a|#n/a|null|none)$"
_TOTAL = r"(?i)((grand|sub) ?)?(totals?|sum|mean|average):?"
_COMMENT = r"^#+ *($|[^A-Z#]|[A-Z][a-z])"  # not a spreadsheet's #N/A or #REF!
_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)$"
# Fewer digits than the exponent asks for, as a spreadsheet or std::cout leaves them. R's 1e+05 is exact.
_ROUNDED = "(?i)^(" + "|".join(rf"\d\.\d{{4,{e - 1}}}e\+?0?{e}" for e in range(5, 20)) + r"|\d\.?\d{0,3}e\+?1\d)$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}([.,]\d{3})+$"  # 1,234 may be a thousand and more, or less than two


def _unpacked(path: str) -> bytes:
    if path.lower().endswith(".xz"):
        return lzma.decompress(Path(path).read_bytes())
    if path.lower().endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if not re.search("/$|^__MACOSX/", name)]
            if len(members) != 1:
                raise InputError(f'"{path}" holds {len(members)} files; unpack it, and name the tables', "files")
            return archive.read(members[0])
    with pa.input_stream(path) as stream:  # which knows .gz, .bz2 and .zst
        return stream.read()


class Csv(Columnar):
    def __init__(self, path: str, separator: str | None, decimal: str | None, names: Sequence[str]) -> None:
        super().__init__(f'"{path}"')
        self._decimal = decimal
        try:
            lines = io.StringIO(_unpacked(path).decode("utf-8-sig"), newline=None)
            header = find_header(lines, self.title, separator, names)
            self._take(header)
            lines.seek(0)
            for _ in range(header.lines):
                lines.readline()
            body = lines.read()
            if header.is_for_root:  # TTree::ReadFile allows comments anywhere
                body = re.sub(r"(?m)^[ \t]*#.*", "", body)
            if self._separator == " ":  # columns may be aligned by any number of spaces
                body = re.sub(r"(?m)^ +| +$| +(?= )", "", body.replace("\t", " "))
            self._may_have_commas = ('"' if self._separator == "," else ",") in body
            self._read_cells(body.encode(), header.lines)
            self._refuse_other_rows()
        except UnicodeError:
            raise InputError(
                f'{self.title} is not text in UTF-8; save it as "CSV UTF-8", or set format if it is no text', "files"
            ) from None
        except _DAMAGE as error:
            raise InputError(f"{self.title} cannot be read as CSV: {error}", "files") from None

    def _take(self, header: Header) -> None:
        self._separator, self._columns = header.separator, header.columns
        self.names = [column.name for column in header.columns]
        self.synonyms = {column.written: column.name for column in header.columns}
        self.notes += header.notes
        self._starts = np.cumsum([0, *(column.size or 1 for column in header.columns)]).tolist()  # among the cells

    def _read_cells(self, body: bytes, skipped: int) -> None:
        ragged = []

        def misfit(row: Any) -> str:
            if row.text.strip(SEPARATORS + " "):
                ragged.append(row)
                return "error"
            return "skip"

        if not body:
            raise InputError(f"{self.title} has no row below its first line", "files")
        keys = [str(index) for index in range(self._starts[-1])]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(body),
                pyarrow.csv.ReadOptions(use_threads=False, column_names=keys),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=misfit,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.large_string())),
            )
        except pa.ArrowInvalid:
            if not ragged:
                raise
            if ragged[0].text.lstrip().startswith("#"):
                raise self._comment_among_events(ragged[0].number + skipped) from None
            raise InputError(
                f"{self.title}: row {ragged[0].number + skipped} has {ragged[0].actual_columns} cells, but there are "
                f"names for {len(keys)} columns. Is the file cut short, or are decimal commas used between commas? "
                "If it has no header, give the names as columns",
                "files",
            ) from None
        if b'"' in body:
            self._refuse_swallowed_rows(table.columns, skipped)
        cells = [pc.utf8_trim(column, ' \t"\u00a0') for column in table.columns]
        filled = functools.reduce(pc.or_, (pc.not_equal(column, "") for column in cells))
        self._cells = [column.filter(filled) for column in cells]
        self._rows = np.flatnonzero(filled) + skipped + 1
        self.entries = len(self._rows)

    def _refuse_swallowed_rows(self, columns: list[Any], skipped: int) -> None:
        """A stray quote makes one cell of all up to the next one, or to the end of the file."""
        for cells in columns:
            broken = pc.match_substring(pc.utf8_rtrim_whitespace(cells), "\n")
            full = pc.greater_equal(pc.count_substring(cells, self._separator), len(columns) - 1)
            if len(rows := np.flatnonzero(pc.and_(broken, full))):
                raise InputError(
                    f'{self.title}: a quote (") in row {rows[0] + skipped + 1} takes the rows below it into one cell; '
                    "close or remove it",
                    "files",
                )

    def _refuse_other_rows(self) -> None:
        """A total or a comment that has the right number of cells, and so would pass for an event."""
        for cells in self._cells if self.entries else []:
            last = cells[-1].as_py()
            if re.fullmatch(_TOTAL, last) and pc.sum(pc.equal(cells, last)).as_py() == 1:
                raise InputError(f'{self.title} ends in a row "{last}", which is no event; remove it', "files")
        commented = np.flatnonzero(pc.match_substring_regex(self._cells[0], _COMMENT))
        if 0 < len(commented) < self.entries:  # in every row, it is how that column is written
            raise self._comment_among_events(self._rows[commented[0]])

    def _comment_among_events(self, row: int) -> InputError:
        return InputError(f"{self.title}: row {row} starts with #; move comments above the events", "files")

    @functools.cached_property
    def _has_decimal_commas(self) -> bool:
        if self._decimal:
            return self._decimal == ","
        commas = self._examples(",") if self._may_have_commas else {}
        if not commas and self._separator in ", ":
            return False
        points = self._examples(".")
        if ("clear" in commas) != ("clear" in points):
            return "clear" in commas
        if not commas and not points:
            return False
        shown = " and ".join(examples.get("clear", examples["any"]) for examples in (commas, points) if examples)
        raise InputError(
            f'{self.title} has numbers such as {shown}; say whether the decimal mark is "." or ","', "decimal"
        )

    def _examples(self, mark: str) -> dict[str, str]:
        """A number with this mark, and one in which it cannot be grouping thousands."""
        found: dict[str, str] = {}
        for cells in self._cells:
            decimals = cells.filter(pc.match_substring_regex(cells, rf"^[-+]?\d*[{mark}]\d+([eE][-+]?\d+)?$"))
            clear = decimals.filter(pc.invert(pc.match_substring_regex(decimals, _GROUPED)))
            found |= {kind: some[0].as_py() for kind, some in (("any", decimals), ("clear", clear)) if len(some)}
            if "clear" in found:
                break
        return found

    def offers(self) -> list[Offer]:
        found = []
        for column, index in zip(self._columns, self._starts, strict=False):
            cells = self._cells[index]
            if column.name and column.type != "C" and self._is_numeric(cells):
                is_whole = pc.all(pc.match_substring_regex(cells, rf"{_MISSING}|{_WHOLE}|^(true|false)$")).as_py()
                is_integer = bool(is_whole) and column.type not in ("F", "f", "D", "d")
                if column.size:
                    found += [Offer(f"{column.name}[{element}]", is_integer) for element in range(column.size)]
                else:
                    found.append(Offer(column.name, is_integer))
        return found

    @staticmethod
    def _is_numeric(cells: Any) -> bool:
        """Whether numbers are meant. Text among them is then a fault, and does not make it a column of texts."""
        filled = cells.filter(pc.invert(pc.match_substring_regex(cells, _MISSING)))
        like_numbers = pc.match_substring_regex(filled, r"(?i)^([-+−(]?[.,]?\d|(true|false|nan|-?inf)$)")
        return bool(2 * (pc.sum(like_numbers).as_py() or 0) >= len(filled))

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        refuse_repeated(name, self.names, self.title)
        place = self.names.index(name)
        column, index = self._columns[place], self._starts[place]
        if column.size:
            elements = [self._numbers(name, index + element, start, stop, is_id) for element in range(column.size)]
            return list_column(np.column_stack(elements).ravel(), np.full(stop - start, column.size))
        if column.type == "C" or not self._is_numeric(self._cells[index].slice(0, 10_000)):
            return text_column(self._cells[index].slice(start, stop - start).to_pylist())
        return self._numbers(name, index, start, stop, is_id)

    def _numbers(self, name: str, index: int, start: int, stop: int, is_id: bool) -> Any:
        cells = self._cells[index].slice(start, stop - start)
        if pc.all(pc.match_substring_regex(cells, _WHOLE)).as_py():
            with contextlib.suppress(pa.ArrowInvalid):  # too large
                return np.asarray(pc.utf8_ltrim(cells, "+").cast(pa.int64()))
        plain = pc.replace_substring(cells, "−", "-")
        if self._has_decimal_commas:
            plain = pc.replace_substring(pc.replace_substring(plain, ".", "?"), ",", ".")
        readable = pc.match_substring_regex(plain, _NUMBER)
        if not pc.all(readable).as_py():
            for pattern, meaning in ((_MISSING, "nan"), ("(?i)^true$", "1"), ("(?i)^false$", "0")):
                plain = pc.if_else(pc.match_substring_regex(plain, pattern), pa.scalar(meaning, plain.type), plain)
            readable = pc.match_substring_regex(plain, _NUMBER)
        mark = "comma" if self._has_decimal_commas else "point"
        self._refuse(pc.invert(readable), name, index, start, f"is not a plain number with a decimal {mark}")
        if is_id:
            rounded = pc.match_substring_regex(plain, _ROUNDED)
            self._refuse(
                rounded, name, index, start, "has lost its last digits, as in a spreadsheet; write the ids in full"
            )
        return np.asarray(plain.cast(pa.float64()))

    def _refuse(self, bad: Any, name: str, index: int, start: int, problem: str) -> None:
        if len(rows := np.flatnonzero(bad) + start):
            cell = self._cells[index][int(rows[0])].as_py()
            more = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
            raise InputError(
                f'{self.title}, row {self._rows[rows[0]]}: "{cell[:60]}" in the column "{name}"{more} {problem}'
            )
