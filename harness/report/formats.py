"""A table as CSV, Markdown, LaTeX and terminal text."""

import re
import textwrap
from typing import Any

import pandas as pd

from harness.report.table import Table
from harness.store.layout import csv_line

_LATEX = {
    **{char: "\\" + char for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "→": r"$\rightarrow$",
    "−": "$-$",
    "–": "--",
    "†": r"\dag{}",
    "½": r"\textonehalf{}",
}


def csv(table: Table) -> str:
    def cell(value: Any) -> object:
        if pd.isna(value):
            return None
        if isinstance(value, float):
            return int(value) if value.is_integer() else float(f"{value:.12g}")
        return value

    rows = table.data.astype(object).itertuples(index=False)
    return csv_line(table.data.columns) + "".join(csv_line(map(cell, row)) for row in rows)


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_<>|$&]|\](?=\())", r"\\\1", text)

    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cells) + " |\n"

    titles = [f"{column.group}: {column.title}" if column.group else column.title for column in table.columns]
    body = line([escape(title) for title in titles]) + line(["---:" if c.format else ":---" for c in table.columns])
    body += "".join(line([escape(cell) for cell in row]) for row in table.cells())
    return f"**{escape(table.title)}**\n\n{body}\n{escape(table.reading)} {escape(table.note)}".rstrip() + "\n"


def latex(table: Table) -> str:
    """A float that needs only the booktabs package. With graphicx loaded, a wide one shrinks to fit."""

    def escape(text: str) -> str:
        return "".join(_LATEX.get(char, char) for char in re.sub(r"(?<![^\s\[])-(?=\d)", "−", text))

    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    head, rules, at = [], "", 1
    for title, span in table.groups():
        head.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(title)}}}")
        rules += rf"\cmidrule(lr){{{at}-{at + span - 1}}}" if title else ""
        at += span
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}. With \usepackage{graphicx} too, a wide table shrinks to fit.",
            r"\begin{table}[htbp]",
            r"\centering\footnotesize",
            rf"\caption{{{escape(table.title)}}}",
            rf"\label{{tab:{table.id.replace('_', '-')}}}",
            rf"\sbox0{{\begin{{tabular}}{{{''.join('r' if column.format else 'l' for column in table.columns)}}}",
            r"\toprule",
            *([line(head), rules] if head else []),
            line([escape(column.title) for column in table.columns]),
            r"\midrule",
            *(line([escape(cell) for cell in row]) for row in table.cells()),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0",
            rf"\par\smallskip\parbox{{\linewidth}}{{{escape(f'{table.reading} {table.note}'.strip())}}}",
            r"\end{table}",
            "",
        ]
    )


def text(table: Table, most_rows: int = 40) -> str:
    cells = table.cells()
    rows = [[column.title for column in table.columns], *cells[:most_rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if column.format else cell.ljust(width)
            for cell, width, column in zip(row, widths, table.columns, strict=True)
        )
        for row in rows
    ]
    lines.insert(1, "  ".join("-" * width for width in widths))
    heads, at = [], 0
    for title, span in table.groups():
        width = sum(widths[at : at + span]) + 2 * (span - 1)
        heads.append(f" {title} ".center(width, "-") if title else " " * width)
        at += span
    more = [f"... and {len(cells) - most_rows:,} more rows in {table.id}.csv"] if len(cells) > most_rows else []
    footer = textwrap.wrap(f"{table.reading} {table.note}", 110, break_on_hyphens=False)
    return "\n".join(
        line.rstrip() for line in [table.title, *(["  ".join(heads)] if heads else []), *lines, *more, *footer]
    )
