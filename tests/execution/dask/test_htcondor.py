"""Where HTCondor's key and logs go. on_htcondor.py has the tests that need its tools."""

from pathlib import Path

import pytest

from tmvacv.execution.dask import htcondor


def test_htcondors_key_lies_where_the_pool_can_read_and_name_it(tmp_path, monkeypatch):
    for name in ("home", "chosen", "a,b"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert htcondor.input_folder({}) == Path.cwd()
    assert htcondor.input_folder({"shared_temp_directory": "~/../chosen"}).resolve() == tmp_path / "chosen"
    monkeypatch.chdir(tmp_path / "a,b")
    assert htcondor.input_folder({}) == tmp_path / "home"


@pytest.mark.parametrize(
    ("given", "commands", "hint"),
    [
        ({"log_directory": "logs"}, {}, "stay on the schedd"),
        ({}, {}, "set output_destination, output and error"),
        ({}, {"output_destination": "root://eos//logs"}, "set output and error"),
        ({}, {"Output_Destination": "root://eos//logs", "Error": "e"}, "logs go to root://eos//logs"),
    ],
)
def test_with_spool_the_hint_says_where_the_logs_really_are(given, commands, hint):
    assert hint in htcondor.where_logs_are(given | {"submit_command_extra": ["-spool"]}, commands)
    assert htcondor.where_logs_are(given, {}) is None
