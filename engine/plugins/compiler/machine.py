"""From Python functions to machine code, which is kept on disk."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm
from llvmlite import ir

from engine.constants import FAILED
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import ADDRESS, INT, WIDE, WORD, Kind, Known, Record, Refusal, Value
from engine.plugins.compiler.scope import Unit
from engine.plugins.compiler.statements import Function
from engine.system.locks import file_lock

_DIGEST_BYTES = hashlib.sha256().digest_size
# To count a loop's rounds, LLVM may divide 128 bits. That must not call a library function, which few systems have.
llvm.set_option("plyground", "--expand-div-rem-bits=64")


class Program:
    """Functions in C's convention, whose arguments and results are addresses and 64-bit integers."""

    def __init__(self, unit: Unit) -> None:
        self.messages = unit.messages
        self._unit, self._names = unit, list[str]()
        self._engine: Any = None

    def add(self, name: str, function: Any, kinds: Sequence[Kind]) -> None:
        """The first argument that is not known is a record that starts with `RUNTIME`.

        What is written through one of the other records must not be read through another. What cannot be compiled
        goes into the unit's `refusals`, and then nothing may be loaded.
        """
        unit = self._unit
        unit.callers, unit.line = [], 0
        unit.functions.clear()  # With its own copy of a large helper, it is the one caller, so LLVM inlines that.
        types = [ADDRESS if isinstance(kind, Record) else WORD for kind in kinds if not isinstance(kind, Known)]
        written = ir.Function(unit.module, ir.FunctionType(WORD, types), name)
        for argument in written.args[1:]:
            if argument.type == ADDRESS:
                argument.add_attribute("noalias")
        out = Emitter(written, unit.messages, WORD(FAILED))
        out.builder.store(WORD(0), out.field("heard", WORD))
        try:
            result = Function(unit, out, function, {}).call(function, *_arguments(out, kinds, written.args))
            out.leave(out.builder.trunc(result.code, WORD))
        except Refusal as refusal:
            unit.refuse(str(refusal))
        except RecursionError:
            unit.refuse("this is nested too deeply to compile; split it into steps")
        out.finish()
        self._names.append(name)

    def load(self, folder: Path) -> Mapping[str, int]:
        """Each function's address, which holds while this object lives."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        cpu, features, text = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), str(self._unit.module)
        machine = llvm.Target.from_default_triple().create_target_machine(cpu, features, opt=2, jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        key = hashlib.sha256(f"{llvmlite.__version__} {cpu} {features} {text}".encode()).hexdigest()[:32]
        path = folder / f"plugin-{key}.o"
        with file_lock(folder / "plugin.lock"):
            kept = path.read_bytes() if path.exists() else b""
            code = kept[_DIGEST_BYTES:]
            if kept != _sealed(key, code):
                code = _object_code(text, machine)
                path.write_bytes(_sealed(key, code))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        return {name: self._engine.get_function_address(name) for name in self._names}


def _sealed(key: str, code: bytes) -> bytes:
    """LLVM would crash on a damaged file, so each starts with a digest."""
    return hashlib.sha256(key.encode() + code).digest() + code


def _arguments(out: Emitter, kinds: Sequence[Kind], codes: Sequence[Any]) -> list[Value]:
    found, rest = [], iter(codes)
    for kind in kinds:
        code = Known.type(None) if isinstance(kind, Known) else next(rest)
        found.append(Value(kind, out.builder.sext(code, WIDE) if kind == INT else code))
    return found


def _object_code(text: str, machine: Any) -> bytes:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    code: bytes = machine.emit_object(module)
    return code
