"""The templates, read by ROOT and fitted by pyhf."""

import json
import re
from pathlib import Path

import numpy as np
import pyhf
import pytest
import scipy.stats
import uproot
from helpers import blob_events, succeeding, write_tree
from shared.studies import QUICK, quiet_run
from shared.varied import BDT, VARIATIONS, expected_rows, read_samples, trees_of

import tmvacv as cv

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # pyhf's, about jsonschema
KEYS = ["higgs", "tt bar", "Z+jets_γ"]


def workspace(folder="fit"):
    return pyhf.Workspace(json.loads(Path(folder, "workspace.json").read_text()))


def discovery_significance(space):
    model = space.model()
    pyhf.set_backend("numpy", pyhf.optimize.scipy_optimizer(tolerance=1e-10))
    return scipy.stats.norm.isf(
        pyhf.infer.hypotest(0.0, space.data(model), model, test_stat="q0", return_expected=True)[1]
    )


def histogram(rows, edges, power=1, category=None):
    keep = slice(None) if category is None else rows["category"] == category
    return np.histogram(rows["score"][keep].clip(edges[0], edges[-1]), edges, weights=rows["weight"][keep] ** power)[0]


@pytest.mark.slow
def test_root_reads_each_histogram_with_its_squared_weights(varied_in_categories):
    import ROOT

    result = varied_in_categories
    done, file = cv.templates(result, "fit"), ROOT.TFile("fit/templates.root")
    assert [key.GetName() for key in file.GetListOfKeys()] == ["0j", "j1"]
    for category, (folder, edges) in enumerate(done.edges.items()):
        assert edges == result.categories[folder]["bdt"].validation["binned_significance@6"]["edges"]
        for index, key in enumerate(KEYS):
            btag = {"weight": lambda columns: columns["w"] * columns["sf"]} if index == 1 else {}
            for ending, how in {"": {}, "_jes_down": {"tree": "down"}, "_btag_up": btag}.items():
                found, rows = file.Get(f"{folder}/{key}{ending}"), expected_rows(result, index, **how)
                bins = range(1, found.GetNbinsX() + 1)
                assert [found.GetBinLowEdge(i) for i in bins] == edges[:-1]
                assert [found.GetBinContent(i) for i in bins] == pytest.approx(histogram(rows, edges, 1, category))
                assert [found.GetBinError(i) ** 2 for i in bins] == pytest.approx(histogram(rows, edges, 2, category))


@pytest.mark.parametrize("run", ["varied", "varied_in_categories"])
def test_pyhf_expects_our_significance(run, request):
    done = cv.templates(request.getfixturevalue(run), "fit")
    exact = discovery_significance(workspace().prune(modifier_types=["staterror", "histosys"]))
    uncertain = discovery_significance(workspace().prune(modifier_types=["histosys"]))
    assert done.significance["value"] == pytest.approx(exact, rel=1e-3)
    assert done.with_simulation_error["value"] == pytest.approx(uncertain, rel=0.02) and uncertain < 0.9 * exact


def test_a_pair_moves_the_model_to_its_histograms(varied):
    done, model = cv.templates(varied, "fit", bins=5), workspace().model()
    assert set(model.config.par_order) == {"mu", "jes", "btag", "staterror_all"}
    assert "they lack met_up" in done.warnings[0]
    for tree, pull in (("up", 1), ("down", -1)):
        parameters = model.config.suggested_init()
        parameters[model.config.par_slice("jes").start] = pull
        expected = sum(histogram(expected_rows(varied, index, tree), done.edges["all"]) for index in range(3))
        assert model.expected_actualdata(parameters) == pytest.approx(expected)


