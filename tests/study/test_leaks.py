"""Warnings of duplicates, and of inputs that give the label away."""

import re

import numpy as np
import pytest
from helpers import PUBLIC_DATA, needs_public_data, write_tree

import tmvacv as cv


def warnings(x, label, split=None, **keywords):
    events = cv.Events.from_arrays(x, label, **keywords)
    return cv.Study(events, {"bdt": cv.BDT()}, split=split).warnings


def sample(count=2000, width=4, seed=1):
    events = cv.toys.Gaussians(width).draw(count, seed)
    return events.x.astype(float), events.label


@pytest.mark.parametrize("split", [cv.KFold(), cv.HoldOut(), cv.LeaveOneOut()], ids=str)
def test_duplicates_are_counted_unless_an_id_keeps_them_together(split):
    x, label = sample(400)
    rows = np.random.default_rng(0).permutation(np.r_[0:400, 0:100])
    events = cv.Events.from_arrays(x[rows], label[rows])
    folds = split.realise(events, 1)
    side = np.where(folds.is_test, -2, np.arange(500) if folds.kind == "LeaveOneOut" else folds.fold)
    count = sum(2 for row in range(100) if len(set(side[rows == row])) == 2)
    (warning,) = warnings(x[rows], label[rows], split)
    assert warning.startswith(f"{count} rows have an exact duplicate") and "event_id" in warning
    assert not warnings(x[rows], label[rows], split, event_id=rows)


