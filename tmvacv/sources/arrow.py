"""Parquet files and pandas DataFrames, through Arrow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from tmvacv._root.leaves import Offer, list_offer
from tmvacv.errors import InputError
from tmvacv.sources.columnar import Columnar, list_column, refuse_rounded, text_column, unusable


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


def _offers(name: str, kind: Any, is_list: bool = False) -> Iterator[Offer]:
    kind = _plain(kind)
    if _is_list(kind) and not is_list:
        yield from _offers(name, kind.value_type, True)
    elif pa.types.is_struct(kind):
        for field in kind:
            yield from _offers(f"{name}.{field.name}", field.type, is_list)
    elif _is_number(kind):
        is_integer = pa.types.is_integer(kind) or pa.types.is_boolean(kind)
        yield list_offer(name.replace(" ", ""), is_integer) if is_list else Offer(name, is_integer)


def _converted(column: Any, name: str, title: str, is_id: bool, members: Sequence[str] = ()) -> Any:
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
    if pa.types.is_float16(column.type):
        column = column.cast(pa.float32())
        if is_id:
            refuse_rounded(np.asarray(column), 2**11, name, title)
    elif is_id and column.null_count and pa.types.is_float32(column.type):
        refuse_rounded(np.asarray(column), 2**24, name, title)
    if column.null_count or pa.types.is_null(column.type) or pa.types.is_decimal(column.type):
        column = column.cast(pa.float64(), safe=False)
    numbers = np.asarray(column)
    return numbers if counts is None else list_column(numbers, counts)


class Frame(Columnar):
    def __init__(self, frame: Any) -> None:
        super().__init__("the DataFrame")
        if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
            frame = frame.reset_index(named)
        self._frame, self.names, self.entries = frame, [str(name) for name in frame.columns], len(frame)

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        refuse_repeated(name, self.names, self.title)
        try:
            column = pa.array(self._frame.iloc[start:stop, self.names.index(name)])
        except pa.ArrowException as error:
            raise InputError(f'the column "{name}" of {self.title} mixes types: {error.args[0]}') from None
        return _converted(column, name, self.title, is_id)


class Parquet(Columnar):
    def __init__(self, path: str) -> None:
        super().__init__(f'"{path}"')
        try:
            self._file = pyarrow.parquet.ParquetFile(path)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.title} is not a Parquet file, or is cut short: {error}", "files") from None
        self._paths = [path for field in self._file.schema_arrow for path in _paths(field.name, field.type)]
        self.names, self.entries = [".".join(path) for path in self._paths], self._file.metadata.num_rows
        sizes = [self._file.metadata.row_group(index).num_rows for index in range(self._file.num_row_groups)]
        self._starts = np.cumsum([0, *sizes])

    def offers(self) -> list[Offer]:
        return [offer for field in self._file.schema_arrow for offer in _offers(field.name, field.type)]

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        refuse_repeated(name, self.names, self.title)
        groups = np.flatnonzero((self._starts[1:] > start) & (self._starts[:-1] < stop))
        top, *members = self._paths[self.names.index(name)]
        try:
            column = self._file.read_row_groups(groups.tolist(), [top])[top]
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.title} cannot be read to its end: {error}") from None
        skipped = int(self._starts[groups[0]]) if len(groups) else 0
        return _converted(column.slice(start - skipped, stop - start), name, self.title, is_id, members)
