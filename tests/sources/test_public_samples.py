"""Real files from experiments."""

import subprocess
import sys

import awkward as ak
import numpy as np
import pytest
import ROOT
import uproot
from helpers import PUBLIC_DATA, needs_public_data, succeeding

import tmvacv as cv

pytestmark = pytest.mark.slow


@needs_public_data
def test_nanoaod():
    paths = [PUBLIC_DATA / "nanoaod" / name for name in ("ttbar2015.root", "nano_dy.root")]
    samples = [cv.Sample(path, tree="Events", weight="genWeight") for path in paths]
    events = cv.Events.read(*samples, ["MET_pt", "Alt$(Jet_pt[0],0)"], event_id="event")
    raw = uproot.open(paths[0])["Events"].arrays(["Jet_pt", "event", "genWeight"])
    assert events.event_id[:200].tolist() == raw.event.tolist()
    assert events.weight[:200].tolist() == raw.genWeight.tolist()
    assert events.x[:200, 1].tolist() == ak.fill_none(ak.firsts(raw.Jet_pt), 0).tolist()


@needs_public_data
def test_higgsml_csv_files_give_the_events_of_the_root_file():
    folder = PUBLIC_DATA / "higgsml"
    succeeding("init", "--signal", folder / "signal.csv", "--background", folder / "background.csv")
    events = cv.load_study("study.yml").events
    names = events.source["variables"]
    assert len(names) == 30 and all(name.startswith(("DER_", "PRI_")) for name in names)
    trees = [cv.Sample(folder / "higgsml.root", tree=side, weight="Weight") for side in ("signal", "background")]
    theirs = cv.Events.read(*trees, names, event_id="EventId")
    assert np.array_equal(events.x, theirs.x) and np.array_equal(events.event_id, theirs.event_id)
    np.testing.assert_allclose(events.weight, theirs.weight, rtol=1e-7)


@needs_public_data
def test_nanoaod_as_rntuple():
    path = PUBLIC_DATA / "nanoaod" / "ttbar2015_rntuple.root"
    events = cv.Events.read(path, path, ["nJet/2", "Sum$(Jet_pt*(abs(Jet_eta)<2.4))"], event_id="event")
    pt, eta, ids = (uproot.open(path)["Events"][name].array() for name in ("Jet_pt", "Jet_eta", "event"))
    np.testing.assert_allclose(events.x[:10].T, [ak.num(pt) / 2, ak.sum(pt[abs(eta) < 2.4], axis=1)], rtol=1e-6)
    assert events.event_id[:10].tolist() == ids.tolist()


@needs_public_data
def test_objects_without_a_dictionary_do_not_crash():
    path = str(PUBLIC_DATA / "nanoaod" / "objects_without_dictionary.root")
    code = "import sys, tmvacv as cv; s = cv.Sample(sys.argv[1], tree='Events')\n"
    code += "print(cv.Events.read(s, s, ['Sum$(abs(Muon.pt))']).x[0, 0]); cv.Events.read(s, s, ['triggerBits[2]'])"
    ran = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=False)
    assert ran.returncode == 1 and "InputError" in ran.stderr
    if ROOT.gROOT.GetVersionInt() < 64000:  # later versions refuse every member of a collection with such a bitset
        assert float(ran.stdout) == pytest.approx(28.07075) and "std::bitset" in ran.stderr
