"""TMVA.root, as the stock GUI's macros read it."""

import re
import shutil
import subprocess

import numpy as np
import pytest
import uproot

pytestmark = pytest.mark.slow


MACRO = """
void gui(const char *file) {
   for (int view = 0; view < 4; ++view) TMVA::mvas("dataset", file, (TMVA::HistType)view);
   TMVA::efficiencies("dataset", file);
   TMVA::efficiencies("dataset", file, 3);
   TMVA::variables("dataset", file);
   TMVA::correlations("dataset", file);
   auto *tree = TFile::Open(file)->Get<TTree>("dataset/TestTree");
   printf("signal rows %lld\\n", tree->GetEntries("className==\\"Signal\\" && classID==0"));
}
"""


@pytest.mark.parametrize("which", ["result", "no_test_set"])
def test_stock_tmvagui_macros_draw_everything_and_see_only_real_overtraining(which, request, empty_working_directory):
    result = request.getfixturevalue(which)
    shutil.copy(result.directory / "TMVA.root", ".")
    (empty_working_directory / "gui.C").write_text(MACRO)
    ran = subprocess.run(["root", "-l", "-b", "-q", 'gui.C("TMVA.root")'], capture_output=True, text=True, check=True)
    assert "not available" not in ran.stdout and "Problem" not in ran.stdout
    assert "Error" not in ran.stderr
    drawn = {path.stem for path in (empty_working_directory / "dataset" / "plots").glob("*.png")}
    assert {
        f"{view}_deep{role}" for view in ("mva", "proba", "rarity", "overtrain") for role in ("", "_best", "_fold1")
    } <= drawn
    assert {"rejBvsS", "invBeffvsSeff", "variables_id_c1", "CorrelationMatrixS", "CorrelationMatrixB"} <= drawn
    assert int(re.search(r"signal rows (\d+)", ran.stdout)[1]) > 200
    printed = dict(re.findall(r"containing MVA_(\w+)_S/_B\n(?:--- .*\n){4}--- Goodness .*: (\S+)", ran.stdout))
    assert all(float(printed[title]) < 0.005 for title in ("deep", "deep_best", "deep_fold1"))
    assert all(float(printed[title]) > 0.05 for title in ("sound", "sound_best", "sound_fold1"))


def test_tmvagui_file_holds_the_right_numbers(result, events):
    file, scores = uproot.open(result.directory / "TMVA.root")["dataset"], result.scores
    test, tree = scores["is_test"], file["TestTree"].arrays(library="np")
    assert file["TrainTree"].num_entries == (~test).sum()
    np.testing.assert_allclose(tree["sound"], scores["sound_average"][test], atol=1e-6)
    np.testing.assert_array_equal(tree["_y"], events.x[test, 1])
    curves = file["Method_sound/sound"]
    signal = tree["classID"] == 0
    wins = tree["sound"][signal, None] > tree["sound"][~signal]
    auc = np.average(wins, weights=np.outer(tree["weight"][signal], tree["weight"][~signal]))
    assert curves["MVA_sound_rejBvsS"].values().mean() == pytest.approx(auc, abs=3e-3)
    efficiency, edges = curves["MVA_sound_effS"].to_numpy()
    assert efficiency[6000] == pytest.approx(
        np.average(tree["sound"][signal] >= edges[6000], weights=tree["weight"][signal])
    )
    np.testing.assert_allclose(np.cumsum(curves["MVA_sound_Rarity_B"].values()) / 40, np.arange(1, 41) / 40, atol=0.02)
    rows = ~test & (events.label == 1)
    x = events.x[rows] - np.average(events.x[rows], axis=0, weights=events.weight[rows])
    covariance = (x.T * events.weight[rows]) @ x
    assert file["CorrelationMatrixS"].values()[0, 1] == round(
        100 * covariance[0, 1] / np.sqrt(np.prod(np.diag(covariance)))
    )
