"""The events that the benchmarks share."""

import os
import sys
from pathlib import Path

import numpy as np
import uproot

import tmvacv as cv

UCI_VARIABLES = (
    ["lepton_pT", "lepton_eta", "lepton_phi", "missing_energy_magnitude", "missing_energy_phi"]
    + [f"jet{jet}_{what}" for jet in (1, 2, 3, 4) for what in ("pt", "eta", "phi", "b-tag")]
    + ["m_jj", "m_jjj", "m_lv", "m_jlv", "m_bb", "m_wbb", "m_wwbb"]
)


def uci():
    """The 20,000 events of the UCI HIGGS set that ROOT installs."""
    samples = [cv.Sample("root-tutorial:Higgs_data.root", tree=tree) for tree in ("sig_tree", "bkg_tree")]
    return cv.Events.read(*samples, UCI_VARIABLES)


def higgsml():
    """From the file that $HIGGSML names, with trees "signal" and "background". Else half of the UCI events."""
    if not (path := os.environ.get("HIGGSML")):
        print("HIGGSML is not set, so 10,000 UCI HIGGS events stand in for that sample", file=sys.stderr)
        events = uci()
        return cv.Events.from_arrays(events.x[::2], events.label[::2], event_id=np.arange(len(events) // 2))
    with uproot.open(path) as file:
        variables = [name for name in file["signal"].keys() if name.startswith(("DER_", "PRI_"))]  # noqa: SIM118
    samples = [cv.Sample(path, tree=tree, weight="Weight") for tree in ("signal", "background")]
    return cv.Events.read(*samples, variables, event_id="EventId")


def generated(count, width=20, seed=0):
    """Skewed inputs, whose odds of being signal have linear, periodic and product terms."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((count, width), np.float32)
    label = random.logistic(size=count) < _mixture(x)
    x[:, ::2] = np.exp(0.4 * x[:, ::2])
    return cv.Events.from_arrays(x, label, event_id=np.arange(count))


def generated_classes(count, width=20, classes=4, seed=0):
    """The same inputs. Each class has odds of that form, from other columns."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((count, width), np.float32)
    odds = np.column_stack([_mixture(np.roll(x, 3 * label, axis=1)) for label in range(classes)])
    label = (odds + random.gumbel(size=odds.shape)).argmax(axis=1)
    x[:, ::2] = np.exp(0.4 * x[:, ::2])
    return cv.Events.from_arrays(x, label, classes=[f"class{label}" for label in range(classes)])


def generated_target(count, width=20, seed=0):
    """The same inputs. The target is those odds, with noise that has tails."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((count, width), np.float32)
    target = _mixture(x) + 0.5 * random.standard_t(5, count)
    x[:, ::2] = np.exp(0.4 * x[:, ::2])
    return cv.Events.from_arrays(x, target=target)


def _mixture(x):
    return x[:, :10] @ np.linspace(0.6, 0.1, 10) + x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + np.abs(x[:, 3]) - 0.8


def write(events, path):
    """As trees "signal" and "background", with branches v0, v1, ..., w and id. Returns a study's `events`."""
    names = [f"v{j}" for j in range(events.x.shape[1])]
    columns = dict(zip(names, events.x.T, strict=True)) | {"w": events.weight, "id": events.event_id}
    with uproot.recreate(path) as file:
        for tree, label in (("signal", 1), ("background", 0)):
            in_class = {name: column[events.label == label] for name, column in columns.items()}
            file.mktree(tree, {name: column.dtype for name, column in in_class.items()}).extend(in_class)
    samples = {tree: {"files": str(Path(path)), "tree": tree, "weight": "w"} for tree in ("signal", "background")}
    return samples | {"variables": names, "event_id": "id"}
