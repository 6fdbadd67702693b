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


def succeeds(*command: "str | Path") -> bool:
    try:
        return not subprocess.run(command, capture_output=True).returncode
    except OSError:
        return False


def refuse_intel_macs() -> None:
    """Otherwise pip tries to build Numba and LLVM's bindings, and fails in a page of compiler errors."""
    if (platform.system(), platform.machine()) != ("Darwin", "x86_64"):
        return
    if not succeeds(PYTHON, "-c", "import numba"):
        sys.exit(
            "plyground needs Numba, which has no wheel for Intel Macs, and this Python is built for Intel.\n"
            "If the Mac has Apple silicon, Python is running under Rosetta: use an arm64 Python, in a terminal that\n"
            "is not opened with Rosetta. On an Intel Mac, use Linux in a container or a virtual machine, or set\n"
            "PLYGROUND_VENV to an environment in which you have built Numba."
        )


def environment_with_pip() -> list[str]:
    """Make the environment, or finish a half-made one, and return the pip command that fills it."""
    if not succeeds(PYTHON, "--version"):
        for link in PYTHON.parent.glob("python*"):
            if not link.exists():  # It leads to a Python that is gone, and `venv` would keep it.
                link.unlink()
        try:
            venv.create(ENVIRONMENT, symlinks=os.name != "nt")
        except OSError as error:
            sys.exit(f"Cannot make {ENVIRONMENT}: {error.strerror}. Set PLYGROUND_VENV to a folder that you can write.")
    inner, outer = [str(PYTHON), "-m", "pip"], [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if succeeds(*inner, "--version") or succeeds(PYTHON, "-m", "ensurepip"):
        return inner
    if succeeds(*outer, "--version"):
        return outer
    sys.exit(
        "plyground cannot install its libraries: this Python has neither ensurepip nor pip 22.3 or newer.\n"
        f"On Debian or Ubuntu, run: sudo apt install python3.{sys.version_info.minor}-venv\n"
        f"Elsewhere, install or upgrade pip for {sys.executable}. Then run the same command again."
    )


def set_up(extra: str) -> None:
    """Install once for each extra, and again when `pyproject.toml` changes or the folder moves."""
    stamp = ENVIRONMENT / f"plyground-{extra or 'base'}.stamp"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    refuse_intel_macs()
    print(f"Setting up {ENVIRONMENT}: a minute or two, this time only.", file=sys.stderr, flush=True)
    install = [*environment_with_pip(), "install", "--quiet", "--disable-pip-version-check", "--editable"]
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
    if os.name != "nt" and "IPython" not in sys.modules:  # Under `%run`, this process is the notebook's kernel.
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as process:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the child too.
        status = process.wait()
    signal.signal(signal.SIGINT, usual)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