def read_datacard(folder="fit"):
    """By the rules of Combine's manual. Gives each column's process number and the uncertainties that it has."""
    lines = [line.split() for line in Path(folder, "datacard.txt").read_text().splitlines() if line[0] not in "#-"]
    found = {key: [line[1:] for line in lines if line[0] == key] for key in {line[0] for line in lines}}
    (channels, bins), (names, numbers), shapes = found["bin"], found["process"], [x for x in lines if x[1] == "shape"]
    assert [int(found[key][0][0]) for key in ("imax", "jmax", "kmax")] == [
        len(channels),
        len(set(names)) - 1,
        len(shapes),
    ]
    assert all(re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII) for word in [*channels, *names, *(x[0] for x in shapes)])
    patterns = {line[1]: line[2:] for line in found["shapes"]}

    def integral(channel, process, systematic=""):
        file, nominal, varied = patterns.get(channel, patterns["*"])
        path = (varied if systematic else nominal).replace("$CHANNEL", channel).replace("$PROCESS", process)
        with uproot.open(Path(folder, file)) as opened:
            return opened[path.replace("$SYSTEMATIC", systematic)].values().sum()

    assert list(map(float, found["observation"][0])) == pytest.approx([integral(each, "data_obs") for each in channels])
    columns = {}
    for column, place in enumerate(zip(bins, names, strict=True)):
        assert float(found["rate"][0][column]) == pytest.approx(integral(*place))
        own = {x[0]: [integral(*place, x[0] + end) for end in ("Up", "Down")] for x in shapes if x[2 + column] == "1"}
        columns[place] = int(numbers[column]), own
    return columns


def test_the_datacard_names_histograms_that_exist(varied_in_categories):
    succeeding("templates", varied_in_categories.directory, "-o", "fit", "--bins", "0j=3", "--bins", "j1=-1,0,1")
    columns = read_datacard()
    numbers = {"higgs": 0, "tt_bar": 1, "Z_jets": 2}
    assert {place: number for place, (number, _) in columns.items()} == {
        (channel, name): number for channel in ("bin_0j", "j1") for name, number in numbers.items()
    }
    assert [list(columns["j1", name][1]) for name in numbers] == [["jes"], ["jes", "btag"], ["jes"]]
    up, down = columns["j1", "tt_bar"][1]["btag"]
    assert up / down == pytest.approx(1.1**2, rel=0.02) and workspace().channel_nbins == {"0j": 3, "j1": 2}


@pytest.mark.slow
def test_names_stay_text(varied_samples, tmp_path):
    names = ["rate", "a\n# b $CHANNEL {x}", "a-b CHANNEL x"]
    samples = [cv.Sample(sample.files, tree="T", name=name) for sample, name in zip(varied_samples, names, strict=True)]
    variations = {f"{stem}_{end}": {"tree": end} for stem in ("mu", "lumi", "r", "1st") for end in ("up", "down")}
    cv.templates(quiet_run(read_samples(samples, variations=variations), {"bdt": BDT}, tmp_path), "fit")
    columns = read_datacard()
    assert [name for _, name in columns] == ["process_rate", "a_b_CHANNEL_x", "a_b_CHANNEL_x_2"]
    assert list(columns["all", "process_rate"][1]) == ["mu", "lumi", "variation_r", "variation_1st"]
    assert workspace().samples == sorted(names) and len(workspace().model().config.par_order) == 6


def test_two_histograms_of_one_name_are_refused(varied_samples, tmp_path):
    samples = [*varied_samples[:2], cv.Sample(varied_samples[2].files, tree="T", name="higgs_met_up")]
    result = quiet_run(read_samples(samples, variations={"met_up": VARIATIONS["met_up"]}), {"bdt": BDT}, tmp_path)
    with pytest.raises(cv.InputError, match='two histograms would be called "higgs_met_up"'):
        cv.templates(result, "fit")
    assert not Path("fit").exists()


def test_data_enter_only_on_request_and_get_the_cut_and_the_routed_model(varied_in_categories, varied_samples):
    result, path = varied_in_categories, varied_samples[1].files[0]
    edges = cv.templates(result, "blind").edges["j1"]
    expected = sum(histogram(expected_rows(result, index), edges, category=1) for index in range(3))
    assert workspace("blind").observations["j1"] == pytest.approx(expected)
    succeeding("templates", result.directory, "-o", "fit", "--data", path, "--tree", "up")
    rows = expected_rows(result, 1, "up")
    assert workspace().observations["j1"] == histogram(rows, edges, 0, category=1).tolist()
    cv.templates(result.categories["j1"], "alone", data=cv.Sample(path, tree="up"))
    assert workspace("alone").observations == {"all": workspace().observations["j1"]}
    assert read_datacard() == read_datacard("blind") and "Asimov" not in Path("fit/datacard.txt").read_text()


