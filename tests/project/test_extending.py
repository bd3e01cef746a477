"""The metric, the engine and the diagnostic of docs/architecture.md are each one new file and one line."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import PROJECT, blobs, command, write_tree

import tmvacv as cv

STUDY = """\
events: {samples: events.root, label: y, variables: [a, b, c]}
split: {k: 3}
methods:
  ours: {type: LD, engine: numpy}
  tmva: {type: LD}
search: {metric: mean_gap}
importance: false
"""


@pytest.mark.slow
def test_the_examples_work_in_a_copy_of_the_package():
    package = Path(shutil.copytree(PROJECT / "tmvacv", "tmvacv"))
    page = (PROJECT / "docs" / "architecture.md").read_text(encoding="utf-8")
    examples = re.findall(r"Write `(\S+)`, and register `(\S+)`.*?```python\n(.*?)```", page, flags=re.DOTALL)
    assert len(examples) == 3
    for name, line, code in examples:
        (package / name).write_text(code)
        registry = (package / name).with_name("registry.py")
        registry.write_text(registry.read_text().replace("\n]\n", f"\n    {line},\n]\n", 1))
    x, label, _ = blobs()
    write_tree("events.root", a=x[:, 0], b=x[:, 1], c=x[:, 2], y=label)
    Path("study.yml").write_text(STUDY)

    ran = command("run", "study.yml", "-o", "run", env=os.environ | {"PYTHONPATH": str(Path.cwd())})

    assert ran.returncode == 0, ran.stderr
    methods, scores = json.loads(Path("run/summary.json").read_text())["methods"], cv.Result.load("run").scores
    ours, tmva = methods["ours"], methods["tmva"]
    assert ours["models"]["average"].endswith(".weights.xml")  # a stock Reader has confirmed it
    assert ours["test"]["average"]["auc"]["value"] == pytest.approx(tmva["test"]["average"]["auc"]["value"], abs=1e-3)
    signal, background = (scores["ours_average"][scores["is_test"] & (scores["label"] == y)] for y in (1, 0))
    error = np.sqrt(signal.var() / len(signal) + background.var() / len(background))
    expected = {"value": signal.mean() - background.mean(), "error": error}
    assert ours["test"]["average"]["mean_gap"] == pytest.approx(expected)
    spread = f"{ours['agreement']['spread']:.3f}"
    assert re.search(rf"^agreement +spread\n(tmva.*\n)?ours +{spread}$", ran.stdout, flags=re.MULTILINE)
    assert ">agreement</th>" in Path("run/report/index.html").read_text()
