"""Exported headers, compiled and compared with the stock Reader."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import blobs, stock_scores
from shared.cuts import on_cuts
from shared.exported import EXPORTED, VARIABLES

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = pytest.mark.slow


MODELS = [(name, role) for name in EXPORTED for role in ("fold1", "average", "routed")]


@pytest.fixture(scope="module")
def points(exported):
    """Ordinary events, ones far outside the training range, and ones on and next to every cut."""
    x = blobs(200, seed=5)[0]
    x = np.vstack(
        [x, 30 * x[:20], -30 * x[:20], *(on_cuts(exported[name].members[1], x) for name in ("grad", "ada_n"))]
    )
    return x, 2**63 - 1 - np.arange(len(x))


@pytest.fixture(scope="module", params=["-std=c++11 -O0", "-std=c++17 -O2 -march=native"])
def compiled(request, exported, points, tmp_path_factory):
    """One program from two translation units that both include every header."""
    folder = tmp_path_factory.mktemp("compiled")
    for name, role in MODELS:
        ran = CliRunner().invoke(
            tmvacv,
            [
                "export",
                str(exported.directory),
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
def test_header_and_predict_give_the_readers_scores(name, role, compiled, exported, points):
    (x, ids), model = points, exported[name].model(role)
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


def test_what_only_tmva_can_evaluate_is_refused_by_name(exported):
    with pytest.raises(cv.InputError, match="TMVA's KNN cannot be exported"):
        cv.export_header(exported["knn"].average, "model.h")
    with pytest.raises(cv.InputError, match=r"expected a C\+\+ name"):
        cv.export_header(exported["ld"].average, "model.h", namespace="a{")


def test_export_replaces_only_its_own_headers(exported):
    Path("mine.h").write_text("// my work")
    with pytest.raises(cv.InputError, match="is not an exported model"):
        cv.export_header(exported["ld"].average, "mine.h")
    assert Path("mine.h").read_text() == "// my work"
    for method in ("ld", "grad"):
        cv.export_header(exported[method].average, "model.h")
    assert "return std::tanh(forest(" in Path("model.h").read_text()


def test_a_header_compiles_whatever_its_file_is_called(exported):
    source = "#include <csignal>\n#include <cstring>\n#include <ctime>\n"
    for index, stem in enumerate(["switch", "log", "signal", "gamma", "2 jets", "_a"]):
        namespace = cv.export_header(exported["ld"].average, f"{stem}.h")
        source += f'#include "{stem}.h"\ndouble f{index}(const float *x) {{ return {namespace}::score(x); }}\n'
    Path("all.cc").write_text(source)
    subprocess.run(["c++", "-fsyntax-only", "all.cc"], check=True)
