"""Variations are read as the study's samples are, keep their folds, and change no training."""

import shutil
from dataclasses import replace

import awkward as ak
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import uproot
from helpers import model_files, stock_scores, succeeding, write_tree
from shared.studies import quiet_run
from shared.varied import BDT, VARIATIONS, expected_rows, read_samples, trees_of

import tmvacv as cv
from tmvacv.events import reading

HOW = {
    "jes_up": ([0, 1, 2], {"tree": "up"}),
    "met_up": ([0, 1, 2], {"met": "met_up"}),
    "btag_down": ([1], {"weight": lambda columns: columns["w"] / columns["sf"]}),
}


def stored(result, name):
    with uproot.open(result.directory / "variations" / f"{name}.root") as file:
        return file["scores"].arrays(library="np")


@pytest.mark.parametrize("name", HOW)
@pytest.mark.parametrize("run", ["varied", "varied_in_categories"])
def test_each_kind_is_selected_weighted_and_scored_as_the_nominal_events_are(name, run, request):
    result, (samples, how) = request.getfixturevalue(run), HOW[name]
    found, parts = stored(result, name), [expected_rows(result, index, **how) for index in samples]
    for ours, theirs in (("bdt", "score"), ("weight", "weight"), ("event_id", "event")):
        np.testing.assert_allclose(found[ours], np.concatenate([part[theirs] for part in parts]), rtol=1e-6)
    rows = found["nominal"] >= 0
    for key in ("fold", "event_id", "sample"):
        assert (result.scores[key][found["nominal"][rows]] == found[key][rows]).all()
    assert rows.all() == (name != "met_up")  # which moves events across the cut


@pytest.mark.slow
def test_a_stock_reader_gives_the_varied_scores(varied):
    rows, model = expected_rows(varied, 0, "up"), varied["bdt"].routed
    x = np.column_stack([rows["met"], rows["met"].astype(float) + rows["pt"]])
    expected = stock_scores(model.path, model.variables, x, rows["event"] % 3)
    np.testing.assert_allclose(stored(varied, "jes_up")["bdt"][: len(x)], expected, atol=1e-6)


def test_a_change_is_that_of_the_varied_events_with_the_error_of_pairs(varied):
    (point,) = cv.working_points(varied, signal_efficiency=0.5)["bdt"]
    nominal, up = expected_rows(varied, 0), expected_rows(varied, 0, "up")
    before, after = (np.bincount(r["event"], r["weight"] * (r["score"] >= point["cut"]), 11_000) for r in (nominal, up))
    found, ratio = point["variations"]["jes_up"], after.sum() / before.sum()
    assert found["signal_yield"]["value"] == pytest.approx(after.sum())
    error = np.sqrt(np.square(after - ratio * before).sum()) / before.sum()
    assert found["signal_yield"]["change"] == pytest.approx({"value": ratio - 1, "error": error})
    assert error < 0.4 * point["signal_yield"]["error"] / point["signal_yield"]["value"]
    assert point["variations"]["btag_up"]["signal_yield"]["change"]["value"] == 0
    assert point["variations"]["btag_up"]["significance"]["change"]["value"] < 0
    distance = cv.stats.ks_test(up["score"], nominal["score"], up["weight"], nominal["weight"]).statistic
    assert found["before_cut"]["signal_shape"]["value"] == pytest.approx(distance)


@pytest.mark.parametrize(
    ("event_id", "split"), [(None, cv.KFold(3)), (None, cv.KFold(3, blocks=True)), ("event", cv.KFold(3, blocks=True))]
)
def test_an_event_keeps_its_fold_where_the_id_does_not_give_it(event_id, split, tmp_path, monkeypatch):
    """Events also move between two samples that share their files."""
    monkeypatch.setattr(reading, "_CHUNK", 130)
    signal, background = (trees_of(index, 400)["T"] for index in (0, 1))
    files = [write_tree(f"b{i}.root", **{key: own[i * 200 :][:200] for key, own in background.items()}) for i in (0, 1)]
    samples = [cv.Sample(write_tree("s.root", **signal)), *(cv.Sample(files, cut=cut) for cut in ("met<0", "met>=0"))]
    events = read_samples(samples, event_id=event_id, cut=None, variations={"met_up": VARIATIONS["met_up"]})
    result = quiet_run(events, {"bdt": BDT}, tmp_path, split=split)
    found, scores = stored(result, "met_up"), result.scores

    def by_entry(columns):
        return columns["fold"][np.lexsort((columns["entry"], columns["sample"] > 0))]

    assert (by_entry(found) == by_entry(scores)).all() and (found["sample"] != scores["sample"]).any()
    change = cv.working_points(result)["bdt"][0]["variations"]["met_up"]["before_cut"]["signal_shape"]["value"]
    own = [columns["bdt"][columns["sample"] == 0] for columns in (found, scores)]
    assert change == pytest.approx(scipy.stats.ks_2samp(*own).statistic)


