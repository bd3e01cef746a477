"""The four sums of a histogram's cell as one value, which is moved or added with one vector instruction.

numba does not make such instructions from a loop over four numbers, so these functions are written in LLVM's terms,
which hold for any processor. They can be called only from compiled code. An array of cells is C-contiguous, with a
row of four int32 for each.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# A loss gives each event two terms. The weight and the count decide whether a node is large enough.
FIRST, SECOND, WEIGHT, COUNT = range(4)

_VECTOR = ir.VectorType(ir.IntType(32), 4)


class _CellType(types.Type):  # type: ignore[misc]
    pass


_CELL = _CellType("Cell")
register_model(_CellType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def empty(_: Any) -> Any:
    return _CELL(), lambda *_: _VECTOR(None)


@intrinsic
def plus(_: Any, one: Any, other: Any) -> Any:
    return _CELL(_CELL, _CELL), lambda context, builder, signature, values: builder.add(*values)


@intrinsic
def load(_: Any, cells: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, cells, *values), align=4)

    return _CELL(cells, types.uint64), build


@intrinsic
def store(_: Any, cells: Any, row: Any, cell: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, cells, *values[:2]), align=4)

    return types.void(cells, types.uint64, _CELL), build


@intrinsic
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Start to bring a row of any array from memory, and do not wait for it."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        made, int32 = context.make_array(array)(context, builder, values[0]), ir.IntType(32)
        offset = builder.mul(values[1], builder.extract_value(made.strides, 0))
        address = cgutils.pointer_add(builder, made.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # to read, into all caches, as data

    return types.void(array, types.uint64), build


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    start = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [row])
