"""The runs in the lab's folder, and the one `run` command that the lab may have going."""

import contextlib
import functools
import json
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import yaml

from harness.config import load_config
from harness.config.document import Document
from harness.errors import InputError
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.manifest import is_run, read_manifest
from harness.store.owner import is_running, stop_writer
from harness.web.lab_command import PROCESS, Command, left_going, remarks_in
from harness.web.lab_form import Menu, Shipped, read_menu
from harness.web.lab_plan import Plan, extension_plan, first_plan
from harness.web.live import modified_at
from harness.web.live_app import Broadcast
from harness.web.offer import Offer
from harness.web.run_status import is_finished

CONFIG, _MENU, _LOG = "config.yaml", "lab.json", "lab.log"
_COMMAND = [sys.executable, "-m", "harness", "run"]


class _Failure(NamedTuple):
    cause: str = ""
    files: object = None
    """The run's files and the plug-ins, as they were. Once any of them changes, the cause may have gone."""


def _folders_named(config: str) -> list[str]:
    """A run's folder is handed on, and the way from it to a plug-in elsewhere may name its user."""
    paths = dict.fromkeys(own["plugin"] for own in yaml.safe_load(config)["entrants"] if "plugin" in own)
    return [
        f"Warning: {CONFIG} will name your folders, as in {path}; mind that before you share the run."
        for path in paths
        if set(Path(path).parent.parts) - {".."}
    ]


