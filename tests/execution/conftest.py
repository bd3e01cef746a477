import pytest


@pytest.fixture(autouse=True)
def no_shared_workers(fresh_workers):
    """The tests in this folder watch, count and kill worker processes."""


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """A killed command cannot clear its workers' folders away."""
    monkeypatch.setenv("TMPDIR", str(folder := tmp_path_factory.mktemp("scratch")))
    return folder
