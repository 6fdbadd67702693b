"""The call into a plug-in's machine code. Its address comes with the state, so the engine is not compiled again."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.constants import FAILED
from engine.core.jit import inlined
from engine.core.state import Node, State

PRUNED = 1 << 20
"""What `weigh` returns in place of a reduction."""


def _call(_typing: Any, _address: Any, _own: Any, state: Any, node: Any, _a: Any, _b: Any, _c: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, own, *rest = arguments
        given = [builder.inttoptr(own, cgutils.voidptr_t), *rest]
        kind = ir.FunctionType(address.type, [argument.type for argument in given])
        result = builder.call(builder.inttoptr(address, kind.as_pointer()), given)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", result, result.type(FAILED))):
            context.call_conv.return_exc(builder)
        return result

    return types.int64(types.uint64, types.uint64, state, node, types.int64, types.int64, types.int64), emit


_call_address: Callable[[int, int, State, Node, int, int, int], int] = intrinsic(_call)


@inlined
def call_hook(hook: int, state: State, node: Node, first: int, second: int, third: int) -> int:
    """`engine.plugins.native_node` has the other side. An error in the plug-in is raised out of the search."""
    return _call_address(hook, state.hooks.own, state, node, first, second, third)
