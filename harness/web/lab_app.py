"""The lab's routes: its menu, and under `/runs/NAME/` each run's live page, report and explorer."""

from typing import Any

from flask import Blueprint, abort, g, render_template, request

from harness import languages
from harness.web import lab_form
from harness.web.lab_runs import Lab
from harness.web.live_app import Broadcast, add_live
from harness.web.offer import Offer

_LISTED = 50
_SUMMARY = ("name", "created", "games", "searches", "status", "report", "lab")


def add_lab(menu: Blueprint, lab: Lab, offer: Offer) -> None:
    run = Blueprint("run", __name__, url_prefix="/runs/<run>")

    @menu.get("/lab")
    def lab_page() -> str:
        extending, old, refusal = request.args.get("extend", ""), None, ""
        try:
            old = lab.grown_from(extending) if extending else None
        except ValueError as error:
            refusal = str(error)
        rows = {name: own for name, own in offer.algorithms().items() if lab_form.twin_of(name) in lab_form.ROWS}
        setup = {
            "rows": [[name, rows[name].label] for name in sorted(rows, key=lab_form.place_of)],
            "depths": list(lab_form.DEPTHS),
            "choices": lab_form.CHOICES,
            "languages": languages.codes(),
            "shipped": lab_form.shipped_experiments(),
            "names": lab.names(),
            "extending": extending,
            "old": old and old.model_dump(),
        }
        return render_template(
            "lab.html", setup=setup, refusal=refusal, faults=offer.faults().values(), folder=lab.results.absolute()
        )

    @menu.get("/api/runs")
    def runs() -> dict[str, Any]:
        names = lab.names()
        states = [lab.broadcast(name).glance() for name in names[:_LISTED]]
        return {
            "runs": [{key: state[key] for key in _SUMMARY} for state in states],
            "older": len(names) - len(states),
            "plugins": [plugin.sha256 for plugin in offer.plugins().values()],
        }

    @menu.post("/api/plan")
    def plan() -> dict[str, Any]:
        return lab.preview(request.get_json(), request.args.get("extend", ""))

    @menu.post("/api/start")
    def start() -> dict[str, str]:
        return {"folder": lab.start(request.get_json(), request.args.get("extend", ""))}

    @run.url_value_preprocessor
    def take_name(_: str | None, values: dict[str, Any] | None) -> None:
        g.name = (values or {}).pop("run")

    def broadcast() -> Broadcast:
        try:
            return lab.broadcast(g.name)
        except LookupError:
            abort(404, "There is no such run.")

    @run.post("/api/<any(stop, resume):action>")
    def act(action: str) -> dict[str, str]:
        request.get_json()  # Refuses what a plain form could send.
        broadcast()
        (lab.stop if action == "stop" else lab.resume)(g.name)
        return {}

    add_live(run, broadcast, in_lab=True)
    menu.register_blueprint(run)