@pytest.mark.parametrize("has_id", [True, False])
def test_training_events_among_the_data_keep_their_member(has_id, varied_samples, tmp_path):
    """The study may have an id that the data lack."""
    events = read_samples(varied_samples, event_id="event" if has_id else None, variations=None)
    result, columns = quiet_run(events, {"bdt": BDT}, tmp_path), trees_of(1)["T"]
    data = write_tree("data.root", met=columns["met"][::-1], pt=columns["pt"][::-1])
    edges = cv.templates(result, "fit", data=data).edges["all"]
    assert workspace().observations["all"] == np.histogram(result.scores["bdt"][events.sample == 1], edges)[0].tolist()


def test_empty_and_negative_bins_and_events_outside_are_named(varied_samples, tmp_path):
    negative = cv.Sample(varied_samples[2].files, tree="T", weight="0.1*(1-2*(pt>1))", name="nlo")
    result = quiet_run(read_samples([*varied_samples[:2], negative], variations=None), {"bdt": BDT}, tmp_path)
    said = "\n".join(cv.templates(result, "fit", bins=[-0.9, 0, 1, 2]).warnings)
    assert "all: bin 3 (1.0 to 2.0) is empty in higgs, tt bar, nlo" in said
    assert "all: bin 2 (0.0 to 1.0) is negative in nlo" in said
    assert "no background in bin 3" in said and f"leave out {(result.scores['bdt'] < -0.9).sum():,} events" in said


def test_several_classes_give_one_output_after_a_veto(classes):
    names, scores = list(classes.task.classes), classes.scores
    cv.templates(classes, "fit", method="bdt", signal=names[1], veto={names[0]: 0.4}, bins=[0, 0.4, 1])
    for sample in workspace()["channels"][0]["samples"]:
        index = [each["name"] for each in classes.summary["events"]["samples"]].index(sample["name"])
        rows = (scores["sample"] == index) & (scores[f"bdt_{names[0]}"] < 0.4)
        expected = np.histogram(scores[f"bdt_{names[1]}"][rows], [0, 0.4, 1], weights=scores["weight"][rows])[0]
        assert sample["data"] == pytest.approx(expected)
        assert (sample["modifiers"][0]["name"] == "mu") == (scores["label"][rows][0] == 1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"bins": [0.5, 0.2]}, "bins: expected a number of bins, or rising edges"),
        ({"bins": 0.5}, "bins: expected a whole number"),
        ({"bins": 10**6}, "at most 100"),
        ({"bins": [3, 4]}, "no background between these edges"),
        ({"bins": {"j7": 3}}, '"j7" is not known'),
        ({"data": "absent.root"}, "data.files: no file matches"),
        ({"output": "fit.root"}, "becomes a folder"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(keywords, message, varied):
    with pytest.raises(cv.InputError, match=message):
        cv.templates(varied, **{"output": "fit"} | keywords)
    assert not list(Path().iterdir())


def test_files_are_replaced_only_on_request(varied):
    cv.templates(varied, "fit", bins=2)
    with pytest.raises(cv.InputError, match="--overwrite"):
        cv.templates(varied, "fit", bins=3)
    cv.templates(varied, "fit", bins=3, overwrite=True)
    assert workspace().channel_nbins == {"all": 3}


def test_a_model_that_has_seen_every_event_is_refused(tmp_path):
    with pytest.raises(cv.InputError, match="has trained on every event"):
        cv.templates(quiet_run(blob_events(), {"m": QUICK}, tmp_path, split=cv.Bootstrap(3, test=0)), "fit")
