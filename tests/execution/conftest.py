import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """A killed command cannot clear its workers' folders away."""
    monkeypatch.setenv("TMPDIR", str(folder := tmp_path_factory.mktemp("scratch")))
    return folder
