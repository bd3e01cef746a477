"""Writes what is drawn from a run. The libraries for it load only here, as they take a second."""

import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tmvacv.run.result import Result


def write_report(result: Result) -> Path:
    """Draw report/ and TMVA.root from a finished run, without training.

    A plot that cannot be drawn gives a warning, and the page says so in its place.

    result: the run.

    Returns the path of the page.

    >>> cv.write_report(cv.Result.load("run")).name
    'index.html'
    """
    _write_for_tmvagui(result)
    for warning in _write_page(result):
        warnings.warn(warning, stacklevel=2)
    return result.directory / "report" / "index.html"


def draw_all(result: Result, *, page: bool, log: Callable[[str, str], None]) -> list[str]:
    """The same at the end of a run, whose results are saved by then. Returns a warning for whatever fails."""
    writers: dict[str, Callable[[Result], list[str] | None]] = {"TMVA.root": _write_for_tmvagui}
    if page:
        writers["the report"] = _write_page
    found = []
    for name, write in writers.items():
        try:
            found += write(result) or []
        except Exception as error:
            with suppress(OSError):  # a full disk may be the cause
                log("report", traceback.format_exc())
            found.append(f"the results are saved, but {name} could not be written: {error}. See logs/report.log")
    return found


def _write_for_tmvagui(result: Result) -> None:
    from tmvacv.report.tmvagui.file import write_tmvagui_file

    write_tmvagui_file(result)


def _write_page(result: Result) -> list[str]:
    from tmvacv.report.page import write_page

    return write_page(result)