def test_the_elements_of_an_entry_keep_its_fold(tmp_path):
    random = np.random.default_rng(0)
    counts = random.integers(0, 4, 500)
    flavour = random.integers(0, 3, counts.sum())
    pt = random.normal(flavour)
    lists = {key: ak.unflatten(own, counts) for key, own in {"pt": pt, "pt_up": pt + 0.3, "flavour": flavour}.items()}
    with uproot.recreate("jets.root") as file:
        file.mktree("T", {key: column.type.content for key, column in lists.items()}).extend(lists)
    keys = {"samples": "jets.root", "label": "flavour", "classes": ["l", "c", "b"], "rows": "element", "cut": "pt>0"}
    events = cv.Events.read(variables=["pt"], variations={"up": {"replace": {"pt": "pt_up"}}}, **keys)
    result = quiet_run(events, {"bdt": BDT}, tmp_path)
    found, fold = stored(result, "up"), dict(zip(result.scores["entry"], result.scores["fold"], strict=True))
    assert len(found["fold"]) == (pt > -0.3).sum()
    assert all(fold.get(entry, own) == own for entry, own in zip(found["entry"], found["fold"], strict=True))
    point = cv.working_points(result, signal="b")["bdt"][0]
    passing = (found["bdt_b"] >= point["cut"]) & (found["sample"] == 2)
    assert point["variations"]["up"]["signal_yield"]["value"] == passing.sum()


def test_a_frame_and_a_label_take_variations_by_the_names_that_the_user_gave(tmp_path):
    frame = pd.concat([pd.DataFrame(trees_of(index, 300)["T"]).assign(y=1 - index) for index in (0, 1)])
    variations = {"all": {"weight": "2*w", "samples": "mc"}, "one": {"weight": {"background": "3*w"}}}
    sample = cv.Sample(frame, name="mc", weight="w")
    events = cv.Events.read(samples=sample, label="y", variables=["met", "pt"], variations=variations)
    point = cv.working_points(quiet_run(events, {"bdt": BDT}, tmp_path, workers=2))["bdt"][0]
    changes = [
        own[f"{side}_yield"]["change"]["value"]
        for own in point["variations"].values()
        for side in ("signal", "background")
    ]
    assert changes == pytest.approx([1, 1, 0, 2])


def test_only_whole_names_outside_of_text_are_replaced():
    columns = {"a": [1.0, 2], "b": [3.0, 5], "aa": [7.0, 9], "abs": [0.0, 1], "w": [1.0, 2]}
    path = write_tree("t.root", **columns)
    sample, swap = cv.Sample(path, weight="w*a"), {"replace": {"a": "b", "b": "a+1", "abs": "aa"}}
    events = cv.Events.read(sample, sample, ["a", "2*b", "aa", "TMath::Abs(a)*abs"], variations={"v": swap})
    (block,) = events.variations["v"].samples[0].blocks(False)
    assert block.x.tolist() == [[3, 4, 7, 21], [5, 6, 9, 45]] and block.weight.tolist() == [3, 10]


def test_variations_come_and_go_without_a_new_fit(varied, varied_samples, tmp_path, caplog):
    directory = shutil.copytree(varied.directory, tmp_path / "run")
    cache = (directory / "cache" / "jobs.bin").read_bytes()
    for variations in ({}, {"met_up": {"replace": {"met": "met+1"}}}):
        result = quiet_run(read_samples(varied_samples, variations=variations), {"bdt": BDT}, directory)
        assert [path.stem for path in directory.glob("variations/*")] == list(variations)
        assert model_files(result) == model_files(varied) and result["bdt"].validation == varied["bdt"].validation
    assert (directory / "cache" / "jobs.bin").read_bytes() == cache
    assert stored(result, "met_up")["bdt"].mean() > stored(varied, "met_up")["bdt"].mean()


