"""Warnings and progress reach standard error and a user's handler, through logging."""

import logging
import sys

import pytest
from helpers import blob_events

import tmvacv as cv


@pytest.fixture
def logger(caplog):
    logger = logging.getLogger("tmvacv")
    logger.addHandler(caplog.handler)
    yield logger
    logger.removeHandler(caplog.handler)
    logger.setLevel(logging.INFO)


def run(directory):
    study = cv.Study(blob_events(200), {"m": cv.MLP(engine="fast", NCycles=5)}, split=cv.KFold(2), importance=False)
    study.warnings.append("100% of this is text: %s")
    return study.run(directory, report=False)


def test_messages_are_printed_once_and_have_their_level(logger, caplog, capsys, tmp_path):
    run(tmp_path)
    assert capsys.readouterr().err.startswith("warning: 100% of this is text: %s\n2 fits to do (m 2) with 1 worker\n")
    first = [(record.levelname, record.getMessage()) for record in caplog.records[:2]]
    assert first == [("WARNING", "100% of this is text: %s"), ("INFO", "2 fits to do (m 2) with 1 worker")]


def test_the_level_silences_them_and_the_result_keeps_its_warnings(logger, capsys, tmp_path):
    logger.setLevel(logging.ERROR)
    assert "100% of this is text: %s" in run(tmp_path).warnings
    assert capsys.readouterr().err == ""


def test_a_run_warns_though_a_logging_configuration_has_disabled_the_logger(logger, capsys, tmp_path):
    logger.disabled = True  # as logging.config.dictConfig leaves it
    run(tmp_path)
    assert "warning: 100%" in capsys.readouterr().err


def test_without_standard_error_nothing_reaches_the_output(logger, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    logger.warning("text")
    assert capsys.readouterr().out == ""
