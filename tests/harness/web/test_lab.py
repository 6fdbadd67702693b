"""The lab, from its menu to a report, and what it refuses."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import psutil
import pytest
import yaml

import harness
from harness.cli import main
from harness.config import load_config
from harness.store.owner import is_running
from harness.web.lab_form import shipped_experiments
from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from harness.web.server import serving
from tests.harness.web.labs import MENU, PLUGIN, app, lab, stepped  # noqa: F401
from tests.harness.web.pages import expect, fits_a_phone
from tests.runs import ROOT, contents, is_gone, wait_for

# ruff: noqa: F811
SLEEP = [sys.executable, "-c", "import time; time.sleep(600)"]
CRASH = "import os, sys, yaml; print(*sys.argv, os.path.expanduser('~/notes')); yaml.safe_load('[')"


def state_of(lab, name="one"):
    return lab.broadcast(name).glance()


def test_an_experiment_is_started_stopped_resumed_and_extended_to_its_report(page, app, lab, tmp_path, monkeypatch):
    folder, status = lab.results / "skripsi 1", page.locator("#status")
    with serving(app, 0, False) as url:
        page.goto(url)
        expect(page.locator("#plan")).to_contain_text("8 entrants, 80 games and up to 200 test positions: roughly")
        for label in ("Alpha-beta", "Weighted killers"):
            for depth, games in ((2, "4"), (3, ""), (4, ""), (5, "")):
                page.get_by_label(f"{label}, depth {depth}").fill(games)
        for label, text in (("Name", folder.name), ("Test positions", "6")):
            page.get_by_label(label).fill(text)
        page.get_by_label("Language").select_option("id")
        expect(page.locator("#plan")).to_contain_text("2 entrants, 4 games and up to 6 test positions")
        with monkeypatch.context() as patch:  # A command that cannot end by itself before it is stopped.
            patch.setattr("harness.web.lab_runs._COMMAND", SLEEP)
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
        expect(page.get_by_label("Seed")).to_be_disabled()
        page.get_by_label("Minimax, depth 1").fill("2")
        expect(page.locator("#plan")).to_contain_text("Still to do: 2 games and up to 6 searches")
        page.click("#start")
        expect(page.locator("#games")).to_contain_text("6 of 6", timeout=120_000)
        expect(status).to_have_text("Finished", timeout=120_000)
        assert (folder / "moves.csv").read_bytes().startswith(before)
        expect(page.locator("#remarks")).to_contain_text("others play 2 games beyond theirs")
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
        ({"name": "CON"}, "Name: Windows"),
        ({"name": "Played-Games"}, "Name: the page Play keeps its games"),
        ({"seed": "x"}, "Seed: give a whole number from 0 to 1,000,000,000"),
        ({"quotas": {"killer": {"2": -1}}}, "Weighted killers, depth 2: give a whole number"),
        ({"quotas": {"alphabeta+../idea.py": {"1": 2}}}, "../idea.py is gone"),
        ({"quotas": {"stockfish": {"1": 2, "2": 2}}}, "no such algorithm"),
        ({"quotas": {"alphabeta": {"1": 2}}}, "at least two entrants"),
        ({"options": {"plugin": "idea.py"}}, "no such option"),
        ({"options": {"evaluation": "weights.yaml"}}, "no such option"),
        ({"entrants": [{"uci": "stockfish"}]}, "Extra inputs"),
        ({"quotas": {"minimax": {"1": 2, "2": 2}}, "options": {"history": "on"}}, "means nothing for minimax"),
    ],
)
def test_the_menu_can_name_no_program_or_file(app, lab, change, message):
    reply = app.test_client().post("/api/start", json=MENU | change)
    assert reply.status_code == 400 and message in reply.json["error"] and not lab.results.exists()


def test_it_keeps_the_guards_and_runs_no_config_but_its_own(app, lab, stepped):
    client, folder = app.test_client(), lab.results / "one"
    assert client.post("/api/start", json=MENU, headers={"Origin": "http://elsewhere.test"}).status_code == 403
    assert client.post("/api/start", data="{}").status_code == 415
    assert "no shipped" in client.post("/api/start", json={"name": "a", "shipped": "../quick"}).json["error"]
    lab.start(MENU)
    lab.stop("one")
    (folder / "report").mkdir()
    (folder / "report" / "mine.txt").write_text("")
    (folder / "report" / ".exhibits").write_text("../config.yaml\n")
    for path in ("one/report/mine.txt", "one/report/..%2Fconfig.yaml", "one/config.yaml", "../", "two/"):
        assert client.get(f"/runs/{path}").status_code == 404
    assert "already" in client.post("/api/start", json=MENU).json["error"]
    assert "cannot change" in client.post("/api/start?extend=one", json=MENU | {"seed": 2}).json["error"]
    assert "no run named" in client.post("/api/start?extend=../results/one", json=MENU).json["error"]
    with (folder / "config.yaml").open("a") as config:
        config.write("baseline: alphabeta\n")
    assert "not the lab's own" in client.post("/api/start?extend=one", json=MENU).json["error"]
    assert "not the lab&#39;s own" in client.get("/lab?extend=one").text
    client.post("/runs/one/api/resume", json={})
    assert "not the lab's own" in state_of(lab)["status"]["notice"] and not stepped.last.is_alive()
    assert (folder / "config.yaml").read_text().endswith("baseline: alphabeta\n")


def test_a_folder_of_the_users_is_left_alone(app, lab):
    (lab.results / "one").mkdir(parents=True)
    (lab.results / "one" / "config.yaml").write_text("mine")
    routes = "/api/start", "/api/start?extend=one", "/runs/one/api/resume"
    assert [app.test_client().post(route, json=MENU).status_code for route in routes] == [400, 400, 404]
    assert [path.read_text() for path in (lab.results / "one").iterdir()] == ["mine"]


def test_the_files_of_the_first_lab_still_resume(lab, stepped):
    (folder := lab.results / "one").mkdir(parents=True)
    (folder / "lab.json").write_text(
        '{"name":"one","quotas":{"killer":{"2":2},"alphabeta":{"1":2}},"options":{"history":"on"},"sample":0,'
        '"random_plies":8,"max_plies":4,"seed":1,"language":"en"}'
    )
    (folder / "config.yaml").write_text(
        "name: one\nseed: 1\nreport: {language: en}\nentrants:\n"
        "- {algorithm: alphabeta, history: 'on', depth: 1, games: 2}\n"
        "- {killer: weighted, history: 'on', depth: 2, games: 2}\n"
        "matches:\n  pairing: random\n  openings: {random_plies: 8}\n  max_plies: 4\n"
    )
    lab.resume("one")
    assert len(stepped.last.play().run.games) == 2


def test_the_log_of_a_crash_names_no_folder_of_the_users(lab, tmp_path, monkeypatch):
    monkeypatch.setattr("harness.web.lab_runs._COMMAND", [sys.executable, "-c", CRASH])
    lab.start(MENU)
    wait_for(lambda: state_of(lab)["status"]["word"] == "Failed")
    log = (lab.results / "one" / "lab.log").read_text("utf-8")
    assert "config.yaml" in log and "Traceback" in log and "__init__.py" in log
    assert not [folder for folder in (tmp_path, Path.home(), sys.prefix, sys.base_prefix) if str(folder) in log]


def test_a_damaged_file_is_named_until_it_is_restored(lab, stepped, monkeypatch):
    lab.start(MENU)
    stepped.last.play().stop()
    monkeypatch.undo()
    whole = (moves := lab.results / "one" / "moves.csv").read_bytes()
    moves.write_bytes(whole.replace(b"alphabeta", b"alphabetx", 1))
    lab.resume("one")
    wait_for(lambda: state_of(lab)["status"]["word"] == "Failed")
    assert re.search(r'(?s)moves\.csv.*one" --repair', state_of(lab)["status"]["notice"])
    moves.write_bytes(whole)
    assert state_of(lab)["status"]["word"] == "No report"


@pytest.mark.parametrize(
    ("quotas", "remark"),
    [
        ({"minimax": {"1": 4}}, "others play 4 games beyond theirs"),
        ({"minimax": {"1": 2, "2": 2}}, "meet only each other"),
    ],
)
def test_an_extension_plays_what_its_plan_says(lab, stepped, quotas, remark):
    lab.start(MENU)
    stepped.last.play().report()
    grown = MENU | {"quotas": MENU["quotas"] | quotas, "sample": 3}
    plan = lab.preview(grown, "one")
    lab.start(grown, "one")
    run = stepped.last.play().run
    assert f"Still to do: {len(run.games) - 2} games and up to {len(run.positions)} searches" in plan["summary"]
    assert remark in " ".join(plan["remarks"])


def test_an_extension_that_would_play_nothing_is_refused(lab, stepped):
    lab.start(MENU)
    stepped.last.play().report()
    plan = lab.preview(MENU | {"quotas": MENU["quotas"] | {"killer": {"2": 8}}}, "one")
    assert "adds nothing" in plan["refusal"] and "no opponent has games left" in " ".join(plan["remarks"])


def test_one_run_waits_for_another_only_while_that_runs(lab, stepped):
    lab.start(MENU)
    lab.stop("one")
    lab.start(MENU | {"name": "two"})
    lab.resume("one")
    assert "once two has ended" in state_of(lab)["status"]["notice"] and state_of(lab)["lab"]["actions"] == ["extend"]
    assert "two is still running" in lab.preview(MENU | {"name": "three"})["refusal"]
    lab.stop("two")
    assert "two" not in state_of(lab)["status"]["notice"] and "resume" in state_of(lab)["lab"]["actions"]


def test_every_shipped_experiment_has_a_plan_and_one_runs_in_the_language_chosen(lab, stepped):
    assert {"killer", "sprt", "self-play", "countermove"} < shipped_experiments().keys()
    for name, about in shipped_experiments().items():
        plan = lab.preview({"name": name, "shipped": name})
        assert about and ("roughly" in plan["summary"] or "stockfish" in plan["refusal"]), name
    lab.start({"name": "one", "shipped": "quick", "language": "id"})
    assert main(["run", *stepped.last.words, "--workers", "1"]) == 0
    lab.stop("one")
    state = state_of(lab)
    assert (state["status"]["word"], state["games"]["done"], state["report"]["language"]) == ("Finished", 16, "id")


def test_a_plug_in_of_the_folder_comes_with_its_twin(lab, stepped, tmp_path):
    (tmp_path / "idea.py").write_text(PLUGIN)
    lab.start(MENU | {"quotas": {"alphabeta+idea.py": {"2": 4}}})
    lab.stop("one")
    twin, own = load_config(config := lab.results / "one" / "config.yaml").entrants
    assert (twin.games, twin.player.depth, twin.player.plugin) == (own.games, own.player.depth, None)
    assert own.player.plugin.source == PLUGIN and tmp_path.name not in config.read_text()
    (tmp_path / "idea.py").unlink()
    assert "idea.py is gone" in state_of(lab)["status"]["notice"] and not state_of(lab)["lab"]["actions"]


def test_the_plan_warns_if_the_config_will_name_the_users_folders(lab, tmp_path):
    (home := tmp_path / "ayu").mkdir()
    (home / "idea.py").write_text(PLUGIN)
    menu = MENU | {"quotas": {"alphabeta+idea.py": {"2": 4}}}
    near, far = (Lab(results, Offer(home)).preview(menu)["remarks"] for results in (home / "results", lab.results))
    assert far[:-1] == near and "will name your folders, as in ../../ayu/idea.py" in far[-1]


def test_a_copy_of_a_run_has_its_status_in_whatever_order_the_files_were_copied(lab, stepped):
    def word_with_report_copied(seconds_later):
        os.utime(index, ((lab.results / "one" / "games.csv").stat().st_mtime + seconds_later,) * 2)
        return state_of(lab)["status"]["word"]

    index = lab.results / "one" / "report" / "index.html"
    lab.start(MENU | {"sample": 1})
    stepped.last.play().report()
    assert [word_with_report_copied(seconds) for seconds in (-5, 5, -3600)] == ["Finished", "Finished", "Old report"]
    lab.start(MENU | {"sample": 2}, "one")
    stepped.last.play().stop()
    assert word_with_report_copied(5) == "Old report"


def test_the_next_lab_shows_the_warnings_of_the_last_command(lab, tmp_path, monkeypatch):
    for word, start in (("first", lambda: lab.start(MENU)), ("last", lambda: lab.resume("one"))):
        monkeypatch.setattr("harness.web.lab_runs._COMMAND", [sys.executable, "-c", f"print('Warning: {word}')"])
        start()
        wait_for(lambda: not lab.going())
    assert state_of(Lab(lab.results, Offer(tmp_path)))["lab"]["remarks"] == ["Warning: last"]


def test_the_next_lab_sees_and_stops_a_run_that_is_still_compiling(lab, tmp_path, monkeypatch):
    monkeypatch.setattr("harness.web.lab_runs._COMMAND", SLEEP)
    lab.start(MENU)
    following = Lab(lab.results, Offer(tmp_path))
    shutil.copytree(lab.results / "one", lab.results / "copy")
    wait_for(lambda: state_of(following)["status"]["word"] == "Starting")
    assert state_of(following, "copy")["status"]["word"] == "Stopped"
    assert "one is still running" in following.preview(MENU | {"name": "two"})["refusal"]
    following.stop("one")
    wait_for(lambda: not lab.going())


def test_the_news_of_a_lost_server_goes_when_it_is_back(page, errors, app):
    with serving(app, 0, False) as url:
        page.goto(url)
        page.context.set_offline(True)
        page.fill("[name=sample]", "7")
        page.click("#start")
        expect(page.locator("#notice")).to_contain_text("has ended")
        page.context.set_offline(False)
        expect(page.locator("#plan")).to_contain_text("7 test positions")
        expect(page.locator("#notice")).to_be_hidden()
        page.close()
    errors[:] = [own for own in errors if "ERR_INTERNET_DISCONNECTED" not in own]


def test_a_run_that_an_earlier_lab_left_going_can_be_stopped(lab, stepped):
    lab.start(MENU)
    stepped.last.play().stop()
    code = (
        "import sys, time, pathlib, harness.store.owner as o\nwith o.owning(pathlib.Path(sys.argv[1])): time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code, lab.results / "one"], cwd=ROOT) as left:
        try:
            wait_for(lambda: is_running(lab.results / "one"))
            assert state_of(lab)["lab"]["actions"] == ["stop"] and lab.going() == "one"
            lab.stop("one")
            assert state_of(lab)["status"]["word"] == "No report"
        finally:
            left.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_ends_the_lab_and_its_run(tmp_path):
    code = f"import harness.cli, harness.web.lab_runs as runs; runs._COMMAND = {SLEEP!r}; harness.cli.main()"
    words = [sys.executable, "-c", code, "lab", "--no-browser", "--results", tmp_path]
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            body, headers = json.dumps(MENU).encode(), {"Content-Type": "application/json"}
            urllib.request.urlopen(urllib.request.Request(f"{url}api/start", body, headers)).close()
            (run,) = psutil.Process(process.pid).children()
        finally:
            process.terminate()
    try:
        assert process.returncode == 0 and is_gone(run)
    finally:
        if not is_gone(run):
            run.kill()
