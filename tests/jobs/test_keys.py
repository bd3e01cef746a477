"""A job's key is how a stored run finds its fits, so it never changes, and it holds all that the job reads."""

import dataclasses
import math

import numpy as np
import pytest

import tmvacv as cv
from tmvacv.jobs.booking import CheckBooking
from tmvacv.jobs.fit import Fit
from tmvacv.jobs.permutation import Permute
from tmvacv.jobs.read_back import ReadBack
from tmvacv.jobs.score import Score
from tmvacv.jobs.staged_fit import StagedFit
from tmvacv.jobs.transformation import FitTransformation
from tmvacv.options.setting import Flatness, Setting
from tmvacv.options.transforms import Step
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.scales import SCALES
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TWO_CLASSES

ROW = np.arange(40)
TRAIN, VALIDATION = ROW[:30], ROW[30:]
STEPS = (Step("N", "AllClasses", (0,)), Step("D", "Signal", ()))
SVM = Setting("SVM", "tmva", {"Kernel": "MultiGauss", "GammaList": (0.5, 2.0)}, STEPS, "ignore", SCALES["probability"])
BDT = Setting(
    "BDT", "fast", {"BoostType": "Grad", "UseBaggedBoost": True, "Shrinkage": 0.1}, (), "keep", SCALES["signed"]
)
MLP = Setting("MLP", "tmva", {"HiddenLayers": "N,3"}, (Step("G", "AllClasses", ()),), "keep", SCALES["probability"])
FIT = (BDT, b"", TRAIN, VALIDATION, 7)

# The start of each key, as tmvacv 0.1.0 gives it.
RELEASED = {
    "25f22c73b3ce7abf": FitTransformation(STEPS, TRAIN),
    "1094aa448c27256f": CheckBooking(Setting("Fisher", "tmva", {}, (), "keep", SCALES["discriminant"]), TRAIN),
    "0e367d74bba33a98": Fit(SVM, b"t", TRAIN, VALIDATION, 7),
    "7a85e3194b1830bb": Fit(BDT, b"", TRAIN.astype(np.int32), VALIDATION.astype(np.int32), 7),
    "e80daa808126c76b": Fit(MLP, b"t", TRAIN, VALIDATION, 7),
    "a16fde08594b50db": Fit(Setting("HMatrix", "tmva", {}, (), "keep", SCALES["rank"]), *FIT[1:]),
    "6fbea174748a59e4": StagedFit(*FIT, built_in("auc"), (40.0, 39.5), (10, 20), 1.5),
    "90bc38df7c0efcd5": StagedFit(*FIT, built_in("ams@10"), (40.0, 39.5), (10,), math.inf),
    "4877544387f26334": StagedFit(*FIT, None, (40.0, 39.5), (), math.inf),
    "9b6f9bd873edb9e7": Score(b"m", b"t"),
    "4a5251e5f5e946de": Permute(b"m", b"t", VALIDATION, 7),
    "0ce878303c80ad3b": ReadBack(b"x", TRAIN),
    "f44e91e5935fda91": ReadBack(b"x", TRAIN, TRAIN % 3),
}


def events(scale=1, **keywords):
    x = np.column_stack([ROW % 7, ROW / 8 * scale])
    return cv.Events.from_arrays(x, ROW % 2, weight=1 + ROW % 3, spectators={"s": ROW}, **keywords)


@pytest.mark.parametrize(("start", "job"), RELEASED.items(), ids=list(RELEASED))
def test_keys_are_the_released_ones(start, job):
    assert job.key(events()).hex().startswith(start)


def test_keys_for_integers_and_extreme_inputs_stay():
    assert FitTransformation((), TRAIN, (1,)).key(events()).hex().startswith("84f8db64e77f1ce1")
    assert Fit(*FIT).key(events(integers=["x0"])).hex().startswith("1bbeba2a1703ced0")
    assert Fit(*FIT).key(events(1e-36)).hex().startswith("f219a82a15eb0dee")


def test_a_key_follows_no_name_in_the_code():
    renamed = type("Renamed", (Score,), {})
    assert renamed(b"m", b"t").key(events()) == Score(b"m", b"t").key(events())
    setting = type("Renamed", (Setting,), {})(**vars(BDT))
    assert Fit(setting, *FIT[1:]).key(events()) == Fit(*FIT).key(events())


def variants(value):
    """The value, changed in each of its parts in turn."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            for part in [Flatness("s", 1.0)] if field.name == "flatness" else variants(getattr(value, field.name)):
                yield dataclasses.replace(value, **{field.name: part})
    elif isinstance(value, tuple):
        yield from ((part, *value[1:]) for first in value[:1] for part in variants(first))
        yield value[:-1] if value else (1,)
    elif isinstance(value, dict):
        yield value | {"V": True}
    elif isinstance(value, str):
        yield {"SVM": "MLP", "tmva": "fast"}.get(value, value + "x")
    elif isinstance(value, bytes):
        yield value + b"x"
    else:
        yield 1 if value is None else value + 1


@pytest.mark.parametrize(
    "job",
    [
        FitTransformation(STEPS, TRAIN),
        CheckBooking(SVM, TRAIN),
        StagedFit(SVM, *FIT[1:], built_in("ams@10"), (40.0, 39.5), (10, 20), 1.5),
        Score(b"m", b"t"),
        Permute(b"m", b"t", VALIDATION, 7),
        ReadBack(b"x", TRAIN, TRAIN % 3),
    ],
    ids=lambda job: type(job).__name__,
)
def test_every_field_of_a_job_and_the_events_enter_its_key(job):
    keys = [job.key(events()), job.key(events(2))]
    keys += [other.key(events()) for other in variants(job)]
    assert len(set(keys)) == len(keys) >= 2 + len(dataclasses.fields(job))


def test_another_task_has_other_keys():
    tasks = [TWO_CLASSES, SeveralClasses("ab"), SeveralClasses("ba"), Regression("e"), Regression("pt")]
    keys = {Fit(*FIT).key(dataclasses.replace(events(), task=task)) for task in tasks}
    keys.add(Fit(*FIT).key(dataclasses.replace(events(), task=tasks[-1], target=events().weight)))
    assert len(keys) == 6


def test_a_value_whose_text_could_change_is_refused():
    with pytest.raises(TypeError, match="cannot hold a float64"):
        Fit(dataclasses.replace(BDT, options={"Shrinkage": np.float64(0.1)}), *FIT[1:]).key(events())
