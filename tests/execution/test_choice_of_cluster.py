"""A cluster that cannot be used is refused with the remedy."""

import sys

import pytest
from click.testing import CliRunner
from runs import arguments, finished

from tmvacv.cli.main import tmvacv


@pytest.mark.parametrize(
    ("given", "message"),
    [("slrum", 'did you mean "slurm"?'), ("slurm", "sbatch is not on the PATH"), ("HTCondor", "condor_submit is not")],
)
def test_a_cluster_that_is_not_there_exits_2(given, message, study, tmp_path):
    ran = CliRunner(env={"PATH": ""}).invoke(tmvacv, ["run", str(study), "-o", f"{tmp_path}/run", "--cluster", given])
    assert ran.exit_code == 2 and message in ran.stderr and not (tmp_path / "run").exists()


@pytest.mark.slow
def test_without_dask_a_cluster_is_refused_with_the_remedy(study, tmp_path):
    hide = "import sys; sys.modules.update(dask=None, distributed=None, dask_jobqueue=None)"
    command = [sys.executable, "-c", f"{hide}; from tmvacv.cli.main import main; main()"]
    ran = finished(command + arguments(study, tmp_path, "--cluster", "slurm")[3:])
    assert (ran.returncode, ran.stderr) == (
        2,
        'error: cluster: needs Dask; install "dask-jobqueue" with conda or pip\n',
    )
