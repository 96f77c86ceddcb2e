"""The rule under numba. Importing this takes a while, so only large runs do."""

from collections.abc import Callable
from inspect import getsource, isfunction
from typing import Any
from zlib import crc32

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, overload, register_jitable

from . import chance, dots, rule, stepping

_MODULES = chance, dots, rule, stepping
# Nothing is allocated, so references need no counting, and nothing is called from C.
_BARE: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
_ANY_ORDER: dict[str, Any] = {"fastmath": {"reassoc", "contract"}}


def _compile(function: Callable[..., Any]) -> Any:
    # numba's cache watches only the function's own file, so its name stands for the others.
    function.__qualname__ += f"_{crc32(''.join(map(getsource, _MODULES)).encode())}"
    try:
        return njit(function, cache=True, nogil=True, error_model="numpy", **_BARE)
    except RuntimeError:  # neither the install nor the home folder can hold the cache
        return njit(function, nogil=True, error_model="numpy", **_BARE)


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
overload(dots.prefetch, inline="always")(lambda array, p: lambda array, p: _hint(array, p))

# Updates are never fused or reordered, so weights match NumPy's to the last bit.
for _module in _MODULES:
    for _helper in filter(isfunction, vars(_module).values()):
        if _helper.__module__ == _module.__name__ and _helper is not dots.prefetch:
            _order = _ANY_ORDER if _helper is dots.vector_dot else {}
            register_jitable(forceinline=True, **_BARE, **_order)(_helper)

take_steps = _compile(stepping.take_steps)
shuffle = _compile(chance.shuffle)
