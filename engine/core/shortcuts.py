"""Two shortcuts through Numba's internals, which is why `pyproject.toml` caps its version.

Compiling: Numba links a copy of every callee into each function and optimises the lot, so a small helper above a large
function costs as much as that function. Here a helper is compiled alone, and only an entry point gathers them all. That
halves the wait.

Loading: Numba's cache first spends a second importing all that it can compile. Loading needs none of that.
"""

import graphlib
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Helper(JITCodeLibrary):
    _final_module: Any

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.callees: dict[_Helper, None] = {}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _Helper):
            self.callees[library] = None
        else:
            super().add_linking_library(library)

    def _finalize_final_module(self) -> None:
        """Make no machine code. It would take time, and an entry point has its own, better copy.

        Numba only needs the variable in which it notes the function's environment.
        """
        code, environment = self._final_module, self.create_ir_module(self.name)
        for variable in code.global_variables:
            if variable.linkage == llvm.Linkage.common:
                slot = ir.GlobalVariable(environment, cgutils.voidptr_t, variable.name)
                slot.linkage, slot.initializer = "common", cgutils.voidptr_t(None)
        self._final_module = self._stand_in = llvm.parse_assembly(str(environment))
        super()._finalize_final_module()
        self._final_module = code


class _EntryPoint(JITCodeLibrary):
    def add_linking_library(self, library: Any) -> None:
        """Callers go before their callees, as the linker keeps only what is already called."""
        callees: dict[Any, Any] = {}
        waiting = [library]
        while waiting:
            caller = waiting.pop()
            callees[caller] = getattr(caller, "callees", ())
            waiting += [callee for callee in callees[caller] if callee not in callees]
        for each in reversed(list(graphlib.TopologicalSorter(callees).static_order())):
            super().add_linking_library(each)

    def _optimize_final_module(self) -> None:
        """Its helpers become private, so that no call can reach another library's copy of them.

        A second round, over the code as it is after inlining, makes the search 3% faster.
        """
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        for _ in range(2):
            super()._optimize_final_module()


def _pipeline(library: type[JITCodeLibrary]) -> type[Compiler]:
    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


HELPER, ENTRY_POINT = _pipeline(_Helper), _pipeline(_EntryPoint)


class _QuickCache(FunctionCache):
    def load_overload(self, signature: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


def use_quick_cache(dispatcher: Any) -> None:
    dispatcher._cache = _QuickCache(dispatcher.py_func)
