"""An entry point is optimised as one program. If Numba stops calling these two methods, the search is only slower."""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Program(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Private helpers, and a second round over the code as it is after inlining, make the search 4% faster."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        for _ in range(2):
            super()._optimize_final_module()


class WholeProgram(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
