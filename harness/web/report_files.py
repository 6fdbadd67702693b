"""Serve a run's report: its page, and the files that the page lists. No other file of the folder."""

from pathlib import Path

from flask import Response, abort

from harness.store import edits, layout

INDEX = "index.html"
# The page runs its own script, so it gets an origin of its own, from which it can call nothing.
_POLICY = (
    "sandbox allow-scripts allow-downloads; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def report_file(folder: Path, name: str) -> Response:
    report = folder / layout.REPORT
    try:
        listed = name == INDEX or name in edits.read_record(report / layout.EXHIBITS)
        if not listed or (report / name).resolve().parent != report.resolve():
            abort(404)
        data = (report / name).read_bytes()  # At once: Windows cannot replace a file that is being sent.
    except OSError:
        abort(404, "This run has no report yet.")
    if name == INDEX:
        return Response(data, mimetype="text/html", headers={"Content-Security-Policy": _POLICY})
    return Response(data, mimetype="application/octet-stream", headers={"Content-Disposition": "attachment"})
