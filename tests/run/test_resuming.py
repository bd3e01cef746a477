"""Running again in a directory: what is reused, kept and refused."""

import asyncio
import json
import re
import shutil

import pytest
import uproot
from click.testing import CliRunner
from helpers import blob_events, blobs, model_files, write_tree
from runs import cached_bytes, contents, results, run, write_study
from shared.studies import small_study
from shared.tuned import tuned_study

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = pytest.mark.slow


def test_results_of_another_version_are_kept_with_a_warning_and_no_new_fit(study, copy):
    summary = json.loads((copy / "summary.json").read_text())
    summary["versions"]["tmvacv"], summary["methods"]["mlp"]["validation"]["ams"]["cut"] = "0.1.0", 0.125
    (copy / "summary.json").write_text(json.dumps(summary))

    def again(**settings):
        return cv.load_study(study).run(copy, report=False, quiet=True, **settings)

    (copy / "scores.root").unlink()
    assert "methods.mlp.validation.ams.cut was 0.125 and is now" in again().warnings[-1]
    shutil.rmtree(copy / "cache")
    assert "keeps its results from tmvacv 0.1.0" in again().warnings[-1] and not cached_bytes(copy)
    assert cv.Result.load(copy).summary == summary and len(cv.Result.load(copy).scores["mlp"]) == 1200
    assert again(overwrite=True)["mlp"].validation["ams"]["cut"] != 0.125


def test_a_changed_input_is_refused_with_what_differs(calm, copy, tmp_path):
    study = write_study(tmp_path)
    columns = uproot.open(tmp_path / "bkg.root")["T"].arrays(library="np")
    for changed, message in (
        (columns | {"b": columns["b"][::-1]}, 'sample "background" has other values for "b"'),
        (columns | {"mass": columns["mass"] + 1}, 'sample "background" has other values for "mass"'),
        ({name: column[:-1] for name, column in columns.items()}, 'sample "background" had 600 events and now has 599'),
    ):
        write_tree(tmp_path / "bkg.root", **changed)
        ran = CliRunner().invoke(tmvacv, ["run", str(study), "-o", str(copy)])
        assert ran.exit_code == 2 and message in ran.stderr
    assert contents(copy) == contents(calm)


def test_a_finished_run_keeps_its_results_and_gets_back_what_it_lacks(study, calm, copy):
    (copy / "report").mkdir()
    (copy / "report" / "index.html").write_text("drawn before")
    (copy / "models" / "mlp" / "best.weights.xml").unlink()
    with (copy / "cache" / "jobs.bin").open("r+b") as cache:  # a damaged record is done again
        cache.seek(-100, 2)
        cache.write(b"\xff" * 8)
    assert results(run(study, copy)) == results(calm) and cached_bytes(copy) > cached_bytes(calm)
    assert (copy / "report" / "index.html").exists()

    summary = json.loads((copy / "summary.json").read_text())  # as if another version had written it
    summary["methods"]["mlp"]["validation"]["auc"]["value"] = 0.75
    (copy / "summary.json").write_text(json.dumps(summary))
    with pytest.raises(cv.InputError, match=r"gives others: methods.mlp.validation.auc.value was 0.75"):
        run(study, copy)
    (copy / "run.json").unlink()
    with pytest.raises(cv.InputError, match=r"run.json is missing"):
        run(study, copy)
    assert cv.Result.load(copy).summary == summary
    assert results(run(study, copy, overwrite=True)) == results(calm)


def test_extending_a_run_replaces_no_finished_model_and_no_file_of_the_users(tmp_path):
    first = {"a": cv.BDT(engine="fast", NTrees=3)}
    model = run(small_study(first), tmp_path / "run") / "models" / "a" / "average.weights.xml"
    users_copy = shutil.copy(model, model.with_name("paper_v1.weights.xml"))
    model.write_bytes(other := model.read_bytes() + b"\n")  # as from a training that does not repeat
    extended = small_study(first | {"b": cv.BDT(engine="fast", NTrees=4)})
    with pytest.raises(cv.InputError, match=r"gives others: models/a/average.weights.xml differs"):
        run(extended, tmp_path / "run")
    assert model.read_bytes() == other
    run(extended, tmp_path / "run", overwrite=True)
    assert model.read_bytes() == users_copy.read_bytes()