class Lab:
    """Its methods raise `ValueError` for what cannot be done. A run is known by its folder's name."""

    def __init__(self, results: Path, offer: Offer) -> None:
        self.results, self._offer, self._lock = results, offer, threading.RLock()
        self._broadcasts: dict[str, Broadcast] = {}
        self._commands: dict[str, Command] = {}
        self._failures: dict[str, _Failure] = {}

    def names(self) -> list[str]:
        """Newest first. A page may ask for no other folder."""
        marks = [path for name in (layout.MANIFEST, _MENU) for path in self.results.glob(f"*/{name}")]
        return list(dict.fromkeys(path.parent.name for path in sorted(marks, key=modified_at, reverse=True)))

    def broadcast(self, name: str) -> Broadcast:
        with self._lock:
            if name not in self._broadcasts:
                if name not in self.names():
                    raise LookupError(name)
                self._broadcasts[name] = Broadcast(self.results / name, lab=functools.partial(self._state, name))
            return self._broadcasts[name]

    def going(self) -> str | None:
        """The run that this lab has started, or that an earlier lab has left going."""
        owned = (path.parent.name for mark in (layout.OWNER, PROCESS) for path in self.results.glob(f"*/{mark}"))
        return next(filter(self._is_going, [*self._commands, *owned]), None)

    def menu_of(self, name: str) -> Menu | Shipped:
        """Only if the lab wrote the run's config and nobody has edited it, since a config may name programs."""
        folder, cause = self.results / name, "this run's config is not the lab's own"
        with contextlib.suppress(OSError):
            try:
                menu = read_menu(json.loads((folder / _MENU).read_bytes()))
                if isinstance(menu, Shipped) or (folder / CONFIG).read_text("utf-8") == menu.yaml(self._offer, folder):
                    return menu
            except ValueError as error:
                cause = f"the lab cannot use this run's {_MENU} ({error})"
        command = f'"{folder / CONFIG}" --out "{folder}"' if (folder / CONFIG).exists() else f'"{folder}"'
        raise ValueError(f"{cause}, so continue it with `python -m harness run {command}`")

    def grown_from(self, name: str) -> Menu:
        """What an extension of the run starts from."""
        if name not in self.names():
            raise ValueError(f"there is no run named {name} in {self.results}")
        if isinstance(menu := self.menu_of(name), Shipped):
            raise ValueError("the lab does not extend a shipped experiment; use `python -m harness run --extend`")
        return menu

    def preview(self, asked: Any, extending: str = "") -> dict[str, Any]:
        """As much as can be told of what `start` would do, and why it would refuse."""
        found: dict[str, Any] = {"summary": "", "remarks": [], "config": "", "quotas": {}, "refusal": ""}
        try:
            name, menu = self._order(asked, extending)
            found |= {"config": self._text(name, menu), "quotas": menu.quotas if isinstance(menu, Menu) else {}}
            plan = self._plan(name, menu, extending)
            found |= {"summary": plan.summary, "remarks": plan.remarks}
            if isinstance(menu, Menu):
                found["remarks"] += _folders_named(found["config"])
            if not plan.plays and menu.language == self.menu_of(name).language:
                raise ValueError("this adds nothing; raise a number, fill an empty box, or choose another language")
            if not extending and (self.results / name).exists():
                raise ValueError(f"there is a run named {name} already; choose another name, or extend that run")
            self._require_quiet(name)
        except ValueError as error:
            found["refusal"] = error.cause if isinstance(error, InputError) else str(error)
        return found

    def start(self, asked: Any, extending: str = "") -> str:
        """Start what a page's menu asks for, and give the run's name."""
        with self._lock:
            if refusal := self.preview(asked, extending)["refusal"]:
                raise ValueError(refusal)
            name, menu = self._order(asked, extending)
            self._launch(name, menu)
            return name

    def resume(self, name: str) -> None:
        """If it does not start, the run's state says why, for as long as that is true."""
        with self._lock, contextlib.suppress(ValueError):
            self._require_quiet(name)
            try:
                self._launch(name, self._as_played(name, self.menu_of(name)))
            except InputError as error:
                self._fail(name, str(error))

    def stop(self, name: str) -> None:
        """A run loses nothing when it is killed, and its workers end with it."""
        with self._lock:
            if name in self._commands:
                self._commands[name].stop()
            if process := left_going(self.results / name):
                with contextlib.suppress(psutil.Error):
                    process.terminate()
            if self._is_going(name):
                stop_writer(self.results / name)

    def close(self) -> None:
        with self._lock:
            for command in self._commands.values():
                command.stop()

    def _order(self, asked: Any, extending: str) -> tuple[str, Menu | Shipped]:
        menu = read_menu(asked)
        if not extending:
            return menu.name, menu
        old = self.grown_from(extending)
        if isinstance(menu, Shipped):
            raise ValueError("an extension cannot become another experiment")
        menu.require_growth_from(old)
        return extending, self._as_played(extending, menu)

    def _as_played(self, name: str, menu: Menu | Shipped) -> Menu | Shipped:
        folder = self.results / name
        entrants = read_manifest(folder)["config"]["entrants"] if is_run(folder) else []
        if isinstance(menu, Menu) and any(own.get("repetition") == "second" for own in entrants):
            return menu.model_copy(update={"repetition": "second"})
        return menu

    def _text(self, name: str, menu: Menu | Shipped) -> str:
        if isinstance(menu, Shipped):
            return menu.path.read_text(encoding="utf-8")
        return menu.yaml(self._offer, self.results / name)

    def _plan(self, name: str, menu: Menu | Shipped, extending: str) -> Plan:
        if isinstance(menu, Shipped):
            return first_plan(load_config(menu.path, quiet=True))
        folder = self.results / name
        # A new run has no folder yet, and no path can lead through a folder that is not there.
        base = folder if folder.is_dir() else self._offer.folder
        experiment = load_config(Document(yaml.safe_load(menu.yaml(self._offer, base)), base=base), quiet=True)
        if not (extending and is_run(folder)):
            return first_plan(experiment)
        while (state := self.broadcast(name).glance())["behind"]:
            pass
        return extension_plan(experiment, read_manifest(folder), state)

    def _is_going(self, name: str) -> bool:
        if name in self._commands and self._commands[name].is_alive():
            return True
        folder = self.results / name
        return bool(is_running(folder) or left_going(folder)) and (folder / _MENU).exists()

    def _require_quiet(self, name: str) -> None:
        if (going := self.going()) == name or is_running(self.results / name):
            raise ValueError(f"{name} is still running; wait for it, or stop it")
        if going:
            raise ValueError(f"{going} is still running, and two runs at once would disturb each other's times")

    def _launch(self, name: str, menu: Menu | Shipped) -> None:
        folder = (self.results / name).absolute()
        words = ["--out", str(folder), "--quiet", *["--extend"] * (folder / layout.MANIFEST).exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if isinstance(menu, Shipped):
                words = [str(menu.path), *words, "--language", menu.language]
            else:
                words = [str(folder / CONFIG), *words]
                write_whole(folder / CONFIG, [self._text(name, menu).encode()])
            write_whole(folder / _MENU, [menu.model_dump_json().encode()])
            self._failures.pop(name, None)
            self._commands[name] = Command([*_COMMAND, *words], folder / _LOG, functools.partial(self._fail, name))
        except OSError as error:
            raise InputError(f"cannot write here: {error.strerror}", folder) from None

    def _fail(self, name: str, cause: str) -> None:
        cause = cause.replace("`run CONFIG ", f'`python -m harness run "{self.results / name}" ')
        self._failures[name] = _Failure(cause, self._files(name))

    def _files(self, name: str) -> dict[Path, float]:
        paths = [*(self.results / name).glob("*"), *self._offer.folder.glob("*.py")]
        return {path: modified_at(path) for path in paths if path.name != _LOG}

    def _state(self, name: str, read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """The run's state, with what only the lab knows. A command that ends while `read` works counts as running."""
        going, state, menu = self._is_going(name), read(), None
        try:
            menu, hindrance = self.menu_of(name), ""
        except ValueError as error:
            hindrance = str(error)
        if going := going or self._is_going(name):
            state["running"] = True
        waits = isinstance(menu, Menu) and bool(state["created"]) and menu.size != self._broadcasts[name].run.size
        state["complete"] &= not waits
        if menu and (report := state["report"]):
            asked_since = modified_at(self.results / name / _MENU) > report["written"]
            report["current"] &= not waits and not (asked_since and report["language"] != menu.language)
        failure = self._failures.get(name, _Failure())
        cause = failure.cause if failure.cause and not state["running"] and failure.files == self._files(name) else ""
        resumable = bool(menu) and not state["running"] and not state["behind"] and (cause or not is_finished(state))
        if resumable and (other := self.going()):
            hindrance = f"it can be resumed once {other} has ended"
        actions = {"stop": going, "resume": resumable and not hindrance}
        actions["extend"] = isinstance(menu, Menu) and not state["running"]
        return state | {
            "name": name,
            "lab": {
                "actions": [action for action, offered in actions.items() if offered],
                "way_on": f"{hindrance[0].upper()}{hindrance[1:]}." if hindrance else "Press Resume to go on.",
                "started_here": (self.results / name / _MENU).exists(),
                "extension_waits": waits,
                "failure": cause,
                "remarks": remarks_in(self.results / name / _LOG),
            },
        }
