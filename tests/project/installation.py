"""The last commit, installed as users install it. It downloads packages, so only "make test-install" runs it.

TMVACV_BARE_ROOT names a conda environment that holds ROOT and nothing more.
"""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from helpers import PROJECT, blobs

BARE = Path(os.environ["TMVACV_BARE_ROOT"])
STUDY = "events: {signal: signal.%s, background: background.%s, variables: [x, y]}\nmethods: {m: %s}"


class Venv:
    """`with_root` puts it on top of ROOT's Python, as one does in an LCG view."""

    def __init__(self, folder, *, with_root):
        self.folder = folder
        options = ["--system-site-packages"] if with_root else []
        subprocess.run([BARE / "bin" / "python", "-m", "venv", *options, folder], check=True)
        ours = ("PYTHONPATH", "ROOTSYS", "CONDA_PREFIX")
        self.environment = {key: value for key, value in os.environ.items() if key not in ours}
        programs = [f"{folder}/bin", f"{BARE}/bin"] if with_root else [f"{folder}/bin"]
        self.environment["PATH"] = os.pathsep.join([*programs, os.defpath])

    def __call__(self, *arguments, code=0):
        ran = subprocess.run(
            list(map(str, arguments)), env=self.environment, capture_output=True, text=True, check=False
        )
        assert ran.returncode == code and "Traceback" not in ran.stderr, ran.stdout + ran.stderr
        return ran.stderr if code else ran.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "--quiet", PROJECT, folder], check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    Venv(folder / "venv", with_root=False)("pip", "wheel", "--no-deps", "--wheel-dir", folder, clone)
    return next(folder.glob("*.whl"))


def write_csv_files():
    x, label, _ = blobs()
    for side, value in (("signal", 1), ("background", 0)):
        Path(f"{side}.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b, _ in x[label == value]))


def test_wheel_holds_every_file_of_the_package(clone, wheel):
    tracked = subprocess.check_output(["git", "ls-files", "tmvacv", "macros"], cwd=clone, text=True).split()
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"tmvacv/{name.removeprefix('tmvacv/')}" for name in tracked}


def test_wheel_on_top_of_root_without_extras(wheel, tmp_path):
    run = Venv(tmp_path, with_root=True)
    run("pip", "install", wheel)
    run("tmvacv", "init")
    assert "svm" in run("tmvacv", "run", "study.yml", "-o", "run", "-j", 2)
    assert Path("run/report/index.html").is_file()
    run("tmvacv", "export", "run", "-o", "model.h")
    macros = Path(run("tmvacv", "macros").strip())
    assert macros.is_relative_to(tmp_path)
    run(
        "root",
        "-l",
        "-b",
        "-q",
        f'{macros}/CrossValidate.C("signal.root","background.root","events","events","x*y; y","LD","",2,"lda")',
    )
    assert Path("lda/summary.json").is_file()
    write_csv_files()
    for kind, method, options, package in [
        ("csv", "LD", [], "pyarrow"),
        ("root", "LD", ["--cluster", "slurm"], "dask-jobqueue"),
    ]:
        Path("other.yml").write_text(STUDY % (kind, kind, method))
        assert f'install "{package}"' in run("tmvacv", "run", "other.yml", "-o", "other", *options, code=2)


def test_git_url_on_top_of_root_with_every_extra(clone, tmp_path):
    run = Venv(tmp_path, with_root=True)
    run("pip", "install", f"tmvacv[all] @ git+{clone.as_uri()}")
    run("python", "-c", "import tmvacv.execution.dask.pool, dask_jobqueue")
    write_csv_files()
    run("tmvacv", "init", "--signal", "signal.csv", "--background", "background.csv")
    Path("study.yml").write_text(Path("study.yml").read_text().replace("type: BDT\n", "type: BDT\n    engine: fast\n"))
    run("tmvacv", "run", "study.yml", "-o", "run", "-j", 2)
    run("tmvacv", "convert", "signal.csv", "-o", "signal.root")
    macro = f"{run('tmvacv', 'macros').strip()}/ApplyModel.C"
    run("root", "-l", "-b", "-q", f'{macro}("run/models/bdt/average.weights.xml","signal.root","events")')
    assert Path("scores.root").is_file()


def test_without_root_the_message_says_how_to_get_it(wheel, tmp_path):
    run = Venv(tmp_path, with_root=False)
    run("pip", "install", wheel)
    run("tmvacv", "init")
    assert "conda install -c conda-forge root_base" in run("tmvacv", "run", "study.yml", "-o", "run", code=1)
