"""apply scores every entry with a member that did not train on it, with or without an event id."""

import shutil

import numpy as np
import pytest
import uproot
from click.testing import CliRunner
from helpers import write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv
from tmvacv.report.conclusion import conclusion

pytestmark = pytest.mark.slow


NAMES = list("abcde")
DEEP = cv.BDT(engine="fast", BoostType="Grad", NTrees=100, MaxDepth=7, MinNodeSize=0.1, Shrinkage=0.5)


def columns(count, shift, seed):
    x = np.random.default_rng(seed).normal(shift, 1, (len(NAMES), count)).astype(np.float32)
    return dict(zip(NAMES, x, strict=True))


def study(events, directory, split=None):
    return cv.Study(events, {"m": DEEP}, split=split or cv.KFold(3), importance=False).run(
        directory, report=False, quiet=True
    )


def applied(model, path, **keywords):
    done = cv.apply(model, path, "out.root", overwrite=True, **keywords)
    with uproot.open("out.root") as file:
        return file["scores"].arrays(library="np"), done.warnings


@pytest.fixture(scope="module")
def sidebands(tmp_path_factory):
    """The data have no signal, and their mass is independent of the inputs."""
    folder = tmp_path_factory.mktemp("sidebands")
    data = columns(16_000, 0, 1) | {"mass": np.random.default_rng(2).uniform(-1, 1, 16_000)}
    background = cv.Sample(write_tree(folder / "data.root", **data), cut="abs(mass)>0.5")
    events = cv.Events.read(write_tree(folder / "signal.root", **columns(1500, 0.7, 3)), background, NAMES)
    return folder, data, study(events, folder / "run")


def test_sidebands_predict_the_window_with_the_routed_score_and_not_with_the_average(sidebands):
    folder, data, result = sidebands
    scores, (warning,) = applied(result.directory, folder / "data.root")
    window = np.abs(data["mass"]) <= 0.5

    def excess(score):
        passes = score > np.quantile(score[window], 0.97)
        seen, predicted = passes[window].sum(), passes[~window].mean() * window.sum()
        return (seen - predicted) / np.sqrt(seen + predicted)

    assert abs(excess(scores["m"])) < 3 and excess(scores["m_average"]) > 6
    assert "use m for these and for every sample that you compare with them" in warning
    known = result.scores["label"] == 0
    np.testing.assert_array_equal(scores["m"][result.scores["entry"][known]], result.scores["m"][known])


def test_a_new_entry_gets_one_member_wherever_it_stands_and_all_members_get_their_share(sidebands):
    folder, data, result = sidebands
    whole, order = applied(result.directory, folder / "data.root")[0]["m"], np.arange(16_000)[::-3]
    skim = write_tree("skim.root", **{name: column[order] for name, column in data.items()})
    np.testing.assert_array_equal(applied(result["m"].routed.path, skim)[0]["score"], whole[order])
    window = np.abs(data["mass"]) <= 0.5
    for member in result["m"].members:
        assert np.mean(member.predict(data)[window] == whole[window]) == pytest.approx(1 / 3, abs=0.03)


def test_events_with_equal_inputs_keep_their_own_folds(tmp_path):
    table = {name: column.round() for name, column in columns(900, np.arange(900) % 2, 4).items()}
    path = write_tree("counts.root", y=np.arange(900) % 2, **table)
    result = study(cv.Events.read(samples=path, label="y", variables=NAMES[:3]), tmp_path)
    np.testing.assert_array_equal(applied(tmp_path, path)[0]["m"][result.scores["entry"]], result.scores["m"])


def test_the_advice_is_the_routed_model_for_all_samples(sidebands):
    result = sidebands[2]
    assert "use models/m/routed.weights.xml for all samples, data included" in conclusion(result)["Which file"]
    assert "models/m/routed.weights.xml" in result.table()


def test_a_routed_file_without_its_run_says_what_it_needs(sidebands):
    folder, _, result = sidebands
    with pytest.raises(cv.InputError, match="apply the run directory"):
        cv.apply(shutil.copy(result["m"].routed.path, "."), folder / "data.root", "out.root")


