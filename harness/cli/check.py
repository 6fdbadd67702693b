"""The command `check`."""

import sys
from argparse import ArgumentParser, Namespace

from harness.cli.flags import CONFIG_HELP
from harness.errors import ForOptimize

PURPOSE = "validate a config and its files, and list its entrants"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help=f"{CONFIG_HELP}, or a run's folder")


def execute(arguments: Namespace) -> None:
    try:
        _check_run(arguments)
    except ForOptimize:
        from harness.learning.optimize.plan import Plan

        print(Plan(arguments.config, quiet=False, python=False).outline())


def _check_run(arguments: Namespace) -> None:
    from harness.languages import counted
    from harness.running import preflight
    from harness.running.origin import reading

    with reading(arguments.config, None, quiet=False) as (experiment, origin):
        findings = preflight.try_players(experiment, python=False)
        preflight.try_evaluations(experiment, origin and origin.folder)
    plan, width = experiment.plan, max(len(entrant.name) for entrant in experiment.entrants)
    moves = experiment.matches and experiment.matches.moves
    game = ", in Chess960" * experiment.chess960
    print(f"{experiment.name}: {counted(len(experiment.entrants), 'entrant')}")
    for at, entrant in enumerate(experiment.entrants):
        facts = [
            f"{plan.games_by_entrant[at]:,} games" if plan and not moves else None,
            findings.id_names.get(entrant.name),
        ]
        print("  ".join(["", f"{entrant.name:{width}}", *filter(None, facts)]))
    if plan and experiment.matches:
        cap = " at most, as SPRT may stop sooner" if experiment.matches.sprt else ""
        size = f"{moves:,} moves" if moves else f"{plan.games} games{cap}"
        print(f"{size}, by {plan.pairing.replace('_', ' ').replace('self ', 'self-')} pairing{game}")
    if experiment.positions:
        print(f"{experiment.position_count} positions for every entrant{game}")
    for line in findings.compared:
        print(line)
    for line in preflight.remarks(experiment, findings):
        print(line, file=sys.stderr)
