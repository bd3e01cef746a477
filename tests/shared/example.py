"""The example that tmvacv init writes."""

import shutil
from pathlib import Path

import pytest
from helpers import succeeding

STUDY = """\
events:
  signal: {files: signal.root, tree: events}
  background: background.root
  variables: [x, y]
split: {k: 2}
methods:
  bdt: {type: BDT, NTrees: 010, AdaBoostBeta: 5e-1}
"""


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "my study"
    succeeding("init", folder)
    return folder


def study_file(example, text):
    for name in ("signal.root", "background.root"):
        shutil.copy(example / name, name)
    Path("study.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "study.yml"
