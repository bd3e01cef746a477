"""What the package needs, and what is said when an optional part is not installed."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from helpers import PROJECT, blob_events, command

import tmvacv as cv
from tmvacv.engines.registry import find_engine


def test_each_dependency_has_a_lower_bound_and_conda_has_the_same():
    def bounds(requirements):
        return dict(re.match(r"([\w-]+) ?(?:>=([\d.]+))?", requirement).groups() for requirement in requirements)

    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [item for name, extra in project["optional-dependencies"].items() if name != "all" for item in extra]
    for_pip = bounds(project["dependencies"] + extras)
    for_conda = bounds(yaml.safe_load((PROJECT / "environment.yml").read_text(encoding="utf-8"))["dependencies"])
    for_conda |= {"matplotlib": for_conda["matplotlib-base"], "xgboost": for_conda["py-xgboost"]}
    for_conda |= {"awkward": for_pip["awkward"]}  # it comes with uproot
    assert all(for_pip.values()) and for_pip.items() <= for_conda.items()


@pytest.mark.slow
def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tmvacv; print({'ROOT', 'numba', 'optuna', 'uproot', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def run_on(cluster):
    cv.Study(blob_events(), {"lda": cv.Method("LD")}).run("run", cluster=cluster)


@pytest.mark.parametrize(
    ("module", "use", "package"),
    [
        ("pyarrow", lambda: cv.Events.read("a.csv", "a.csv", ["x"]), "pyarrow"),
        ("dask_jobqueue", lambda: run_on("slurm"), "dask-jobqueue"),
    ],
)
def test_missing_extra_is_named(module, use, package, monkeypatch):
    Path("a.csv").write_text("x\n1\n2\n")
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(cv.InputError, match=f'install "{package}" with conda or pip'):
        use()


def test_an_engine_that_lacks_its_library_is_refused(monkeypatch):
    monkeypatch.setattr(find_engine("BDT", "fast"), "library", "Absent")
    with pytest.raises(cv.InputError, match=r'needs Absent.*install "absent" with conda or pip'):
        cv.BDT(engine="fast")


@pytest.mark.slow
def test_without_root_and_the_extras_a_run_says_how_to_get_root(tmp_path):
    hidden = [
        "ROOT",
        "pyarrow",
        "pandas",
        "lightgbm",
        "xgboost",
        "onnx",
        "onnxruntime",
        "dask",
        "distributed",
        "dask_jobqueue",
        "sklearn",
    ]
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({hidden}))")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    assert command("init", env=environment).returncode == 0
    ran = command("run", "study.yml", "-o", "run", env=environment)
    assert ran.returncode == 1 and "Traceback" not in ran.stderr
    assert ran.stderr.count("conda install -c conda-forge root_base") == 1
