"""Processor instructions that Numba has no name for. They change no result, only its speed."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

STRIP = 16  # numbers that are added at once: in single precision, one line of the cache
INT32 = ir.IntType(32)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for `array[index]` before it is needed. benchmarks/prefetch.py measures the gain."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, INT32(0), INT32(3), INT32(1)])

    return numba.void(array, numba.int64), emit


def _trailing_zeros(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return bits(bits), lambda _, builder, __, given: builder.cttz(given[0], cgutils.false_bit)


def _row_times_strip(_: Any, cells: Any, columns: Any, strip: Any, out: Any) -> Any:
    """`out[:] = cells @ strip[columns]`, for `STRIP` columns, with the sums kept in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cells, columns, strip, out = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(context.get_value_type(signature.args[2].dtype), STRIP)
        rows, result = (builder.bitcast(array.data, vector.as_pointer()) for array in (strip, out))
        sums, fused = cgutils.alloca_once_value(builder, vector(None)), ["contract"]
        with cgutils.for_range(builder, cells.nitems) as loop:
            cell, column = (
                builder.load(builder.gep(a.data, [loop.index])) for a in (cells, columns)
            )
            first = builder.insert_element(vector(None), cell, INT32(0))
            copies = builder.shuffle_vector(first, first, ir.VectorType(INT32, STRIP)(None))
            term = builder.fmul(
                copies, builder.load(builder.gep(rows, [column]), align=4), "", fused
            )
            builder.store(builder.fadd(builder.load(sums), term, "", fused), sums)
        builder.store(builder.load(sums), result, align=4)

    return numba.void(cells, columns, strip, out), emit


prefetch: Any = intrinsic(_prefetch)
trailing_zeros: Any = intrinsic(_trailing_zeros)
row_times_strip: Any = intrinsic(_row_times_strip)
