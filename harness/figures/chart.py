"""Figures as the bytes of their files."""

import contextlib
import io
import math
import signal
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import loky
import matplotlib as mpl
import pypdfium2
from matplotlib.figure import Figure

DPI, _LEAST_DPI = 300, 170
_PAGE_HEIGHT = 9.0
_UNDATED: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
"""So that equal data gives equal files."""
_ONE_PDF_AT_A_TIME = threading.Lock()


class Pictures(NamedTuple):
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    reading: str
    figure: Figure

    def pictures(self) -> Pictures:
        """The PNG is made from the PDF, in a tenth of the time that a second drawing takes.

        A figure that is taller than a page is printed smaller, and so needs fewer dots.
        """
        figure, png, pdf = self.figure, io.BytesIO(), io.BytesIO()
        dpi = max(_LEAST_DPI, min(DPI, math.ceil(DPI * _PAGE_HEIGHT / figure.get_figheight())))
        with _drawing(), mpl.rc_context({"text.hinting": "no_hinting"}):
            figure.set_dpi(dpi)  # With this and no hinting, the layout's text is as wide as the PDF's.
            if layout := figure.get_layout_engine():
                layout.execute(figure)
            figure.set_layout_engine(None)  # With any engine, it would be drawn twice.
            figure.savefig(pdf, format="pdf", metadata=_UNDATED[".pdf"])
        with _ONE_PDF_AT_A_TIME, pypdfium2.PdfDocument(pdf.getvalue()) as document:
            document[0].render(scale=dpi / 72).to_pil().save(png, "png", dpi=(dpi, dpi))
        return Pictures(png.getvalue(), pdf.getvalue())


def figure_file(figure: Figure, suffix: str) -> bytes:
    with _drawing():
        figure.savefig(file := io.BytesIO(), format=suffix[1:], dpi=DPI, metadata=_UNDATED.get(suffix))
    return file.getvalue()


@contextlib.contextmanager
def _drawing() -> Iterator[None]:
    with mpl.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "plyground"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@contextlib.contextmanager
def pictures_of(charts: Sequence[Chart], processes: int = 0) -> Iterator[Iterator[Pictures]]:
    """Each chart's pictures, in order. So many other processes draw them while the block goes on.

    loky's processes do not import `__main__`, so a script needs no guard. They leave Ctrl-C to this process.
    """
    if not processes:
        yield (chart.pictures() for chart in charts)
        return
    pool = loky.ProcessPoolExecutor(
        processes,
        timeout=30,  # An idle process ends, so none is left if this one is killed.
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        env={"PYTHONSAFEPATH": "1"},  # A file in the working folder must not stand in for a library.
    )
    settings = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}
    try:
        futures = [pool.submit(_pictures_with, chart, settings) for chart in charts]
        yield (future.result() for future in futures)
    finally:
        pool.shutdown(kill_workers=True)


def _pictures_with(chart: Chart, settings: dict[Any, Any]) -> Pictures:
    with mpl.rc_context(settings):
        return chart.pictures()
