"""Events from trees: their values, weights and ids, and the requests that are refused."""

import awkward as ak
import numpy as np
import pytest
import ROOT
import uproot
from helpers import write_tree

import tmvacv as cv

COUNT = 60


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees [1]")
    for seed, name in enumerate(["sig", "bkg_1", "bkg_2"]):
        random = np.random.default_rng(seed)
        jets = random.integers(0, 4, COUNT)
        columns = {
            "met": random.exponential(30, COUNT).astype(np.float32),
            "k": random.integers(1, 9, COUNT).astype(np.int32),
            "b": random.normal(size=COUNT),
            "tag": random.normal(size=COUNT),
            "b-tag": random.random(COUNT),
            "w": random.normal(1, 1, COUNT),
            "event": (2**62 + 1 + seed * COUNT + np.arange(COUNT)).astype(np.uint64),
            "jet_pt": ak.unflatten(random.exponential(50, jets.sum()).astype(np.float32), jets),
        }
        with uproot.recreate(folder / f"{name}.root") as file:
            types = {key: column.dtype if key != "jet_pt" else "var * float32" for key, column in columns.items()}
            file.mktree("dir/T", types).extend(columns)
    return folder


def stored(files, *names):
    return ak.concatenate([uproot.open(files / f"{name}.root")["dir/T"].arrays() for name in names])


def read(files, variables=("met",), sample=None, **keywords):
    signal = cv.Sample("sig.root", **{"tree": "dir/T"} | (sample or {}))
    return cv.Events.read(signal, cv.Sample("bkg_*.root"), variables, folder=files, **keywords)


def test_values_weights_and_dropped_events_are_tmvas(files):
    variables = [
        "k^2",
        "k/2",
        "lead := jet_pt[0]",
        "Alt$(jet_pt[1],-1)",
        "Sum$(jet_pt)",
        "TMath::Log(met + 1)",
        "sqrt(b)",
    ]
    cut, weight = "met>5 && k!=3", "w*k"
    chains = [ROOT.TChain("dir/T") for _ in range(2)]
    for chain, names in zip(chains, (["sig"], ["bkg_1", "bkg_2"]), strict=True):
        for name in names:
            chain.AddFile(str(files / f"{name}.root"))
    samples = [cv.Sample(chain, weight=weight, scale=0.5) for chain in chains]
    events = cv.Events.read(*samples, variables, cut=cut)

    loader = ROOT.TMVA.DataLoader("oracle")
    for variable in variables:
        loader.AddVariable(variable, "F")
    loader.AddSignalTree(chains[0], 0.5)
    loader.AddBackgroundTree(chains[1], 0.5)
    loader.SetWeightExpression(weight)
    loader.PrepareTrainingAndTestTree(ROOT.TCut(cut), "SplitMode=Block:NormMode=None")
    data = loader.GetDataSetInfo().GetDataSet()
    theirs = [
        [*event.GetValues(), 1 - event.GetClass(), event.GetOriginalWeight()]
        for kind in (ROOT.TMVA.Types.kTraining, ROOT.TMVA.Types.kTesting)
        for event in data.GetEventCollection(kind)
    ]
    ours = {
        tuple(row): weight for row, weight in zip(np.column_stack([events.x, events.label]), events.weight, strict=True)
    }
    assert len(ours) - 2 <= len(theirs) <= len(ours)  # TMVA halves each class, and may lose the odd event
    for *row, weight in theirs:
        assert ours[tuple(row)] == pytest.approx(weight, rel=1e-6)

    raw = stored(files, "bkg_1", "bkg_2")
    passes, has_jet = (raw.met > 5) & (raw.k != 3), ak.num(raw.jet_pt) > 0
    assert events.yields[1].dropped == {
        f'fail the cut "{cut}"': ak.sum(~passes),
        'lack a value for the variable "jet_pt[0]"': ak.sum(passes & ~has_jet),
    }
    np.testing.assert_array_equal(events.entry[events.label == 0], np.flatnonzero(passes & has_jet))


