"""The lab's routes: its menu, and under `/runs/NAME/` each run's live page, report and explorer."""

from typing import Any

from flask import Blueprint, abort, g, render_template, request

from harness import languages
from harness.web import lab_form
from harness.web.lab_form import Menu
from harness.web.lab_runs import Lab, estimate
from harness.web.live_app import Broadcast, add_live
from harness.web.offer import Offer

_LISTED = 50
_SUMMARY = ("name", "created", "games", "searches", "complete", "behind", "running", "report", "lab")


def add_lab(menu: Blueprint, lab: Lab, offer: Offer) -> None:
    run = Blueprint("run", __name__, url_prefix="/runs/<run>")

    @menu.get("/lab")
    def lab_page() -> str:
        names = lab.names()
        grown = lab.menu_of(name) if (name := request.args.get("extend", "")) in names else None
        setup = {
            "rows": [[name, algorithm.label] for name, algorithm in lab_form.ROWS.items()],
            "depths": list(lab_form.DEPTHS),
            "choices": lab_form.CHOICES,
            "languages": languages.codes(),
            "names": names,
            "extending": grown and grown.model_dump(),
        }
        return render_template("lab.html", setup=setup, folder=lab.results.absolute())

    @menu.get("/api/runs")
    def runs() -> dict[str, Any]:
        names = lab.names()
        states = {name: lab.broadcast(name).glance() for name in names[:_LISTED]}
        listed = [{"folder": name} | {key: state[key] for key in _SUMMARY} for name, state in states.items()]
        return {"runs": listed, "older": len(names) - len(listed)}

    @menu.post("/api/estimate")
    def estimated() -> dict[str, Any]:
        return estimate(Menu.model_validate(request.get_json()))

    @menu.post("/api/start")
    def start() -> dict[str, str]:
        asked = Menu.model_validate(request.get_json())
        lab.start(asked)
        return {"folder": asked.name}

    @run.url_value_preprocessor
    def take_name(_: str | None, values: dict[str, Any] | None) -> None:
        g.name = (values or {}).pop("run")

    def broadcast() -> Broadcast:
        try:
            return lab.broadcast(g.name)
        except LookupError:
            abort(404, "There is no such run.")

    @run.post("/api/<any(stop, resume, extend):action>")
    def act(action: str) -> dict[str, str]:
        body = request.get_json()  # Refuses what a plain form could send.
        broadcast()
        if action == "stop":
            lab.stop(g.name)
        else:
            lab.go_on(g.name, Menu.model_validate(body) if action == "extend" else None)
        return {"folder": g.name}

    add_live(run, broadcast, in_lab=True)
    menu.register_blueprint(run)
