"""Real full disks. Each disturbed run is compared with one that was left alone."""

import re
import resource
import shutil

import pytest
from runs import (
    STUDY,
    arguments,
    assert_nothing_is_half_written,
    assert_resumes,
    cached_bytes,
    contents,
    finished,
    write_study,
)

pytestmark = pytest.mark.slow


def on_small_disk(folder, kilobytes, command, keep):
    """Run a command while `folder` is a file system of that size, and copy what it leaves there to `keep`."""
    if not shutil.which("unshare") or finished(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    script = (
        'd=$1 k=$2; mount -t tmpfs -o size=$3k tmpfs "$d" || exit 99; shift 3; "$@"; s=$?; cp -r "$d" "$k"; exit $s'
    )
    folder.mkdir(exist_ok=True)
    ran = finished(["unshare", "-rm", "sh", "-c", script, "sh", folder, keep, str(kilobytes), *command])
    assert ran.returncode == 1 and "Traceback" not in ran.stderr, ran.stderr
    return ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("stage", ["fits", "results"])
def test_a_full_disk_loses_nothing(stage, study, calm, tmp_path):
    room = cached_bytes(calm) // 2048 + 8 if stage == "fits" else cached_bytes(calm) // 1024 + 90
    said = on_small_disk(tmp_path / "disk", room, arguments(study, tmp_path / "disk" / "run"), tmp_path / "kept")
    assert "No space left" in said and "make room and run again to resume" in said
    out = tmp_path / "kept" / "run"
    assert (cached_bytes(out) == cached_bytes(calm)) == (stage == "results")
    assert_nothing_is_half_written(out, calm)
    assert_resumes(study, out, calm)


def test_a_full_scratch_disk_is_not_taken_for_a_failed_trial(tmp_path, scratch):
    text = re.sub("mlp: .*", "bdt: {type: BDT, NTrees: {choices: [1, 100]}}", STUDY)
    said = on_small_disk(scratch, 64, arguments(write_study(tmp_path, text), tmp_path / "run"), tmp_path / "kept")
    assert "is that disk full?" in said and "run again to resume" in said
    assert "FAILED" not in (tmp_path / "run" / "logs" / "bdt.log").read_text()


def test_a_write_that_fails_leaves_the_earlier_results_whole(study, calm, copy):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    more = study.with_name("more.yml")
    more.write_text(STUDY + "metrics: [ams]\n")
    ran = finished(arguments(more, copy), preexec_fn=limit_files)
    assert ran.returncode == 1 and "make room" in ran.stderr
    assert contents(copy) == contents(calm)
