"""Warnings and progress. They go to the logger "tmvacv", which prints them on standard error."""

import logging
import sys

log = logging.getLogger("tmvacv")


class _StandardError(logging.Handler):
    """Looks the stream up for each message, because a progress bar or a notebook replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        start = "warning: " if record.levelno >= logging.WARNING else ""
        if sys.stderr:  # if it is closed, print would write among the results
            print(start + self.format(record), file=sys.stderr, flush=True)


log.addHandler(_StandardError())
log.propagate = False  # a handler of the root logger would print each message again
if log.level == logging.NOTSET:
    log.setLevel(logging.INFO)
