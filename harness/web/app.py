"""The one app that `lab`, `play` and `tree` serve. They differ only in the page that it opens on."""

import threading

from flask import Blueprint, Flask, redirect
from werkzeug.wrappers import Response

from harness.web.explorer import add_explorer
from harness.web.lab_app import add_lab
from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from harness.web.play_app import add_play
from harness.web.server import guarded_app


def one_app(first: str, lab: Lab, offer: Offer, leaving: threading.Event) -> Flask:
    """`first` is the address that `/` leads to. `leaving` is set by the Quit button, and ends every search."""
    app, routes = guarded_app(), Blueprint("pages", __name__)
    app.jinja_env.globals["pages"] = {"lab": "Lab", "play": "Play", "explorer": "Explorer"}

    @routes.get("/")
    def home() -> Response:
        return redirect(first)

    add_lab(routes, lab, offer)
    add_play(routes, offer, lab.results, leaving)
    add_explorer(routes, offer.traceable, offer.faults)
    app.register_blueprint(routes)
    return app
