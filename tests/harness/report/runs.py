"""Helpers for the report's tests."""

import harness
from tests.runs import rows


def run(config, out, report=False):
    return harness.run(config, out, workers=1, quiet=True, report=report)


def items_of(page, topic):
    return next((section.items for section in page.sections if section.id == topic), [])


def values(folder, file, entrant, column):
    return [int(row[column]) for row in rows(folder, file) if row["entrant"] == entrant]