def test_globs_sample_cuts_ids_and_spectators(files):
    events = read(
        files, ["b-tag", "b - tag*1"], {"cut": "k>4", "name": "Higgs"}, event_id="event", spectators=["m := b"]
    )
    signal = stored(files, "sig")
    raw = ak.concatenate([signal[signal.k > 4], stored(files, "bkg_1", "bkg_2")])
    np.testing.assert_array_equal(events.x[:, 0], np.float32(raw["b-tag"]))
    np.testing.assert_array_equal(events.x[:, 1], np.float32(raw.b - raw.tag))
    assert events.event_id.tolist() == raw.event.tolist()
    np.testing.assert_array_equal(events.spectators["m"], raw.b)
    np.testing.assert_array_equal(events.entry[events.label == 0], np.arange(2 * COUNT))
    assert [sample.name for sample in events.yields] == ["Higgs", "background"]


def test_live_tree_is_read_and_left_usable(files):
    file = ROOT.TFile(str(files / "sig.root"))
    tree = file.Get("dir/T")
    tree.SetAlias("twice", "2*met")
    events = cv.Events.read(tree, cv.Sample(tree, cut="k>4"), ["twice"])
    np.testing.assert_array_equal(events.x[:COUNT, 0], 2 * stored(files, "sig").met)
    assert tree.GetEntries("k>4") == len(events) - COUNT


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (
            {"variables": ["jet_pt"]},
            r'variable "jet_pt" has several values per event; use jet_pt\[0\] or Sum\$\(jet_pt\)',
        ),
        ({"cut": "jet_pt>30"}, r'cut "jet_pt>30" has several values per event; use jet_pt\[0\]'),
        ({"variables": ["2*mett"]}, 'no branch "mett"; did you mean "met"'),
        ({"cut": "k>1 and met>3"}, "write &&"),
        ({"variables": ["met+"]}, 'variable "met\\+" is not valid'),
        ({"variables": ["max(met", "k)"]}, "unbalanced brackets"),
        ({"variables": ["met", "m := met"]}, "repeats"),
        ({"variables": ["met", "k>0"]}, '"k>0" is 1 in every event'),
        ({"variables": ['"text"']}, "is text or an object"),
        ({"variables": ["exp(met*10)"]}, 'NaN or infinite values: variable "exp'),
        ({"variables": []}, "variables: the list is empty"),
        ({"spectators": ["weight := w"]}, "scores.root has its own"),
        ({"event_id": "met"}, "must be a whole number"),
        ({"event_id": "-k"}, "must not be negative"),
        ({"sample": {"tree": "dir/t"}}, 'signal.tree: .* has no tree "dir/t"; did you mean "dir/T"'),
        ({"sample": {"weight": "ww"}}, 'weight "ww": .* no branch'),
        ({"sample": {"cut": "k>99"}}, "signal: no event is left: of its entries, 60 fail the sample's cut"),
        ({"sample": {"scale": -1}}, "signal: the weights sum to -60"),
    ],
)
def test_bad_requests_are_named_and_root_stays_quiet(keywords, message, files, capfd):
    with pytest.raises(cv.InputError, match=message):
        read(files, **keywords)
    assert capfd.readouterr() == ("", "")


def test_bad_files_are_named(files, tmp_path):
    whole = (files / "sig.root").read_bytes()
    (tmp_path / "short.root").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.root").write_text("met\n1\n" * 200)
    for given, message in [
        (tmp_path / "short.root", "short.root"),
        (tmp_path / "text.root", "not a ROOT file"),
        (tmp_path / "none*.root", "no file matches"),
        (tmp_path, "it is a folder"),
        ([files / "sig.root", files / "sig.root"], "listed twice"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.Events.read(cv.Sample(given), files / "bkg_1.root", ["met"])


def test_float_event_id_is_taken_only_while_it_is_exact():
    path = write_tree("a.root", x=np.arange(9.0), small=np.float32(np.arange(9)), big=np.float32(10**8 + np.arange(9)))
    assert cv.Events.read(path, path, ["x"], event_id="small*100000000").event_id[8] == 8 * 10**8
    with pytest.raises(cv.InputError, match='"big" is a Float_t'):
        cv.Events.read(path, path, ["x"], event_id="big")


def test_overlapping_samples_are_pointed_out(files):
    background = [cv.Sample("bkg_*.root"), cv.Sample("bkg_1.root", cut="k>0")]
    events = cv.Events.read("sig.root", background, ["met", "b"], event_id="event", folder=files)
    assert any("60 events are in two samples" in warning for warning in cv.Study(events, {"bdt": cv.BDT()}).warnings)
