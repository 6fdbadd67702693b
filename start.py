"""Set up a private environment in `.venv`, then run plyground in it. This needs nothing but Python.

python start.py lab                        set up an experiment in your browser, and run it
python start.py run configs/killer.yaml    any plyground command
python start.py test                       the tests; further arguments go to pytest
python start.py notebook                   JupyterLab, on the notebooks
python start.py benchmarks                 the benchmarks
"""

import hashlib
import os
import platform
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = Path(os.environ.get("PLYGROUND_VENV") or ROOT / ".venv")
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {
    "test": ("dev", ["pytest", "--numprocesses", "2", "--dist", "worksteal"]),
    "notebook": ("notebook", ["jupyterlab", "notebooks"]),
    "benchmarks": ("", ["benchmarks"]),
}


def refuse_intel_macs() -> None:
    """Otherwise pip tries to build Numba and LLVM's bindings, and fails in a page of compiler errors."""
    if (platform.system(), platform.machine()) != ("Darwin", "x86_64"):
        return
    if not PYTHON.exists() or subprocess.run([PYTHON, "-c", "import numba"], capture_output=True).returncode:
        sys.exit(
            "plyground needs Numba, which has no wheel for Intel Macs, and this Python is built for Intel.\n"
            "If the Mac has Apple silicon, Python is running under Rosetta: use an arm64 Python, in a terminal that\n"
            "is not opened with Rosetta. On an Intel Mac, use Linux in a container or a virtual machine, or set\n"
            "PLYGROUND_VENV to an environment in which you have built Numba."
        )


def set_up(extra: str) -> None:
    """Install once for each extra, and again when `pyproject.toml` changes or the folder moves."""
    stamp = ENVIRONMENT / f"plyground-{extra or 'base'}.stamp"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    refuse_intel_macs()
    print(f"Setting up {ENVIRONMENT}: a minute or two, this time only.", file=sys.stderr, flush=True)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    if subprocess.run([*install, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("Setting up failed: see pip's message above, and run the same command again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may run
        sys.exit(f"plyground needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not arguments:
        print(f"{__doc__}\nNew here? Start with: python start.py lab\nEvery command:        python start.py --help")
        return 0
    if arguments[0] in TASKS:
        extra, module = TASKS[arguments.pop(0)]
        os.chdir(ROOT)
    else:
        extra, module = "cluster" if any(word.startswith("--cluster") for word in arguments) else "", ["harness"]
    set_up(extra)
    command = [str(PYTHON), "-m", *module, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The console sends Ctrl-C to the child too.
        return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
