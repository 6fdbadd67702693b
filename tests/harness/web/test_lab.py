"""The lab, from its menu to a report, and what it refuses."""

import contextlib
import re
import sys
from pathlib import Path

import pytest
import yaml

import harness
from harness.web.lab_form import Menu
from harness.web.lab_runs import Lab
from harness.web.server import serving
from tests.harness.web.apps import app_on
from tests.harness.web.pages import expect, fits_a_phone
from tests.runs import contents, wait_for

MENU = {"name": "one", "quotas": {"alphabeta": {"1": 2}, "killer": {"2": 2}}}
CRASH = "import os, sys, yaml; print(*sys.argv, os.path.expanduser('~/notes')); yaml.safe_load('[')"


@pytest.fixture
def lab(tmp_path):
    with contextlib.closing(Lab(tmp_path / "results")) as lab:
        yield lab


def test_an_experiment_is_started_stopped_resumed_and_extended_to_its_report(page, lab, tmp_path, monkeypatch):
    folder, status = lab.results / "skripsi 1", page.locator("#status")
    with serving(app_on("lab", lab=lab), 0, False) as url:
        page.goto(url)
        expect(page.locator("#estimate")).to_contain_text("8 entrants, 80 games and 200 test positions: roughly")
        for label in ("Alpha-beta", "Weighted killers"):
            for depth, games in ((2, "4"), (3, ""), (4, ""), (5, "")):
                page.get_by_label(f"{label}, depth {depth}").fill(games)
        for label, text in (("Name", folder.name), ("Test positions", "6")):
            page.get_by_label(label).fill(text)
        page.get_by_label("Language").select_option("id")
        expect(page.locator("#estimate")).to_contain_text("2 entrants, 4 games and 6 test positions")
        with monkeypatch.context() as patch:  # A command that cannot end by itself before it is stopped.
            patch.setattr("harness.web.lab_runs._COMMAND", [sys.executable, "-c", "import time; time.sleep(600)"])
            page.click("#start")
            page.click("#stop")
        expect(status).to_have_text("Stopped")
        page.click("#resume")
        expect(page.locator("#games")).to_contain_text("4 of 4", timeout=120_000)
        expect(status).to_have_text("Finished", timeout=120_000)
        expect(page.locator("#standings")).to_contain_text("W–D–L")
        config = yaml.safe_load((folder / "config.yaml").read_text("utf-8"))
        harness.run(config, tmp_path / "by hand", workers=1, quiet=True, report=False)
        assert contents(folder) == contents(tmp_path / "by hand")
        before = (folder / "moves.csv").read_bytes()

        page.click("#extend")
        expect(page.get_by_label("Name")).to_be_disabled()
        page.get_by_label("Minimax, depth 1").fill("2")
        page.click("#start")
        expect(page.locator("#games")).to_contain_text("6 of 6", timeout=120_000)
        expect(status).to_have_text("Finished", timeout=120_000)
        assert (folder / "moves.csv").read_bytes().startswith(before)
        page.get_by_role("link", name="Lab").click()
        expect(page.locator("#runs li")).to_have_text([re.compile("skripsi 1Finished.*6 of 6 games")])
        with page.expect_download() as download:
            page.get_by_role("link", name="Excel").click()
        assert download.value.path().read_bytes() == (folder / "report" / "tables.xlsx").read_bytes()
        assert b'lang="id"' in (folder / "report" / "index.html").read_bytes() and fits_a_phone(page)
        page.close()
    log = (folder / "lab.log").read_text("utf-8")
    assert "Extending" in log and log.count("index.html") == 2
    for name in ("lab.log", "lab.json", "config.yaml"):
        text = (folder / name).read_text("utf-8")
        assert tmp_path.name not in text and url.split("/")[3] not in text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "../one"}, "use letters"),
        ({"name": "CON"}, "Windows"),
        ({"quotas": {"stockfish": {"1": 2, "2": 2}}}, "no such algorithm"),
        ({"quotas": {"alphabeta": {"1": 2}}}, "at least two entrants"),
        ({"options": {"plugin": "idea.py"}}, "no such option"),
        ({"options": {"evaluation": "weights.yaml"}}, "no such option"),
        ({"entrants": [{"uci": "stockfish"}]}, "Extra inputs"),
        ({"quotas": {"minimax": {"1": 2, "2": 2}}, "options": {"history": "on"}}, "means nothing for minimax"),
    ],
)
def test_the_menu_can_name_no_program_or_file(lab, change, message):
    reply = app_on("lab", lab=lab).test_client().post("/api/start", json=MENU | change)
    assert reply.status_code == 400 and message in reply.json["error"] and not lab.results.exists()


