"""Parquet files and pandas DataFrames, through Arrow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from tmvacv.errors import InputError
from tmvacv.sources.columnar import Columnar, list_column, text_column, unusable


def refuse_repeated(name: str, names: list[str], title: str) -> None:
    if (count := Counter(names)[name]) > 1:
        raise InputError(f'{title} has {count} columns called "{name}"; rename all but one')


def _plain(kind: Any) -> Any:
    """The type without its encoding."""
    kind = getattr(kind, "storage_type", kind)
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_number(kind: Any) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_decimal)
    return any(holds(_plain(kind)) for holds in kinds)


def _is_list(kind: Any) -> bool:
    return any(holds(kind) for holds in (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list))


def _paths(name: str, kind: Any) -> Iterator[tuple[str, ...]]:
    """The way to each member of a record, or of a list of records. A plain column is its own only member."""
    kind = _plain(_plain(kind).value_type if _is_list(_plain(kind)) else kind)
    if pa.types.is_struct(kind):
        yield from ((name, *rest) for field in kind for rest in _paths(field.name, field.type))
    else:
        yield (name,)


def _converted(column: Any, name: str, title: str, members: Sequence[str] = ()) -> Any:
    """A column as `Columnar.column` gives it. awkward's own from_arrow works only with some versions of Arrow."""
    column, given, counts = pa.chunked_array(getattr(column, "chunks", [column]), column.type), column.type, None
    members = list(members)
    while True:
        if isinstance(column.type, pa.BaseExtensionType):
            column = pa.chunked_array([chunk.storage for chunk in column.chunks], column.type.storage_type)
        elif pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        elif _is_list(column.type) and counts is None:
            counts, column = np.asarray(pc.list_value_length(column).fill_null(0)), pc.list_flatten(column)
        elif members and pa.types.is_struct(column.type):
            column = pc.struct_field(column, [members.pop(0)])
        else:
            break
    if counts is None and (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return text_column(column.to_pylist())
    if not (_is_number(column.type) or pa.types.is_null(column.type)):
        raise unusable(name, title, given)
    if column.null_count or pa.types.is_null(column.type) or pa.types.is_decimal(column.type):
        column = column.cast(pa.float64(), safe=False)
    numbers = np.asarray(column)
    numbers = numbers.astype(np.float32) if numbers.dtype == np.float16 else numbers
    return numbers if counts is None else list_column(numbers, counts)


class Frame(Columnar):
    title = "the DataFrame"

    def __init__(self, frame: Any) -> None:
        if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
            frame = frame.reset_index(named)
        self._frame, self.names, self.entries = frame, [str(name) for name in frame.columns], len(frame)

    def numbers(self) -> list[str]:
        return [name for name, kind in zip(self.names, self._frame.dtypes, strict=True) if kind.kind in "biuf"]

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        refuse_repeated(name, self.names, self.title)
        try:
            column = pa.array(self._frame.iloc[start:stop, self.names.index(name)])
        except pa.ArrowException as error:
            raise InputError(f'the column "{name}" of {self.title} mixes types: {error.args[0]}') from None
        return _converted(column, name, self.title)


class Parquet(Columnar):
    def __init__(self, path: str) -> None:
        self.title = f'"{path}"'
        try:
            self._file = pyarrow.parquet.ParquetFile(path)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.title} is not a Parquet file, or is cut short: {error}", "files") from None
        self._paths = [path for field in self._file.schema_arrow for path in _paths(field.name, field.type)]
        self.names, self.entries = [".".join(path) for path in self._paths], self._file.metadata.num_rows
        sizes = [self._file.metadata.row_group(index).num_rows for index in range(self._file.num_row_groups)]
        self._starts = np.cumsum([0, *sizes])

    def numbers(self) -> list[str]:
        return [field.name for field in self._file.schema_arrow if _is_number(field.type)]

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        refuse_repeated(name, self.names, self.title)
        groups = np.flatnonzero((self._starts[1:] > start) & (self._starts[:-1] < stop))
        top, *members = self._paths[self.names.index(name)]
        try:
            column = self._file.read_row_groups(groups.tolist(), [top])[top]
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.title} cannot be read to its end: {error}") from None
        skipped = int(self._starts[groups[0]]) if len(groups) else 0
        return _converted(column.slice(start - skipped, stop - start), name, self.title, members)
