"""Exported headers, compiled and compared with the stock Reader."""

import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import blobs, stock_scores, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

VARIABLES = ["a-tag", 'b := "*/??/\\"==x', "c := c/1000"]
METHODS = {
    "grad": cv.BDT(BoostType="Grad", NTrees=12, MaxDepth=4),
    "ada_n": cv.BDT(NTrees=12, VarTransform="N"),
    "fisher_cuts": cv.BDT(NTrees=5, UseFisherCuts=True, MinLinCorrForFisher=0.1, VarTransform="U"),
    "mlp": cv.MLP(NCycles=8, VarTransform="G(b,c),D,N"),
    "relu": cv.MLP(NCycles=8, NeuronType="ReLU", HiddenLayers=5, VarTransform="P"),
    "svm": cv.SVM(Kernel="Sum", KernelList="RBF+MultiGauss+Polynomial", GammaList="1,2,3"),
    "product": cv.SVM(Kernel="Prod", KernelList="RBF*Polynomial"),
    "ld": cv.Method("LD"),
    "knn": cv.Method("KNN"),
}
EXPORTED = [name for name in METHODS if name != "knn"]
MODELS = [(name, role) for name in EXPORTED for role in ("fold1", "average", "routed")]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    x, label, weight = blobs(500)
    events = cv.Events.from_arrays(x, label, weight=weight, event_id=np.arange(500), variables=VARIABLES)
    study = cv.Study(events, METHODS, split=cv.KFold(3), importance=False)
    return study.run(tmp_path_factory.mktemp("export") / "run", report=False, workers=2, quiet=True)


@pytest.fixture(scope="module")
def points(result):
    """Ordinary events, ones far outside the training range, and ones on and next to every cut."""
    x = blobs(200, seed=5)[0]
    rows = [x, 30 * x[:20], -30 * x[:20]]
    for name in ("grad", "ada_n"):
        top = ET.parse(result[name].members[1].path)
        ranges = [(float(span.get("Min")), float(span.get("Max"))) for span in top.iterfind(".//Class[3]/Ranges/Range")]
        for index, node in enumerate(node for node in top.iter("Node") if node.get("nType") == "0"):
            column, cut = int(node.get("IVar")), float(node.get("Cut"))
            cut = np.float32(np.interp(cut, (-1, 1), ranges[column]) if ranges else cut)
            rows.append(np.tile(x[index % 200], (5, 1)))
            rows[-1][:, column] = cut + np.spacing(cut) * np.arange(-2, 3, dtype=np.float32)
    x = np.vstack(rows)
    return x, 2**63 - 1 - np.arange(len(x))


