"""The rule under numba. Importing this takes a while, so only large runs do."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, overload, register_jitable

from . import rule


def _compile(function: Callable[..., Any]) -> Any:
    try:
        return njit(function, cache=True, nogil=True, _nrt=False, error_model="numpy")
    except RuntimeError:  # neither the install nor the home folder can hold the cache
        return njit(function, nogil=True, _nrt=False, error_model="numpy")


def _prefetch(context: Any, array: Any, p: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        how = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read, to keep close, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *how)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, *how]
        )

    return types.void(array, p), emit


_hint = intrinsic(_prefetch)
overload(rule.prefetch, inline="always")(lambda array, p: lambda array, p: _hint(array, p))

# The rule allocates nothing, so reference counting (_nrt) is off. Updates are never fused or
# reordered, so weights match NumPy's to the last bit.
for _helper in filter(isfunction, vars(rule).values()):
    if _helper.__module__ == rule.__name__ and _helper is not rule.prefetch:
        _order: dict[str, Any] = (
            {"fastmath": {"reassoc", "contract"}} if _helper is rule.wide_dot else {}
        )
        register_jitable(_nrt=False, forceinline=True, **_order)(_helper)

take_steps = _compile(rule.take_steps)
shuffle = _compile(rule.shuffle)
