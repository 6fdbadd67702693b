"""Seeded random actions on the lab's menu and on a run's page, against models of what they must show."""

import random
import re
from dataclasses import dataclass

import pytest
import yaml

from harness.web.server import serving
from tests.harness.web.labs import MENU, PLUGIN, app, lab, stepped  # noqa: F401
from tests.harness.web.pages import PHONE, expect, fits_a_phone

SEEDS = [2]
BOXES = {"Minimax, depth 1": "", "Alpha-beta + idea.py, depth 1": "", "Weighted killers, depth 2": "20"}


def leave_and_return(page):
    page.goto("about:blank")
    page.go_back()


def check_menu(page, model):
    for label, text in model["boxes"].items():
        expect(page.get_by_label(label, exact=True)).to_have_value(text)
    expect(page.locator("[name=shipped]")).to_have_value(model["shipped"])
    expect(page.locator("[name=name]")).to_have_value(model["name"] or model["shipped"] or "experiment-1")
    expect(page.locator("#menu")).to_have_attribute("aria-busy", "false")
    plan, config = page.inner_text("#plan"), yaml.safe_load(page.text_content("#config"))
    wrong = [label for label, text in model["boxes"].items() if text == "2.5"]
    assert fits_a_phone(page)
    if model["shipped"]:
        assert plan.startswith("4 entrants, 16 games and up to 40 test positions") and config["name"] == "quick"
    elif wrong:
        assert f"{wrong[0]}: give a whole number" in plan and config is None
        return True
    else:
        minimax, plugin, killer = model["boxes"].values()
        quotas = [20] * 7 + [int(text) for text in (minimax, plugin, plugin, killer) if text]
        assert sorted(own["games"] for own in config["entrants"]) == sorted(quotas)
        assert plan.startswith(f"{len(quotas)} entrants, {sum(quotas) // 2} games")
    assert ("already" in plan) == (model["name"] == "taken")
    return model["name"] == "taken"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_form_its_plan_and_its_config_agree(page, errors, app, lab, tmp_path, seed):  # noqa: F811
    (tmp_path / "idea.py").write_text(PLUGIN)
    (lab.results / "taken").mkdir(parents=True)
    rng, model, refused = random.Random(seed), {"boxes": dict(BOXES), "shipped": "", "name": ""}, False
    page.set_viewport_size(PHONE)
    with serving(app, 0, False) as url:
        page.goto(url)
        for action in rng.sample(["box"] * 7 + ["shipped", "name", "reload", "back"] * 2 + ["start"] * 3, 18):
            if action == "box" and not model["shipped"]:
                label, text = rng.choice(list(BOXES)), rng.choice(["", "4", "6", "2.5"])
                model["boxes"][label] = text
                page.get_by_label(label, exact=True).fill(text)
            elif action == "shipped":
                model["shipped"] = "" if model["shipped"] else "quick"
                page.select_option("[name=shipped]", model["shipped"])
            elif action == "name":
                model["name"] = "free" if model["name"] else "taken"
                page.fill("[name=name]", model["name"])
            elif action == "start" and refused:
                page.click("#start")
                expect(page.locator("#notice")).to_have_text(page.inner_text("#plan .error"))
                expect(page.locator("#notice")).to_be_in_viewport(ratio=1)
                errors[:] = [own for own in errors if "status of 400" not in own]
                continue
            elif action == "back":
                leave_and_return(page)
            else:
                page.reload()
            refused = check_menu(page, model)
            expect(page.locator("#notice")).to_be_hidden()
        page.close()


@dataclass
class RunModel:
    name: str = "one"
    games: int = 2
    language: str = "en"
    played: int = 0
    report: tuple = ()
    step: str = "play"
    """What the command does next, if there is one."""
    failed: bool = False

    @property
    def is_reported(self):
        return self.report == (self.games, self.language)

    @property
    def word(self):
        if self.step:
            return "Finishing" if self.played == self.games else "Starting"
        if self.failed or self.played < self.games:
            return "Failed" if self.failed else "Stopped"
        return "Finished" if self.is_reported else "Old report" if self.report else "No report"

    @property
    def buttons(self):
        return ["Stop"] if self.step else ["Resume"] * (self.word != "Finished") + ["Extend"]

    @property
    def links(self):
        return ["Report", "Word"] if self.is_reported else ["Earlier report"] * bool(self.report)


def extend(page, model, action):
    page.click("#extend")
    if action == "language":
        model.language = "id" if model.language == "en" else "en"
        page.get_by_label("Language").select_option(model.language)
    else:
        model.games += 2
        for label in ("Alpha-beta, depth 1", "Weighted killers, depth 2"):
            page.get_by_label(label, exact=True).fill(str(model.games))
    expect(page.locator("#plan")).to_contain_text(f" {model.games} games")
    page.click("#start")
    page.wait_for_url(re.compile("/runs/"))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_runs_page_is_true_after_every_step(page, app, lab, stepped, seed):  # noqa: F811
    rng, model, seen = random.Random(seed), RunModel(), set()
    lab.start(MENU)
    with serving(app, 0, False) as url:
        page.goto(f"{url}runs/one/")
        for _ in range(30):
            if model.step:
                actions = [model.step] * 6 + ["stop"] * 3 + ["fail"]
            else:
                actions = ["games", "language", "language", "rename"] + ["resume"] * 5 * ("Resume" in model.buttons)
            match action := rng.choice([*actions, "reload", "back"]):
                case "play":
                    stepped.last.play()
                    model.played, model.step = model.games, "report"
                case "report":
                    stepped.last.report()
                    model.report, model.step = (model.games, model.language), ""
                case "stop":
                    page.click("#stop")
                    model.step = ""
                case "fail":
                    stepped.last.fail("moves.csv is damaged")
                    model.step, model.failed = "", True
                case "resume":
                    page.locator("#resume").evaluate("button => (button.click(), button.click())")
                    model.step, model.failed = "play", False
                case "games" | "language":
                    extend(page, model, action)
                    model.step, model.failed = "play", False
                case "rename":
                    (lab.results / model.name).rename(lab.results / f"{model.name}2")
                    model.name, model.failed = f"{model.name}2", False
                    page.goto(url)
                    expect(page.locator("#runs .pill")).to_have_text([model.word])
                    page.get_by_role("link", name=model.name, exact=True).click()
                case "reload":
                    page.reload()
                case "back":
                    leave_and_return(page)
            seen.add(model.word)
            expect(page.locator("#status")).to_have_text(model.word)
            expect(page.locator("h1")).to_have_text(model.name)
            expect(page.locator("#actions > :visible")).to_have_text(model.buttons)
            expect(page.locator("#report a")).to_have_text(model.links)
            expect(page.locator("#notice")).to_be_visible(visible=model.word not in ("Finished", "Finishing"))
        assert len(seen) >= 5 and fits_a_phone(page)
        page.close()
