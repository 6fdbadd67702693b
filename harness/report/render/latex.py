"""A table as LaTeX."""

import re

from harness.languages import sentences, tr
from harness.report.exhibits.table import MOST_ROWS, Table
from harness.report.render.latex_text import escape


def latex(table: Table) -> str:
    """A float that needs only the booktabs package. With graphicx loaded, a wide one shrinks to fit.

    A record is a longtable. The caption has its label in the report's language, whatever the document's is.
    """
    spec = "".join("r" if column.format else "l" for column in table.columns)
    caption = rf"\caption{{{escape(table.title)}}}", rf"\label{{tab:{table.id.replace('_', '-')}}}"
    forms = [_broken if table.record and own.key in ("entrant", "opponent") else escape for own in table.columns]
    head, rows = (
        _head(table),
        [_line([form(cell) for form, cell in zip(forms, row, strict=True)]) for row in table.cells()],
    )
    below = rf"\parbox{{\linewidth}}{{{escape(sentences(table.reading, table.note_on(MOST_ROWS)))}}}"
    named = [] if (label := tr("Table")) == "Table" else [rf"\renewcommand{{\tablename}}{{{escape(label)}}}"]
    if table.record:
        lines = [r"% Needs \usepackage{booktabs} and \usepackage{longtable}.", r"\begingroup\scriptsize", *named]
        lines += [r"\setlength{\tabcolsep}{2pt}", rf"\begin{{longtable}}{{{spec}}}", _line(["".join(caption)])]
        lines += [*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot", *rows, r"\end{longtable}"]
        return "\n".join([*lines, rf"\noindent{below}\par", r"\endgroup", ""])
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}. With \usepackage{graphicx} too, a wide table shrinks to fit.",
            r"\begin{table}[htbp]",
            r"\centering\footnotesize",
            *named,
            *caption,
            rf"\sbox0{{\begin{{tabular}}{{{spec}}}",
            *head,
            *rows,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0",
            rf"\par\smallskip{below}",
            r"\end{table}",
            "",
        ]
    )


def _broken(name: str) -> str:
    """A longtable cannot shrink to fit, so a long name takes several lines."""
    parts = r"\allowbreak{}".join(map(escape, re.findall(r".[^+=_./-]{0,11}", name, re.DOTALL)))
    return rf"\parbox[t]{{0.15\linewidth}}{{\raggedright {parts}\strut}}"


def _head(table: Table) -> list[str]:
    groups, rules, at = [], "", 1
    for title, span in table.groups():
        groups.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(title)}}}")
        rules += rf"\cmidrule(lr){{{at}-{at + span - 1}}}" if title else ""
        at += span
    titles = _line([escape(column.label) for column in table.columns])
    return [r"\toprule", *([_line(groups), rules] if groups else []), titles, r"\midrule"]


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
