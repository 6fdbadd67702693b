"""How the engine is compiled: the decorators for its functions."""

import contextlib
import itertools
import secrets
import signal
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import bytecode, event
from numba.extending import overload

from engine.core.jit.cache import CACHE, checked
from engine.core.jit.linking import WholeProgram
from engine.system.locks import file_lock

F = TypeVar("F", bound=Callable[..., Any])

# The search allocates nothing, so Numba's reference counting (NRT) is off.
_FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"no_cpython_wrapper": True, "forceinline": True, **_FLAGS}
PLAIN_MARK, TRACED_MARK = "plain_build", "traced_build"
"""Each names a field that only that build's state has."""
_njit: Any = numba.njit
_config: Any = numba.config
# Numba names machine code by a counter that starts at 1 in every process. Two builds that were cached by two processes
# could then share a name, and a process that loads both would run the wrong one.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


def compiled(function: F) -> F:
    """Compile a function that only other compiled functions call. Unless told, it would inherit `forceinline`."""
    return cast(F, _njit(no_cpython_wrapper=True, forceinline=False, **_FLAGS)(function))


def inlined(function: F) -> F:
    """Like `compiled`, for a small helper that should cost no call."""
    return cast(F, _njit(no_cpython_wrapper=True, forceinline=True, **_FLAGS)(function))


def technique(otherwise: object) -> Callable[[F], F]:
    """Like `inlined`, for a function of the state that only the full build has. See `builds`.

    In the plain build a call is the constant `otherwise`, so the function costs it neither time nor compilation.
    """

    def define(function: F) -> F:
        def choose(*arguments: Any) -> Callable[..., object]:
            return (lambda *_: otherwise) if PLAIN_MARK in arguments[0].fields else function

        overload(function, jit_options=_INLINED, strict=False)(choose)
        return function

    return define


def traced(function: F) -> F:
    """Like `inlined`, for a function of the state that only the traced build has. Elsewhere a call is `None`."""

    def choose(*arguments: Any) -> Callable[..., object]:
        return function if TRACED_MARK in arguments[0].fields else lambda *_: None

    overload(function, jit_options=_INLINED, strict=False)(choose)
    return function


def inlined_by_type(choose: Callable[..., Callable[..., Any]]) -> Any:
    """Like `inlined`, for whichever function `choose` returns when it is given the types of the arguments."""

    def stand_in(*_: Any) -> None:
        raise TypeError("only compiled code can call this")

    overload(stand_in, jit_options=_INLINED, strict=False)(choose)
    return stand_in


def merged(function: F) -> F:
    """Paste a function into its callers before compiling. It is for those that call `negamax`.

    Compiled apart, each would optimise the whole search anew, and one that `negamax` calls could not call it back.
    """
    return cast(F, _njit(inline="always", **_FLAGS)(function))


def entry_point(*argument_types: Any) -> Callable[[F], F]:
    """Compile, or load from the cache, a function that Python calls. It runs without the GIL."""

    def build(function: F) -> F:
        # Each has its own folder and lock, so that a run can start while another process compiles another build.
        folder = CACHE / f"{function.__name__}-{zlib.crc32(str(argument_types).encode()):08x}"
        # The lock makes processes that start together compile once between them.
        with file_lock(folder / "lock"), checked(folder) as code, _SUPERVISOR.watching():
            saved, _config.CACHE_DIR = _config.CACHE_DIR, str(code)
            try:
                dispatcher = _njit(pipeline_class=WholeProgram, cache=True, nogil=True, **_FLAGS)(function)
            finally:
                _config.CACHE_DIR = saved
            return cast(F, dispatcher.compile(argument_types))

    return build


class _Supervisor(event.Listener):
    """Hears of each function that is compiled: says why the program is silent, and lets Ctrl-C through.

    A `KeyboardInterrupt` raised inside LLVM's callbacks would be swallowed, so it waits for the next event.
    """

    announced = interrupted = False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        in_main_thread = threading.current_thread() is threading.main_thread()
        with contextlib.ExitStack() as stack:
            stack.enter_context(event.install_listener("numba:compile", self))
            if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, lambda *_: setattr(self, "interrupted", True))
                stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            yield
        self.on_end(None)

    def on_start(self, _: object) -> None:
        if not self.announced:
            self.announced = True
            print("Compiling the engine: under a minute, this time only.", file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        if self.interrupted:
            self.interrupted = False
            raise KeyboardInterrupt


_SUPERVISOR = _Supervisor()