@pytest.mark.parametrize("width", [2, 10])
def test_near_duplicates_are_counted_unless_blocks_or_ids_keep_them_together(width):
    x, label = sample(1000, width)
    x, label = np.repeat(x, 2, axis=0) + np.random.default_rng(0).normal(0, 0.01, (2000, width)), np.repeat(label, 2)
    (warning,) = warnings(x, label)
    assert 750 < int(warning.split()[0]) < 900 and "blocks: true" in warning
    assert not warnings(x, label, cv.KFold(blocks=True))
    assert not warnings(x, label, event_id=np.arange(2000) // 2)


@pytest.mark.parametrize(
    "leak", [lambda y, z: y + 0.1 * z, lambda y, z: -y, lambda y, z: np.sign(z) * (1 - y) + 0.01 * z]
)
def test_an_input_that_gives_the_label_away_is_named(leak):
    x, label = sample()
    x[:, 2] = leak(label, x[:, 2])
    (warning,) = warnings(x, label)
    assert warning.startswith('the variable "x2" separates')


CLEAN = {
    "plain": lambda x: x,
    "one variable": lambda x: x[:, :1],
    "two variables": lambda x: x[:, :2],
    "counts": lambda x: np.round(x),
    "two decimals": lambda x: x[:, :2].round(2),
    "one decimal": lambda x: x.round(1),
    "correlated counts": lambda x: np.round(3 * (x[:, :1] + 0.1 * x)),
    "defaults": lambda x: np.where(x[:, :1] > 1, -999, x),
    "mixed defaults": lambda x: np.where(x[:, :1] > 1, [-999, 0, -1, 0], x),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("count", [300, 30_000])
@pytest.mark.parametrize("ordered", [False, True])
def test_clean_samples_get_no_warning(kind, count, ordered):
    x, label = sample(count)
    x = CLEAN[kind](x)
    order = np.argsort(x[:, 0], kind="stable") if ordered else np.arange(count)
    assert not warnings(x[order], label[order])


@needs_public_data
def test_higgsml_is_clean():
    tables = [
        np.genfromtxt(PUBLIC_DATA / "higgsml" / f"{side}.csv", delimiter=",", names=True)
        for side in ("background", "signal")
    ]
    names = [name for name in tables[0].dtype.names if name.startswith(("DER", "PRI"))]
    x = np.vstack([np.column_stack([table[name] for name in names]) for table in tables])
    assert not warnings(x, np.repeat([0, 1], 4999))


@pytest.mark.parametrize("signal", [60, 300, 5000])
@pytest.mark.parametrize("peaks", [[1.87], [1.87, 1.97]])
def test_a_mass_is_named_when_the_background_is_from_its_sidebands(signal, peaks):
    random = np.random.default_rng(signal)
    flat = random.uniform(1.7, 2.1, 5000)
    sidebands = flat[np.abs(flat[:, None] - peaks).min(axis=1) > 0.03]

    def said(background):
        mass = np.r_[random.normal(random.choice(peaks, signal), 0.01), background]
        label = np.arange(len(mass)) < signal
        return warnings(np.column_stack([mass, random.normal(label)]), label, variables=["mass", "other"])

    assert said(sidebands)[0].startswith('the variable "mass" separates')
    assert not said(flat)


@pytest.mark.parametrize("event_id", [None, "Entry$"])
def test_the_same_events_in_both_classes_are_named_unless_they_have_sweights(event_id):
    x, label = sample(1500)
    sweight, generator = np.where(label, 1.2, -0.2) + 0.1 * x[:, 3], np.random.default_rng(0).normal(1, 1, 1500)
    write_tree("mc_higgs.root", a=x[:, 0], b=x[:, 1], c=x[:, 2], s=sweight, w=generator)
    write_tree("mc_top.root", a=x[:, 3], b=-x[:, 1], c=x[:, 0], s=sweight, w=generator)

    def said(signal, files="mc_higgs.root", **background):
        sides = cv.Sample("mc_higgs.root", weight=signal), cv.Sample(files, **background)
        study = cv.Study(cv.Events.read(*sides, list("abc"), event_id=event_id), {"m": cv.BDT()})
        return [warning for warning in study.warnings if "both classes" in warning]

    assert said(None, "mc_*.root")[0].startswith('1,500 events are in both classes, in the samples "signal" and')
    assert said("w", weight="w", scale=0.3) and said(None) and said("w", "mc_*.root")
    assert said("w>0 ? 1 : -1")
    assert not said("s", weight="1-s") and not said("s") and not said(None, "mc_top.root")


def test_a_mass_with_a_tail_under_the_sidebands_is_named():
    random = np.random.default_rng(0)
    flat = random.uniform(1.7, 2.05, 4000)
    signal = random.normal(1.87, 0.015, 2000) - random.exponential(0.2, 2000) * (random.random(2000) < 0.4)
    mass = np.r_[signal, flat[np.abs(flat - 1.87) > 0.06]]
    label = np.arange(len(mass)) < 2000
    (warning,) = warnings(np.column_stack([mass, random.normal(label)]), label)
    share = int(re.search(r"(\d+)% of the signal lies in a range with no background", warning)[1])
    assert share == pytest.approx(100 * np.mean(np.abs(signal - 1.87) < 0.06), abs=1)


def test_rounded_events_in_both_classes_are_told_from_chance():
    x, label = sample(6000, 8)
    x = x.round(1)
    copied = warnings(np.r_[x, x[label == 1][:500]], np.r_[label, np.zeros(500, int)])
    assert copied[0].startswith("500 events are in both classes")
    assert not any(warnings(x[:, :width], label) for width in (1, 2, 3, 4, 8))


@pytest.mark.parametrize("share", [0, 0.03])
def test_near_duplicates_in_one_part_of_a_large_sample_are_all_counted(share):
    random, count = np.random.default_rng(0), 200_000
    x = random.normal(size=(count, 4))
    twins = np.arange(50_000, 50_000 + int(share * count), 2)
    x[twins + 1] = x[twins] + 1e-3
    events = cv.Events.from_arrays(x, np.arange(count) < count / 2, event_id=np.arange(count))
    found = [text for text in cv.Study(events, {"m": cv.BDT()}, split=cv.KFold(test=0)).warnings if "near-dup" in text]
    counts = [int(text.split()[0].replace(",", "")) for text in found]
    assert counts == ([pytest.approx(len(twins), rel=0.1)] if share else [])
