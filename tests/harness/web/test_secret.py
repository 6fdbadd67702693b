"""The pages answer only to whoever has the printed address."""

import contextlib
import http.client
import os
import queue
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

import harness
from harness.web.lab_runs import Lab
from harness.web.live_app import Broadcast, live_app
from harness.web.offer import Offer
from harness.web.server import serving
from tests.harness.web.apps import app_on
from tests.harness.web.pages import expect
from tests.runs import wait_for

APPS = {
    "lab": lambda folder: app_on("lab", lab=Lab(folder.parent, Offer(folder.parent))),
    "watch": lambda folder: live_app(Broadcast(folder)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    config = {"entrants": [{"depth": [1, 2]}], "matches": {"games": 2, "max_plies": 6}}
    return harness.run(config, tmp_path_factory.mktemp("results") / "one", workers=1, quiet=True).folder


def ask(url, method, path):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request(method, path)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()


@pytest.mark.parametrize("command", APPS)
def test_every_route_needs_the_whole_secret(command, folder):
    app = APPS[command](folder)
    with serving(app, 0, False) as url, serving(app, 0, False) as other:
        own = urlsplit(url).path[:-1]
        assert re.fullmatch("/[0-9a-f]{32}", own)
        for rule in app.url_map.iter_rules():
            route = re.sub("<.*?>", "one", rule.rule)
            for start in ("", own[:-1], f"{own}0", "/%C3%A9", urlsplit(other).path[:-1]):
                status, headers, text = ask(url, "POST" if "POST" in rule.methods else "GET", start + route)
                assert (status, headers.get_content_type()) == (403, "text/plain")
                assert "printed" in text and own[1:] not in text
        status, headers, _ = ask(url, "GET", f"{own}/explorer")
        assert (status, headers["Referrer-Policy"], headers["Set-Cookie"]) == (200, "same-origin", None)
        assert ask(url, "GET", own)[1]["Location"] == url


def test_the_browser_is_given_a_private_file_that_leads_to_the_page(page, folder, monkeypatch):
    opened = queue.SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with serving(APPS["watch"](folder), 0, True) as url:
        argument = opened.get(timeout=60)
        file = Path(url2pathname(urlsplit(argument).path))
        assert urlsplit(url).path.strip("/") not in argument
        assert os.name == "nt" or file.parent.stat().st_mode & 0o077 == 0
        page.goto(argument)
        expect(page.locator("#status")).to_have_text("Finished")
        wait_for(lambda: not file.parent.exists())
        page.close()


def test_links_reloads_and_downloads_keep_the_secret_beside_another_server(page, folder):
    with serving(APPS["lab"](folder), 0, False) as url, serving(APPS["watch"](folder), 0, False) as other:
        page.goto(url)
        page.get_by_role("link", name="one", exact=True).click()
        expect(page.locator("#status")).to_have_text("Finished")
        page.goto(other)
        expect(page.locator("#status")).to_have_text("Finished")
        page.go_back()
        page.reload()
        with page.expect_popup() as report:
            page.get_by_role("link", name="Report", exact=True).click()
        with report.value.expect_download() as download:
            report.value.locator("a[href='report.docx']").first.click()
        assert download.value.path().read_bytes() == (folder / "report" / "report.docx").read_bytes()
        page.get_by_role("link", name="Lab").click()
        expect(page).to_have_url(f"{url}lab")
        page.close()
