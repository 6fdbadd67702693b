"""The app, as a command in an empty folder serves it."""

import threading
from pathlib import Path

from harness.web.app import one_app
from harness.web.lab_runs import Lab
from harness.web.offer import Offer

NOWHERE = Path(__file__, "no such folder")
"""It lies under a file, so no page can save a game there."""


def app_on(first, *, lab=None, offer=None, leaving=None):
    offer = offer or Offer(NOWHERE)
    return one_app(first, lab or Lab(NOWHERE, offer), offer, leaving or threading.Event())