def test_it_keeps_the_guards_and_runs_no_config_but_its_own(lab):
    client, folder, menu = app_on("lab", lab=lab).test_client(), lab.results / "one", Menu.model_validate(MENU)
    assert client.post("/api/start", json=MENU, headers={"Origin": "http://elsewhere.test"}).status_code == 403
    assert client.post("/api/start", data="{}").status_code == 415
    (folder / "report").mkdir(parents=True)
    for name, text in {"lab.json": menu.model_dump_json(), "config.yaml": menu.yaml(), "report/mine.txt": ""}.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "report" / ".exhibits").write_text("../config.yaml\n")
    for path in ("one/report/mine.txt", "one/report/..%2Fconfig.yaml", "one/config.yaml", "../", "two/"):
        assert client.get(f"/runs/{path}").status_code == 404
    assert "already" in client.post("/api/start", json=MENU).json["error"]
    assert "an extension can add" in client.post("/runs/one/api/extend", json=MENU | {"seed": 2}).json["error"]
    (folder / "config.yaml").write_text(menu.yaml() + "baseline: alphabeta\n")
    for action in ("resume", "extend"):
        assert "not the lab's own" in client.post(f"/runs/one/api/{action}", json=MENU).json["error"]
    assert (folder / "config.yaml").read_text().endswith("baseline: alphabeta\n")


def test_a_folder_of_the_users_is_left_alone(lab):
    (lab.results / "one").mkdir(parents=True)
    (lab.results / "one" / "config.yaml").write_text("mine")
    client = app_on("lab", lab=lab).test_client()
    assert [client.post(route, json=MENU).status_code for route in ("/api/start", "/runs/one/api/extend")] == [400, 404]
    assert [path.read_text() for path in (lab.results / "one").iterdir()] == ["mine"]


def test_the_log_of_a_crash_names_no_folder_of_the_users(lab, tmp_path, monkeypatch):
    monkeypatch.setattr("harness.web.lab_runs._COMMAND", [sys.executable, "-c", CRASH])
    lab.start(Menu.model_validate(MENU))
    client = app_on("lab", lab=lab).test_client()
    wait_for(lambda: client.get("/runs/one/api/state").json["lab"]["failure"])
    log = (lab.results / "one" / "lab.log").read_text("utf-8")
    assert "config.yaml" in log and "Traceback" in log and "__init__.py" in log
    assert not [folder for folder in (tmp_path, Path.home(), sys.prefix, sys.base_prefix) if str(folder) in log]


def test_an_extension_that_was_stopped_before_it_began_is_not_finished(lab, monkeypatch):
    menu, client = Menu.model_validate(MENU | {"sample": 0, "max_plies": 4}), app_on("lab", lab=lab).test_client()
    monkeypatch.setattr("harness.web.lab_runs._COMMAND", [sys.executable, "-c", "import time; time.sleep(600)"])
    lab.start(menu)
    lab.stop("one")
    harness.run(menu.config(), lab.results / "one", workers=1, quiet=True, report=False)
    assert client.get("/runs/one/api/state").json["complete"]
    lab.go_on("one", menu.model_copy(update={"sample": 5}))
    lab.stop("one")
    state = client.get("/runs/one/api/state").json
    assert (state["complete"], state["running"], state["lab"]["failure"]) == (False, False, "")