def test_the_same_models_from_another_version_of_root_are_no_change(tmp_path):
    first = {"a": cv.Method("Fisher")}
    model = run(small_study(first), tmp_path) / "models" / "a" / "average.weights.xml"
    older, stamps = re.subn(rb'(?<="ROOT Release" value=")[^"]+', b"6.28/04 [400388]", model.read_bytes())
    model.write_bytes(older)
    shutil.rmtree(tmp_path / "cache")
    run(small_study(first), tmp_path)
    assert stamps and model.read_bytes() == older
    assert "b" in small_study(first | {"b": cv.Method("LD")}).run(tmp_path, report=False)


def test_a_fold_scan_is_the_same_without_the_cache(tmp_path):
    study = cv.Study(blob_events(), {"a": cv.BDT(engine="fast", NTrees=3)}, fold_scan=[2, 3], importance=False)
    before = study.run(tmp_path / "run", report=False).summary
    shutil.rmtree(tmp_path / "run" / "cache")
    assert study.run(tmp_path / "run", report=False).summary == before


@pytest.fixture
def tuned_copy(tuned, tmp_path):
    return shutil.copytree(tuned.directory, tmp_path / "moved")


def test_second_run_reuses_every_fit_even_in_a_notebook(tuned, tuned_copy, capfd):
    async def cell():
        return tuned_study(*blobs(900)).run(tuned_copy, report=False)

    log = (tuned_copy / "logs" / "bdt.log").read_text()
    assert asyncio.run(cell()).summary == tuned.summary
    assert "42 of them reused" in capfd.readouterr().err
    assert (tuned_copy / "logs" / "bdt.log").read_text() == log


def test_more_trials_and_methods_reuse_what_is_there_and_a_torn_cache_is_mended(tuned_copy, capfd):
    with (tuned_copy / "cache" / "jobs.bin").open("ab") as cache:
        cache.write(b"\x01" * 100)
    assert list(tuned_study(*blobs(900), trials=11, ada=cv.BDT(NTrees=3)).run(tuned_copy, report=False)) == [
        "bdt",
        "mlp",
        "svm",
        "ada",
    ]
    assert int(re.search(r"48 fits done .*, (\d+) of them reused", capfd.readouterr().err)[1]) >= 42


def test_results_are_not_overwritten_unasked(tuned, tuned_copy):
    x, label, weight = blobs(900)
    with pytest.raises(cv.InputError, match=r"methods.svm.C.* is now 5"):
        tuned_study(x, label, weight, svm=cv.SVM(C=5)).run(tuned_copy, report=False)
    with pytest.raises(cv.InputError, match="the events differ"):
        tuned_study(x, label, 2 * weight).run(tuned_copy, report=False)
    with pytest.raises(cv.InputError, match="holds other files"):
        tuned_study(x, label, weight).run(tuned_copy / "models", report=False)
    assert model_files(cv.Result.load(tuned_copy)) == model_files(tuned)
    other = cv.Study(blob_events(), {"bdt": cv.BDT(NTrees=3)}, split=cv.KFold(2)).run(
        tuned_copy, report=False, overwrite=True
    )
    assert len(model_files(other)) == 5


def test_a_change_of_engine_asks_for_new_cuts(tmp_path):
    def warnings(engine, **more):
        study = small_study({"m": cv.BDT(NTrees=5, engine=engine), "same": cv.BDT(NTrees=5, engine="fast")})
        return [text for text in study.run(tmp_path, report=False, quiet=True, **more).warnings if "every cut" in text]

    assert warnings("tmva") == []
    assert [text.split(",")[0] for text in warnings("fast", overwrite=True)] == [
        "m: the engine was tmva and is now fast"
    ]
