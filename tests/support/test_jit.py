"""Compiled code on machines where its cache cannot be written, is damaged, or is shared."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from helpers import PROJECT
from runs import STUDY, finished, results, run, write_study

pytestmark = pytest.mark.slow


LOOPS = """\
from tmvacv.support import jit
from tmvacv.factor import factor

@jit.njit()
def total(x):
    return x.sum() * factor()
"""
FACTOR = "from tmvacv.support import jit\n\n@jit.njit()\ndef factor():\n    return %d\n"
CALL = """\
import numpy as np
from tmvacv.loops import total
print(total(np.ones(100, "%s")), "loaded" if total.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """jit.py in a package with two small functions."""
    folder = tmp_path / "tmvacv"
    (folder / "support").mkdir(parents=True)
    shutil.copy(PROJECT / "tmvacv" / "support" / "jit.py", folder / "support")
    for name, source in {"__init__": "", "loops": LOOPS, "factor": FACTOR % 1}.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return folder


def call(dtype="float32", before="", **environment):
    ran = finished([sys.executable, "-c", before + CALL % dtype], env=os.environ | environment)
    assert ran.returncode == 0 and not ran.stderr, ran.stderr
    return ran.stdout.strip()


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*loops.total*")}


def test_processors_and_signatures_that_compile_at_once_write_no_common_file(package):
    """Each starts with an empty cache, as in a race. Whatever the order of their writes, none is then overwritten."""
    written = {}
    for dtype, environment in [("float32", {}), ("int32", {}), ("float32", {"NUMBA_CPU_NAME": "generic"})]:
        assert call(dtype, **environment).endswith("compiled")
        assert len(files(package)) == 1 and not files(package).keys() & written.keys()
        written |= files(package)
        for path in files(package):
            path.unlink()
    assert len({path.parent for path in written}) == 2
    for path, content in written.items():
        path.write_bytes(content)
    assert (call(), call("int32")) == ("100.0 loaded", "100 loaded")


def test_damaged_or_outdated_code_is_compiled_anew(package):
    assert call() == "100.0 compiled"
    ((path, content),) = files(package).items()
    inside = content.index(b"\x7fELF") + 100
    path.write_bytes(content[:inside] + bytes(200) + content[inside + 200 :])
    assert (call(), call()) == ("100.0 compiled", "100.0 loaded")
    (package / "factor.py").write_text(FACTOR % 2)
    assert call() == "200.0 compiled"


def test_a_full_disk_costs_only_the_cache(package):
    assert call(before="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n") == "100.0 compiled"
    assert not files(package)


def test_the_users_folder_is_used_and_the_users_functions_keep_numbas_cache(package, tmp_path):
    (tmp_path / "mine.py").write_text("import numba\n\n@numba.njit(cache=True)\ndef one():\n    return 1\n")
    before = "import tmvacv.loops, mine; mine.one()\n"
    assert call(before=before, NUMBA_CACHE_DIR=str(tmp_path / "chosen")) == "100.0 compiled"
    assert files(tmp_path / "chosen") and not files(package)
    assert [path.name.partition("-")[0] for path in (tmp_path / "chosen").rglob("*.nbi")] == ["mine.one"]


def test_a_study_with_its_report_needs_neither_a_writable_install_nor_a_home(tmp_path):
    """A plain file stands where each folder would be, as modes do not bind root."""
    install = tmp_path / "install"
    shutil.copytree(PROJECT / "tmvacv", install / "tmvacv", ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(install.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    caches = ("XDG_", "NUMBA_CACHE_DIR", "MPLCONFIGDIR")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(caches)}
    environment |= {"PYTHONPATH": str(install), "HOME": str(tmp_path / "home")}
    study = write_study(tmp_path, STUDY.partition("methods:")[0] + "methods: {bdt: {type: BDT, NTrees: 5}}")
    ran = finished([sys.executable, "-m", "tmvacv", "run", study, "-o", "run"], env=environment)
    assert ran.returncode == 0 and "Traceback" not in ran.stderr, ran.stderr
    assert Path("run/report/index.html").is_file() and not list(install.rglob("*.nbc"))
    assert results(Path("run")) == results(run(study, tmp_path / "usual"))
