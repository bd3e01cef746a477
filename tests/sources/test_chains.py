"""Chains whose files are missing, repeated or unlike."""

import numpy as np
import pytest
import ROOT
from helpers import write_tree

import tmvacv as cv


def test_chain_whose_later_file_lacks_a_branch_is_refused():
    chain = ROOT.TChain("T")
    chain.Add(write_tree("a.root", x=np.arange(5.0), y=np.arange(5.0)))
    chain.Add(write_tree("b.root", x=np.arange(5.0)))
    with pytest.raises(cv.InputError, match='no branch "y"'):
        cv.Events.read(chain, chain, ["x", "y"])


def test_chain_with_a_missing_or_repeated_file_is_refused_every_time():
    for second, message in (("gone.root", 'cannot open "gone.root"'), ("a.root", "lists a file twice")):
        chain = ROOT.TChain("T")
        chain.Add(write_tree("a.root", x=np.arange(5.0)))
        chain.Add(second)
        chain.GetEntries()
        for _ in range(2):
            with pytest.raises(cv.InputError, match=message):
                cv.Events.read(chain, chain, ["x"])