@pytest.fixture(scope="module", params=["-std=c++11 -O0", "-std=c++17 -O2 -march=native"])
def compiled(request, result, points, tmp_path_factory):
    """One program from two translation units that both include every header."""
    folder = tmp_path_factory.mktemp("compiled")
    for name, role in MODELS:
        ran = CliRunner().invoke(
            tmvacv,
            [
                "export",
                str(result.directory),
                "--method",
                name,
                "--model",
                role,
                "-o",
                str(folder / f"{name}-{role}.h"),
            ],
        )
        assert ran.exit_code == 0, ran.output
    includes = "".join(f'#include "{name}-{role}.h"\n' for name, role in MODELS)
    calls = "".join(
        f'printf("%.17g ", {name}_{role}::score({"x, id" if role == "routed" else "x"}));\n' for name, role in MODELS
    )
    (folder / "other.cxx").write_text(includes)
    (folder / "main.cxx").write_text(
        f"""{includes}#include <cstdio>
        int main() {{
           puts(grad_average::variables[1]);
           float x[3];
           for (unsigned long long id; scanf("%g %g %g %llu", x, x + 1, x + 2, &id) == 4; puts("")) {{ {calls} }}
        }}"""
    )
    compiler = subprocess.check_output(["sh", "-c", "command -v c++"], text=True).strip()
    flags = [*request.param.split(), "-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run([compiler, *flags, "main.cxx", "other.cxx", "-o", "score"], cwd=folder, check=True)
    lines = [f"{a:.9g} {b:.9g} {c:.9g} {event}" for (a, b, c), event in zip(*points, strict=True)] + ["1 nan 1 0"]
    first, *rest = subprocess.check_output([folder / "score"], input="\n".join(lines), text=True).splitlines()
    assert first == VARIABLES[1]
    return dict(zip(MODELS, np.loadtxt(rest).T, strict=True))


@pytest.mark.parametrize(("name", "role"), MODELS)
def test_header_and_predict_give_the_readers_scores(name, role, compiled, result, points):
    (x, ids), model = points, result[name].model(role)
    *scores, missing = compiled[name, role]
    ours = model.predict(x, event_id=ids if role == "routed" else None)
    # Fused multiply-adds round a polynomial kernel's float32 sums differently.
    same = {"atol": 2e-4 if name in ("svm", "product") else 1e-6, "rtol": 1e-6}
    if name != "product":  # whose predict is held to its formula elsewhere
        np.testing.assert_allclose(
            ours, stock_scores(model.path, VARIABLES, x, ids % 3 if role == "routed" else None), **same
        )
    np.testing.assert_allclose(scores, ours, **same)
    assert np.isnan(missing)


def test_what_only_tmva_can_evaluate_is_refused_by_name(result):
    with pytest.raises(cv.InputError, match="TMVA's KNN cannot be exported"):
        cv.export_header(result["knn"].average, "model.h")
    with pytest.raises(cv.InputError, match=r"expected a C\+\+ name"):
        cv.export_header(result["ld"].average, "model.h", namespace="a{")


def test_export_replaces_only_its_own_headers(result):
    Path("mine.h").write_text("// my work")
    with pytest.raises(cv.InputError, match="is not an exported model"):
        cv.export_header(result["ld"].average, "mine.h")
    assert Path("mine.h").read_text() == "// my work"
    for method in ("ld", "grad"):
        cv.export_header(result[method].average, "model.h")
    assert "return std::tanh(forest(" in Path("model.h").read_text()


def test_a_header_compiles_whatever_its_file_is_called(result):
    source = "#include <csignal>\n#include <cstring>\n#include <ctime>\n"
    for index, stem in enumerate(["switch", "log", "signal", "gamma", "2 jets", "_a"]):
        namespace = cv.export_header(result["ld"].average, f"{stem}.h")
        source += f'#include "{stem}.h"\ndouble f{index}(const float *x) {{ return {namespace}::score(x); }}\n'
    Path("all.cc").write_text(source)
    subprocess.run(["c++", "-fsyntax-only", "all.cc"], check=True)


SCRIPT = """
import sys, numpy as np, ROOT, tmvacv as cv
ROOT.EnableImplicitMT(2)
run = cv.Result.load(sys.argv[1])
frame = ROOT.RDataFrame("T", ["a.root", "b.root"]).Define("b", "raw_b")
try:
    cv.define_score(frame, "wrong", run["grad"].average)
except cv.InputError as error:
    print(error)
frame = frame.Define("scaled", "c/1000.")
frame = cv.define_score(frame, "routed", run["grad"].routed, columns={"c": "scaled"}, event_id="id")
for name in ("first", "again"):
    frame = cv.define_score(frame, name, run["product"].average, columns={"c": "scaled"})
assert frame.GetNSlots() == 2
np.savez("scores.npz", **frame.AsNumpy(["id", "routed", "first", "again"]))
"""


def test_rdataframe_column_under_implicit_multithreading(result):
    x, ids = blobs(6000, seed=3)[0], 2**60 + np.arange(6000)
    for name, rows in (("a.root", slice(3000)), ("b.root", slice(3000, None))):
        write_tree(
            name,
            **{"a-tag": x[rows, 0]},
            raw_b=x[rows, 1],
            c=1000 * x[rows, 2].astype(float),
            id=ids[rows].astype(np.uint64),
        )
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, result.directory], text=True)
    assert 'no column "c/1000"' in printed  # the branch c is not the variable c
    scores = np.load("scores.npz")
    order = np.argsort(scores["id"])
    expected = stock_scores(result["grad"].routed.path, VARIABLES, x, ids % 3)
    np.testing.assert_allclose(scores["routed"][order], expected, atol=1e-9)
    for name in ("first", "again"):
        np.testing.assert_allclose(scores[name][order], result["product"].average.predict(x), atol=1e-5)


def test_predict_needs_no_root_and_is_safe_in_threads(result):
    script = f"""
import sys; sys.modules["ROOT"] = None
from concurrent.futures import ThreadPoolExecutor
import numpy as np, tmvacv as cv
x = np.random.default_rng(0).normal(size=(8, 3000, 3))
for name in {EXPORTED}:
    model = cv.Result.load(sys.argv[1])[name].average
    with ThreadPoolExecutor(8) as pool:
        assert np.array_equal(list(pool.map(model.predict, x)), [model.predict(rows) for rows in x])
cv.Result.load(sys.argv[1])["knn"].average.predict(x[0])
"""
    ran = subprocess.run([sys.executable, "-c", script, result.directory], capture_output=True, text=True, check=False)
    assert "MachineError: this needs ROOT" in ran.stderr
