"""The friend trees that apply writes."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from shared.jets import expected, friend

import tmvacv as cv
from tmvacv.cli.main import tmvacv


def test_apply_writes_one_entry_for_each_and_says_what_was_trained_on(jets, monkeypatch):
    folder, inputs, result = jets
    monkeypatch.setattr("tmvacv.deploy.friend_trees._CHUNK", 250)
    monkeypatch.setattr("tmvacv.deploy.friend_trees._MOST_KEPT", 1)  # later files are opened again
    files = [str(folder / f"{name}.root") for name in ("data", "sig")]
    ran = CliRunner().invoke(tmvacv, ["apply", str(result.directory), *files, "--tree", "T", "-o", "out.root"])
    x, ids = (np.concatenate(pair) for pair in zip(inputs["data"], inputs["sig"], strict=True))
    scores = friend("out.root")
    np.testing.assert_allclose(scores["BDT"], expected(result["BDT"].routed, x, ids % 3), atol=1e-12)
    np.testing.assert_allclose(scores["BDT_average"], expected(result["BDT"].average, x), atol=1e-12)
    trained = (~result.scores["is_test"] & (result.scores["label"] == 1)).sum()
    assert f"{trained} of 1,200 entries have the inputs of events that BDT_average trained on" in ran.stderr
    assert f"{np.isnan(x).any(axis=1).sum()} of 1,200 entries lack an input" in ran.stderr


def test_apply_with_a_weight_file_and_a_friend_for_each_input(jets):
    folder, inputs, result = jets
    done = cv.apply(result["BDT"].routed.path, [folder / "data.root", folder / "sig.root"], "friends")
    assert [path.name for path in done.outputs] == ["data.scores.root", "sig.scores.root"] and len(done.warnings) == 1
    x, ids = inputs["sig"]
    np.testing.assert_allclose(friend(done.outputs[1])["score"], expected(result["BDT"].routed, x, ids % 3), atol=1e-12)
    assert len(cv.apply(result["BDT"].best.path, folder / "data.root", "a.root").warnings) == 1
    assert "trained on" in cv.apply(result["BDT"].best.path, folder / "sig.root", "b.root").warnings[1]


def test_apply_loses_no_file(jets):
    folder, _, result = jets
    Path("kept.root").write_text("mine")
    result["BDT"].routed.save("routed.weights.xml")
    for arguments, message in [
        ((result.directory, folder / "sig.root", "kept.root"), "exists"),
        ((result.directory, folder / "sig.root", folder / "sig.root"), "is an input"),
        ((result.directory, [folder / "sig.root", result.directory / "scores.root"], "new.root"), "several trees"),
        (("routed.weights.xml", folder / "sig.root", "new.root"), "needs the expression for the event id"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.apply(*arguments)
    assert (
        sorted(path.name for path in Path().iterdir()) == ["kept.root", "routed.weights.xml"]
        and Path("kept.root").read_text() == "mine"
    )


def test_apply_warns_when_a_wildcard_chain_would_have_another_order(jets):
    import ROOT

    folder, _, result = jets
    Path("a.root").symlink_to(folder / "data.root")
    Path("B.root").symlink_to(folder / "sig.root")
    chain = ROOT.TChain("T")
    chain.Add("*.root")
    order = [Path(file.GetTitle()).name for file in chain.GetListOfFiles()]
    for files, output, warns in ((order, "1.root", False), (order[::-1], "2.root", True), (order[::-1], "each", False)):
        assert any("order" in text for text in cv.apply(result.directory, files, output).warnings) == warns
