"""From Python functions to machine code, which is kept on disk."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm
from llvmlite import ir

from engine.locks import file_lock
from engine.plugins.compiler import numbers
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.emitter import Emitter, Site
from engine.plugins.compiler.kinds import ADDRESS, INT, WIDE, WORD, Kind, Known, Record, Refusal, Value
from engine.plugins.compiler.scope import Setting, Unit, Widened
from engine.plugins.compiler.statements import Call


class Program:
    """Functions in C's convention, whose arguments and results are addresses and 64-bit integers."""

    def __init__(self, setting: Setting, refusal: Callable[[int, str], Exception]) -> None:
        """`refusal` makes the error to raise, from a line of the user's file and a cause."""
        self.sites: list[Site] = []
        self._setting, self._refusal = setting, refusal
        self._modules: dict[str, str] = {}
        self._engine: Any = None

    def add(self, name: str, function: Any, kinds: Sequence[Kind]) -> None:
        """The first argument that is not known is a record that starts with `RUNTIME`.

        What is written through one of the other records must not be read through another.
        """
        found: dict[object, Kind] = {}
        earlier = len(self.sites)
        while name not in self._modules:
            del self.sites[earlier:]
            types = [ADDRESS if isinstance(kind, Record) else WORD for kind in kinds if not isinstance(kind, Known)]
            written = ir.Function(ir.Module(name), ir.FunctionType(WORD, types), name)
            for argument in written.args[1:]:
                if argument.type == ADDRESS:
                    argument.add_attribute("noalias")
            out = Emitter(written, self.sites)
            try:
                call = Call(Unit(out, self._setting, found), function, ())
                result = call.call(function, *_arguments(out, kinds, written.args))
                out.finish(out.builder.trunc(numbers.as_integer(out, lowered(out, result)), WORD))
                self._modules[name] = str(written.module)
            except Widened:
                continue
            except Refusal as refusal:
                raise self._refusal(out.line, str(refusal)) from None

    def load(self, folder: Path) -> Mapping[str, int]:
        """Each function's address, which holds while this object lives."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        machine = llvm.Target.from_default_triple().create_target_machine(cpu, features, opt=2, jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        key = hashlib.sha256(f"{llvmlite.__version__} {cpu} {features} {self._modules}".encode())
        path = folder / f"plugin-{key.hexdigest()[:32]}.o"
        with file_lock(folder / "plugin.lock"):
            if not path.exists():
                draft = path.with_suffix(".part")
                draft.write_bytes(_object_code(list(self._modules.values()), machine))
                draft.replace(path)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(path.read_bytes()))
        self._engine.finalize_object()
        return {name: self._engine.get_function_address(name) for name in self._modules}


def _arguments(out: Emitter, kinds: Sequence[Kind], codes: Sequence[Any]) -> list[Value]:
    found, rest = [], iter(codes)
    for kind in kinds:
        code = Known.type(None) if isinstance(kind, Known) else next(rest)
        found.append(Value(kind, out.builder.sext(code, WIDE) if kind == INT else code))
    return found


def _object_code(texts: list[str], machine: Any) -> bytes:
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for text in texts:
        part = llvm.parse_assembly(text)
        part.triple, part.data_layout = module.triple, module.data_layout
        module.link_in(part)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    code: bytes = machine.emit_object(module)
    return code
