"""What a run's state comes to. The live page and the lab's list show these words, and decide nothing."""

from typing import Any, NamedTuple

_QUIET_S = 20


class Status(NamedTuple):
    word: str
    tone: str = ""
    notice: str = ""


def status_of(state: dict[str, Any]) -> Status:
    """`state` is `LiveRun`'s, with the parts that `Broadcast` and the lab add."""
    lab, ending = state.get("lab"), state["ending"]
    running = (state["running"] or state["in_run"]) and not ending
    if lab and lab["failure"]:
        return Status("Failed", "", lab["failure"])
    if running and (not state["created"] or (lab and lab["extension_waits"])):
        return Status("Starting", "active", "A first start can take a minute, to compile the engine.")
    if not state["created"] and not (lab and lab["started_here"]):
        return Status("No run")
    if state["foreign"]:
        return Status("Unreadable", "", "Another program has saved the CSV files. The report still reads them.")
    if state["behind"]:
        return Status("Catching up", "active")
    if ending == "finished":
        return Status("Finished", "done")
    if running:
        return Status("Finishing" if state["complete"] else "Running", "active")
    if state["running"] is None and not is_finished(state):
        return _by_files_alone(state["quiet_s"])
    return _at_rest(state, lab["way_on"] if lab else "The same command resumes it.")


def is_finished(state: dict[str, Any]) -> bool:
    """All is played, and the report tells of all of it."""
    return bool(state["complete"] and state["report"] and state["report"]["current"])


def _at_rest(state: dict[str, Any], way_on: str) -> Status:
    if is_finished(state):
        return Status("Finished", "done")
    lab = state.get("lab")
    if not state["complete"]:
        cause = "The extension has not begun." if lab and lab["extension_waits"] else "The run stopped early."
        return Status("Stopped", "", f"{cause} {way_on}")
    way_on = way_on if lab and lab["started_here"] else "The command `report` writes it."
    if state["report"]:
        return Status("Old report", "", f"All is played, but the report is from before the last change. {way_on}")
    return Status("No report", "", f"All is played, but the report is not written. {way_on}")


def _by_files_alone(quiet_s: float) -> Status:
    """Another machine writes the run."""
    if quiet_s < _QUIET_S:
        return Status("Running", "active")
    size, unit = (1, "s") if quiet_s < 120 else (60, "min") if quiet_s < 7200 else (3600, "h")
    return Status(f"Nothing new for {quiet_s / size:,.0f} {unit}")
