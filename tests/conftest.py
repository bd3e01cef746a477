import compileall
import re
from pathlib import Path

import pytest
from shared import workers

import tmvacv
from tmvacv._root import session  # tmvacv comes before uproot, which may load a C++ library that is too old for ROOT

pytest_plugins = [
    "shared.calm",
    "shared.categories",
    "shared.example",
    "shared.exported",
    "shared.factory",
    "shared.forests",
    "shared.gaussians",
    "shared.objects",
    "shared.tables",
    "shared.varied",
    "shared.tasks",
    "shared.tuned",
]


def pytest_sessionstart():
    """Where PYTHONDONTWRITEBYTECODE is set, each of the many processes would compile the package again."""
    compileall.compile_dir(Path(tmvacv.__file__).parent, quiet=2)


def pytest_collection_modifyitems(items):
    """The manual is the slowest file. It goes first, or one process would still be in it when the other is done."""
    items.sort(key=lambda item: item.path.name != "test_manual.py")


@pytest.fixture(scope="session", autouse=True)
def shared_workers():
    with pytest.MonkeyPatch.context() as monkeypatch:
        workers.share(monkeypatch)
        yield
    workers.end_all()


@pytest.fixture
def fresh_workers(monkeypatch):
    """Each run starts and ends its worker processes, as it does for a user, and no other worker is there."""
    workers.stop_sharing(monkeypatch)


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path_factory, monkeypatch):
    """A stock Reader leaves a folder behind, and some tests check that we do not."""
    folder = tmp_path_factory.mktemp("cwd")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def needs_examples():
    """Skips a test if ROOT lacks an example file that a text names. ROOT 6.30 installs few of them."""

    def check(text):
        if "import shap" in text:
            pytest.importorskip("shap", "0.50")  # older ones cannot read today's XGBoost, and ROOT 6.30 keeps them
        for name in re.findall(r"root-tutorial:(\w+\.root)", text):
            if not any((folder / name).is_file() for folder in session.tutorial_data()):
                pytest.skip(f"this ROOT lacks {name}")

    return check
