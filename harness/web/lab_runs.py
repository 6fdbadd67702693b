"""The runs in the lab's folder, and the one `run` command that the lab may have going."""

import contextlib
import sys
import threading
from pathlib import Path
from typing import Any

from harness.config import load_config
from harness.errors import InputError
from harness.running import preflight
from harness.store import layout, machine
from harness.store.manifest import is_run, read_manifest
from harness.store.owner import is_running
from harness.web.lab_command import Command
from harness.web.lab_form import Menu
from harness.web.live import modified_at
from harness.web.live_app import Broadcast

CONFIG, _MENU, _LOG = "config.yaml", "lab.json", "lab.log"
_COMMAND = [sys.executable, "-m", "harness", "run"]
_START_AND_REPORT_S, _REFEREE_S = 10, 1e-4


def estimate(menu: Menu) -> dict[str, Any]:
    """Raises `InputError` for a config that cannot run."""
    experiment = load_config(menu.config(), quiet=True)
    assert experiment.plan
    work = sum(searches * (each + _REFEREE_S) for searches, each in preflight.workloads(experiment).values())
    seconds = _START_AND_REPORT_S + work / machine.default_workers()
    sizes = {"entrants": len(experiment.entrants), "games": experiment.plan.games, "positions": menu.sample}
    return sizes | {"time": preflight.duration(seconds), "notes": experiment.notes, "yaml": menu.yaml()}


class Lab:
    """Its methods raise `ValueError` for what cannot be done."""

    def __init__(self, results: Path) -> None:
        self.results, self._lock = results, threading.RLock()
        self._broadcasts: dict[str, Broadcast] = {}
        self._commands: dict[str, Command] = {}

    def names(self) -> list[str]:
        """Newest first. A page may ask for no other folder."""
        marks = [path for name in (layout.MANIFEST, _MENU) for path in self.results.glob(f"*/{name}")]
        return list(dict.fromkeys(path.parent.name for path in sorted(marks, key=modified_at, reverse=True)))

    def broadcast(self, name: str) -> Broadcast:
        with self._lock:
            if name not in self._broadcasts:
                if name not in self.names():
                    raise LookupError(name)
                self._broadcasts[name] = Broadcast(self.results / name, more=lambda: self._status(name))
            return self._broadcasts[name]

    def menu_of(self, name: str) -> Menu | None:
        """`None` unless the lab wrote the run's config and nobody has edited it, since a config may name programs."""
        with contextlib.suppress(OSError, ValueError):
            menu = Menu.model_validate_json((self.results / name / _MENU).read_bytes())
            if menu.name == name and (self.results / name / CONFIG).read_text(encoding="utf-8") == menu.yaml():
                return menu
        return None

    def start(self, menu: Menu) -> None:
        with self._lock:
            if (self.results / menu.name).exists():
                raise ValueError(f"there is a run named {menu.name} already; choose another name, or extend that run")
            self._launch(menu)

    def go_on(self, name: str, grown: Menu | None = None) -> None:
        """Resume a run, or extend it."""
        with self._lock:
            if not (menu := self.menu_of(name)):
                raise ValueError("this run's config is not the lab's own, so continue it with the command run")
            if grown:
                grown.require_growth_from(menu)
            menu, folder = grown or menu, self.results / name
            entrants = read_manifest(folder)["config"]["entrants"] if is_run(folder) else []
            if any(own.get("repetition") == "second" for own in entrants):
                menu = menu.model_copy(update={"repetition": "second"})
            self._launch(menu)

    def stop(self, name: str) -> None:
        """A run loses nothing when it is killed, and its workers end with it."""
        with self._lock:
            if self._is_busy(name):
                self._commands[name].stop()

    def close(self) -> None:
        for name in list(self._commands):
            self.stop(name)

    def _is_busy(self, name: str) -> bool:
        return name in self._commands and self._commands[name].is_alive()

    def _launch(self, menu: Menu) -> None:
        folder = (self.results / menu.name).absolute()
        if busy := next(filter(self._is_busy, self._commands), menu.name if is_running(folder) else None):
            raise ValueError(f"{busy} is still running, and two runs at once would disturb each other's times")
        estimate(menu)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / CONFIG).write_text(menu.yaml(), encoding="utf-8")
            (folder / _MENU).write_text(menu.model_dump_json(), encoding="utf-8")
            command = [*_COMMAND, str(folder / CONFIG), "--out", str(folder), "--quiet"]
            command += ["--extend"] * (folder / layout.MANIFEST).exists()
            self._commands[menu.name] = Command(command, folder / _LOG)
        except OSError as error:
            raise InputError(f"cannot write here: {error.strerror}", folder) from None

    def _status(self, name: str) -> dict[str, Any]:
        busy = self._is_busy(name)
        failure = self._commands[name].failure if name in self._commands else ""
        menu = self.menu_of(name)
        found: dict[str, Any] = {"lab": {"busy": busy, "own": menu is not None, "failure": failure}}
        if menu and menu.size != self._broadcasts[name].run.size:  # The run has not yet heard of its extension.
            found["complete"] = False
        return found | ({"running": True} if busy else {})
