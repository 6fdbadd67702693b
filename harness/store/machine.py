"""Which computer measured a time."""

import contextlib
import functools
import hmac
import os
import platform
import secrets
import subprocess
import sys
from pathlib import Path

import platformdirs

from engine.system.locks import file_lock
from engine.system.user_folders import writable_folder

_KEY_BYTES = 32


@functools.cache
def host() -> str:
    return os.environ.get("PLYGROUND_HOST") or label()


@functools.cache
def label() -> str:
    """The computer's name, hashed with a random key that stays with the user, so that no guess can be checked."""
    path = writable_folder(lambda: platformdirs.user_state_dir("plyground"), "host") / "key"
    with file_lock(path.with_name("lock")):
        path.touch(mode=0o600)
        if len(key := path.read_bytes()) != _KEY_BYTES:
            path.write_bytes(key := secrets.token_bytes(_KEY_BYTES))
    return "machine-" + hmac.digest(key, os.fsencode(platform.node()), "sha256").hex()[:8]


@functools.cache
def cpu_model() -> str:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
        if sys.platform == "win32":
            import winreg

            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"HARDWARE\DESCRIPTION\System\CentralProcessor\0") as key:
                return str(winreg.QueryValueEx(key, "ProcessorNameString")[0]).strip()
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def default_workers() -> int:
    """One for each physical core that this process may use: two searches on one core would inflate both times."""
    import loky
    import psutil

    usable: int = loky.cpu_count()  # It heeds a container's quota. Its count of physical cores fails on ARM.
    return min(usable, psutil.cpu_count(logical=False) or usable)