def test_a_runs_own_study_file_has_its_variations_and_mends_them(varied, tmp_path):
    directory = shutil.copytree(varied.directory, tmp_path / "run")
    (directory / "variations" / "jes_up.root").unlink()
    with pytest.raises(cv.InputError, match=r"no scores for the variation jes_up.*run the study again"):
        cv.templates(directory, "fit")
    assert "met → met_up" in succeeding("check", directory / "study.yml").stdout
    assert "met → met_up" in succeeding("run", directory / "study.yml", "-o", directory, "--no-report").stdout
    assert cv.working_points(directory) == cv.working_points(varied)


def test_files_for_each_sample_are_stored_with_their_whole_paths(varied_samples, tmp_path):
    write_tree("other.root", **trees_of(1)["up"] | {"event": 10**6 + np.arange(1480)})
    events = read_samples(varied_samples, variations={"generator": {"files": {"tt bar": "other.root"}}})
    result = quiet_run(events, {"bdt": BDT}, tmp_path)
    assert "variation generator: only 0 of the 1," in result.warnings[-1]
    assert cv.load_study(tmp_path / "study.yml").describe() == result.summary["study"]
    assert set(stored(result, "generator")["sample"]) == {1}


def test_a_variation_that_fails_late_costs_only_itself(varied_samples, tmp_path):
    columns = trees_of(1)["T"]
    columns["pt"][-1], columns["met"][-1] = np.nan, 1
    variations = {"bad": {"files": write_tree("bad.root", **columns), "samples": "tt bar"}, **VARIATIONS}
    with pytest.raises(cv.RunError, match=r"variations\.bad: .*NaN.*results of bdt are saved"):
        quiet_run(read_samples(varied_samples, variations=variations), {"bdt": BDT}, tmp_path)
    assert {path.stem for path in tmp_path.glob("variations/*")} == set(VARIATIONS)
    ran = succeeding("cuts", tmp_path)
    assert "btag_down" in ran.stdout and "no scores for the variation bad" in ran.stderr


@pytest.mark.parametrize(
    ("variation", "keywords", "message"),
    [
        ({"tree": "upp"}, {}, r'variations\.v.*"upp"'),
        ({"replace": {"met": "met_upp"}}, {}, r'variations\.v.*no branch "met_upp"; did you mean "met_up"'),
        ({"weight": "w*sff"}, {}, r'variations\.v.*no branch "sff"'),
        ({"replace": {"mte": "met_up"}}, {}, 'no variable, cut, category or weight has the branch "mte"'),
        ({"replace": "met_up"}, {}, "replace: expected branches"),
        ({"files": "absent.root", "samples": "higgs"}, {}, "no file matches"),
        ({"weight": "w", "samples": "ttbar"}, {}, 'did you mean "tt bar"'),
        ({"weight": {"higgs": "w"}, "samples": "tt bar"}, {}, "not among the samples"),
        ({"scale": 1.1}, {}, "multiply the weight"),
        ({"trees": "up"}, {}, 'did you mean "tree"'),
        ({"samples": "higgs"}, {}, "expected tree, files, replace or weight"),
        ("up", {}, "expected tree, files, replace or weight"),
        ({"tree": "up"}, {"event_id": None}, "needs events.event_id"),
    ],
)
def test_a_fault_is_named_before_any_training(variation, keywords, message, varied_samples):
    with pytest.raises(cv.InputError, match=message):
        read_samples(varied_samples, variations={"v": variation}, **keywords)


def test_what_would_be_silently_wrong_is_refused(varied_samples):
    with pytest.raises(cv.InputError, match='"higgs" and "tt bar" would read the same events'):
        read_samples(varied_samples, variations={"v": {"files": varied_samples[0].files}})
    with pytest.raises(cv.InputError, match="variations: need a KFold split"):
        cv.Study(read_samples(varied_samples), {"bdt": BDT}, split=cv.HoldOut())
    with pytest.raises(cv.InputError, match="variations: are for classifiers"):
        cv.Events.read(samples=varied_samples, variables=["met"], target="pt", variations=VARIATIONS)
    befriended = cv.Sample(varied_samples[0].files, tree="T", friends=write_tree("f.root", extra=np.arange(1500)))
    with pytest.raises(cv.InputError, match="friends of"):
        read_samples([befriended, *varied_samples[1:]])
    with pytest.raises(cv.InputError, match="becomes a file's name"):
        read_samples(varied_samples, variations={"../v": {"tree": "up"}})


