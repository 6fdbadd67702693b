"""Ties a player's process to ours, for when ours is killed and can clean nothing up."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil

if sys.platform == "win32":
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x101

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (("times", ctypes.c_int64 * 2), ("flags", ctypes.c_uint32), ("rest", ctypes.c_byte * 124))

    # The system closes this handle when we die, and that kills every process in the job.
    _job, _limits = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None)), _JobLimits(flags=_KILL_ON_JOB_CLOSE)
    _kernel.SetInformationJobObject(_job, _EXTENDED_LIMITS, ctypes.byref(_limits), ctypes.sizeof(_limits))

    def start_tied(argv: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(argv, **options)
        handle = ctypes.c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid))
        _kernel.AssignProcessToJobObject(_job, handle)
        _kernel.CloseHandle(handle)
        return process

elif sys.platform == "linux":
    _PR_SET_PDEATHSIG, _prctl = 1, ctypes.CDLL(None).prctl

    def start_tied(argv: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """The process dies with the thread that starts it."""
        return subprocess.Popen(argv, preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL), **options)

else:
    start_tied: Callable[..., "subprocess.Popen[bytes]"] = subprocess.Popen


def exit_with_parent() -> None:
    """For a process of ours to call. Where the system has no tie, it has to look for itself."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    if sys.platform not in ("linux", "win32"):
        threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def kill_tree(process: "subprocess.Popen[bytes]") -> None:
    """Kill the process, and whatever it has started."""
    if process.poll() is None:
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(process.pid)
            for member in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    member.kill()
