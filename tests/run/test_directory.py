"""The files of a run directory."""

import re

from runs import contents


def test_a_run_directory_has_few_files_in_open_formats_and_no_path(study, calm):
    models = {f"models/mlp/{role}.weights.xml" for role in ("average", "best", "routed", "fold0", "fold1", "fold2")}
    others = {"study.yml", "run.json", "summary.json", "scores.root", "TMVA.root", "cache/jobs.bin"}
    assert set(contents(calm)) - {"logs/run.lock", "logs/mlp.log"} == models | others
    for name, content in contents(calm).items():
        assert b"SQLite format" not in content and str(calm).encode() not in content, name
        assert not re.search(rb"\x80[\x04\x05]\x95.{4}\0{4}", content, re.DOTALL), name  # how a pickle starts
