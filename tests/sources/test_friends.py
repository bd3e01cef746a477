"""Friend trees stay in step with their entries."""

from pathlib import Path

import numpy as np
import pytest
import ROOT
from helpers import write_tree

import tmvacv as cv


@pytest.mark.parametrize("kind", ["tree", "chain", "indexed chain"])
def test_friend_without_an_entry_is_refused(kind):
    write_tree("main.root", id=np.arange(100), x=np.arange(100.0))
    write_tree("friend.root", "F", id=2 * np.arange(50), z=np.arange(50.0))
    files = [ROOT.TFile(name) for name in ("main.root", "friend.root")]
    main, friend = (files[0].Get("T"), files[1].Get("F")) if kind == "tree" else (ROOT.TChain("T"), ROOT.TChain("F"))
    if kind != "tree":
        main.Add("main.root")
        friend.Add("friend.root")
    if kind == "indexed chain":
        friend.BuildIndex("id")
    main.AddFriend(friend)
    with pytest.raises(cv.InputError, match=f"its friend F has nothing for entry {1 if 'indexed' in kind else 50}"):
        cv.Events.read(main, main, ["z"])
    main.RemoveFriend(friend)


def test_friend_chain_with_other_file_boundaries_is_read_in_step():
    main, friend = ROOT.TChain("T"), ROOT.TChain("F")
    for index, (start, stop) in enumerate([(0, 30), (30, 100)]):
        main.Add(write_tree(f"main{index}.root", x=np.arange(start, stop, dtype=float)))
        friend.Add(write_tree(f"friend{index}.root", "F", z=-np.arange(50.0 * index, 50 * index + 50)))
    main.AddFriend(friend)
    events = cv.Events.read(main, main, ["x", "z"])
    assert events.x[:100].tolist() == [[i, -i] for i in range(100)]
    main.RemoveFriend(friend)


def test_friends_go_with_their_entries():
    for name, (start, stop) in {"a": (0, 30), "b": (30, 100)}.items():
        write_tree(f"main_{name}.root", x=np.arange(start, stop, dtype=float))
        write_tree(f"friend_{name}.root", "F", z=-np.arange(start, stop, dtype=float))
    write_tree("other.root", "F", z=2 * np.arange(100.0))
    sample = cv.Sample("main_*.root", friends=["friend_*.root", cv.Sample("other.root", name="twice")])
    study = cv.Study(cv.Events.read(sample, sample, ["x", "F.z", "twice.z"]), {"lda": cv.Method("LD")})
    assert study.events.x[:100].tolist() == [[i, -i, 2 * i] for i in range(100)]
    Path("study.yml").write_text(str(study.describe()).replace("None", "null"))
    assert cv.load_study("study.yml").events.fingerprint == study.events.fingerprint
    Path("a.csv").write_text("z\n1\n")
    for friend, message in [
        ("friend_a.root", "signal.friends: .* gives 30 entries for the sample's 100"),
        (cv.Sample(["friend_b.root", "friend_a.root"]), "in another order"),
        ("a.csv", "only TTrees have friends"),
        ("none.root", "signal.friends.files: no file matches"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.Events.read(cv.Sample("main_*.root", friends=friend), sample, ["x"])


def test_friend_saved_with_an_index_is_matched_by_it():
    ids = np.random.default_rng(0).permutation(60)
    write_tree("main.root", id=np.arange(50))
    with ROOT.TFile(write_tree("plain.root", "F", id=ids, z=-1.0 * ids)) as plain, ROOT.TFile("friend.root", "NEW"):
        tree = plain.Get("F").CloneTree()
        tree.BuildIndex("id")
        tree.Write()
    sample = cv.Sample("main.root", friends="friend.root")
    assert cv.Events.read(sample, sample, ["z"]).x[:50, 0].tolist() == [-i for i in range(50)]
