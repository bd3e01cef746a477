"""The small study of runs.py, and its run that nothing has disturbed."""

import shutil

import pytest
from runs import run, write_study


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="session")
def calm(study):
    return run(study, study.parent / "calm", quiet=True)


@pytest.fixture
def copy(calm, tmp_path):
    """For a test that changes the run directory."""
    return shutil.copytree(calm, tmp_path / "copy")
