"""Asking the processor for memory before it is needed. It changes no count: skip this file."""

from typing import Any

import numba
from llvmlite import binding, ir
from numba.extending import intrinsic


def _emit(builder: Any, address: Any) -> None:
    byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
    builder.call(hint, [builder.bitcast(address, byte_pointer), int32(0), int32(3), int32(1)])


def is_available() -> bool:
    """Whether this LLVM takes the instruction. Its form has changed between versions."""
    try:
        kind = ir.FunctionType(ir.VoidType(), [ir.IntType(32).as_pointer()])
        trial = ir.Function(ir.Module(), kind, "trial")
        builder = ir.IRBuilder(trial.append_basic_block())
        _emit(builder, trial.args[0])
        builder.ret_void()
        binding.parse_assembly(str(trial.module)).verify()
    except Exception:
        return False
    return True


def _typed(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if is_available():
            data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            _emit(builder, builder.gep(data, [arguments[1]]))

    return numba.void(array, numba.int64), generate


# prefetch(array, index), inside a compiled function. benchmarks/prefetch.py measures the gain.
prefetch: Any = intrinsic(_typed)