@pytest.mark.parametrize("blocks", [False, True])
def test_a_training_event_is_known_by_its_id_or_by_its_inputs(blocks, tmp_path):
    label, ids = np.arange(900) // 450, 2**40 + 7 * np.arange(900)
    nominal = columns(900, label, 5)
    events = cv.Events.read(
        samples=write_tree("nominal.root", y=label, event=ids, **nominal), label="y", variables=NAMES, event_id="event"
    )
    result = study(events, tmp_path, cv.KFold(3, blocks=blocks))
    order = np.argsort(result.scores["entry"])
    fold, trained = result.scores["fold"][order], (~result.scores["is_test"]).sum()

    varied = {name: 1.02 * column for name, column in nominal.items()}
    scores, (warning,) = applied(tmp_path, write_tree("up.root", event=ids, **varied))
    np.testing.assert_array_equal(scores["m"], result["m"].routed.predict(varied, fold=fold))
    assert warning.startswith(f"{trained} of 900 entries have the id of events that m_average trained on")
    assert "have the id of" in applied(result["m"].average.path, "up.root")[1][0]
    assert not applied(tmp_path, write_tree("data.root", event=ids + 1, **columns(900, 0, 6)))[1]

    scores, warnings = applied(tmp_path, write_tree("bare.root", **nominal))
    np.testing.assert_array_equal(scores["m"], result.scores["m"][order])
    assert 'are in files without "event"' in warnings[0]
    assert "but another id" in applied(tmp_path, write_tree("shifted.root", event=ids[::-1], **nominal))[1][0]
    with pytest.raises(cv.InputError, match="must not be negative"):
        applied(tmp_path, write_tree("negative.root", event=-ids, **nominal))


def test_two_trees_are_refused_where_only_one_is_read(sidebands):
    words = [
        "init",
        "draft",
        "--signal",
        str(sidebands[0] / "signal.root"),
        "--background",
        str(sidebands[0] / "data.root"),
        "--tree",
        "T",
    ]
    ran = CliRunner().invoke(tmvacv, [*words, "--tree=up"])
    assert ran.exit_code == 2 and "--tree: is given as T and as up" in ran.stderr
    assert CliRunner().invoke(tmvacv, [*words, "--tree", "T"]).exit_code == 0


def test_entry_numbers_of_a_skim_do_not_misroute_the_whole_file(sidebands, tmp_path):
    folder, data, _ = sidebands
    kept = np.flatnonzero(np.abs(data["mass"]) > 0.5)
    skim = write_tree("skim.root", **{name: column[kept] for name, column in data.items()})
    result = study(cv.Events.read(folder / "signal.root", skim, NAMES, event_id="Entry$"), tmp_path)
    scores, warnings = applied(tmp_path, folder / "data.root")
    np.testing.assert_array_equal(scores["m"][kept], result.scores["m"][result.scores["label"] == 0])
    assert "they get their own member here, but not in a Reader" in warnings[0]


@pytest.mark.parametrize("change", [lambda x: x.round(4), lambda x: 1.005 * x])
def test_rounded_or_varied_events_are_pointed_out_in_a_study_without_ids(change, sidebands):
    _, data, result = sidebands
    path = write_tree("changed.root", **{name: change(column) for name, column in data.items()})
    for model in (result.directory, result["m"].average.path):
        assert applied(model, path)[1][0].startswith("many entries are the study's events with slightly other inputs")
    assert "the study has no event_id" in applied(result.directory, path, event_id="Entry$")[1][1]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_new_events_are_not_taken_for_varied_ones(count, tmp_path):
    label = np.arange(3000) % 2
    path = write_tree("old.root", y=label, **columns(3000, label, 7))
    study(cv.Events.read(samples=path, label="y", variables=NAMES[:count]), tmp_path)
    warnings = applied(tmp_path, write_tree("new.root", **columns(5000, 0, 8)))[1]
    assert not any("slightly other inputs" in warning for warning in warnings)
