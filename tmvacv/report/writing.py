"""Writes what is drawn from a run. The libraries for it load only here, as they take a second."""

from pathlib import Path

from tmvacv.result.result import Result


def write_report(result: Result) -> Path:
    """Draw report/ and TMVA.root from a finished run, without training. Returns the page's path."""
    from tmvacv.report.page import write_page

    write_for_tmvagui(result)
    return write_page(result)


def write_for_tmvagui(result: Result) -> None:
    from tmvacv.report.tmvagui import write_tmvagui_file

    write_tmvagui_file(result)