@pytest.mark.slow
def test_a_dataloader_takes_variations(varied_samples, tmp_path, varied):
    import ROOT

    files, loader = [ROOT.TFile(sample.files[0]) for sample in varied_samples[:2]], ROOT.TMVA.DataLoader("d")
    loader.AddVariable("pt")
    loader.AddSignalTree(files[0].Get("T"))
    loader.AddBackgroundTree(files[1].Get("T"))
    loader.PrepareTrainingAndTestTree("", "")
    events = cv.Events.from_dataloader(loader, event_id="event", variations={"a": {"tree": "up"}, "b": {"weight": "w"}})
    result = quiet_run(events, {"bdt": BDT}, tmp_path)
    assert len(stored(result, "a")["bdt"]) == 2 * 1480
    assert stored(result, "b")["weight"][:1500] == pytest.approx(trees_of(0)["T"]["w"])


def test_one_name_in_two_classes_stays_two_samples(varied_samples, tmp_path):
    samples = [replace(sample, name=name) for sample, name in zip(varied_samples, ["mc", "mc", "other"], strict=True)]
    variations = {
        "a": {"weight": "1.1*w", "samples": "signal"},
        "b": {"weight": {"signal": "1.1*w", "background": "1.5*w"}},
    }
    result = quiet_run(read_samples(samples, variations=variations), {"bdt": BDT}, tmp_path / "run")
    for again in (result, cv.load_study(result.directory / "study.yml").run(result.directory, report=False)):
        found = cv.working_points(again)["bdt"][0]["variations"].values()
        changes = [own[f"{side}_yield"]["change"]["value"] for own in found for side in ("signal", "background")]
        assert changes == pytest.approx([0.1, 0, 0.1, 0.5])


@pytest.mark.parametrize("metric", ["ams", "binned_significance"])
def test_a_variation_may_empty_a_category(metric, varied_samples, tmp_path):
    keys = {
        "categories": {"none": "njet==0", "some": "njet>0"},
        "variations": {"more": {"replace": {"njet": "njet+1"}}},
    }
    result = quiet_run(read_samples(varied_samples, **keys), {"bdt": BDT}, tmp_path)
    none, some = (point["variations"]["more"] for point in cv.working_points(result, metric=metric)["bdt"])
    assert none["signal_yield"]["change"]["value"] == -1 and none["significance"]["value"] is None
    assert some["before_cut"]["signal_yield"]["change"]["value"] == pytest.approx(0.5, abs=0.1)
    assert "-100.0" in succeeding("cuts", tmp_path, "--metric", metric).stdout


@pytest.fixture
def jets():
    tree = {"pt": ak.Array([[3.0, 1], [5.0], [7.0, 2]] * 40), "raw": ak.Array([[1.0, 1], [1.0], [1.0, 1]] * 40)}
    with uproot.recreate("jets.root") as file:
        file.mktree("T", {key: column.type.content for key, column in tree.items()}).extend(tree)
    return lambda new: cv.Events.read(
        "jets.root", "jets.root", ["pt[0]", "Sum$(pt)"], variations={"v": {"replace": new}}
    )


def test_an_index_follows_its_list_into_an_expression(jets):
    (block,) = jets({"pt": "2*pt+1"}).variations["v"].samples[0].blocks(False)
    assert block.x[:3].tolist() == [[7, 10], [11, 11], [15, 20]]
    assert '"Sum$(pt)" keeps other elements of pt' in jets({"pt[0]": "2*pt[0]"}).notes[-1]
    with pytest.raises(cv.InputError, match=r'replace each element, as in \{"pt\[0\]"'):
        jets({"pt": "2*raw"})


def test_likely_slips_are_named_by_the_run_and_by_what_reads_it(jets, varied_samples, tmp_path):
    result = quiet_run(jets({"pt[0]": "pt[1]"}), {"bdt": BDT}, tmp_path / "lost")
    assert 'variation v: 40 more entries of "signal" lack a value' in result.warnings[-2]
    variations = {"sfUp": {"weight": "3*sf", "samples": "higgs"}, "sfDown": {"weight": "w"}}
    result = quiet_run(read_samples(varied_samples, variations=variations), {"bdt": BDT}, tmp_path / "factor")
    assert "so a fit would lack sfDown" in result.warnings[0] and "is no factor" in result.warnings[-1]
    assert result.warnings[-1] in cv.templates(result, "fit").warnings
    assert result.warnings[-1] in succeeding("cuts", result.directory).stderr


def test_categories_in_another_order_are_named_as_that(varied_in_categories, varied_samples, tmp_path):
    directory = shutil.copytree(varied_in_categories.directory, tmp_path / "run")
    with pytest.raises(cv.InputError, match="the categories were in the order 0j, j1"):
        quiet_run(read_samples(varied_samples, categories={"j1": "njet==1", "0j": "njet==0"}), {"bdt": BDT}, directory)
