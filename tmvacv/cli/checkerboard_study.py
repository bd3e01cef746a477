"""Hold-out against the best and the average of four folds, on a checkerboard.

The study is that of Bethani, Bevan, Gamboa Goni, Hays, Millward and Stevenson, "Cross Validation
for Machine Learning with TMVA" (LHC Machine Learning WG, 2015), repeated over seeds.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tmvacv import plot
from tmvacv.methods.method import BDT, SVM, Method
from tmvacv.options.ranges import Range
from tmvacv.report.gallery import Caption, Gallery
from tmvacv.report.plots.power import EFFICIENCIES, rejection
from tmvacv.report.style import BLUE, GREY, SIZE, headroom
from tmvacv.run.result import Result
from tmvacv.splits.kfold import KFold
from tmvacv.splits.single import HoldOut
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.auc import AUC
from tmvacv.stats.metrics.losses import ErrorRate
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.study.study import Study
from tmvacv.support.files import write
from tmvacv.support.log import log
from tmvacv.support.printing import Table, as_text
from tmvacv.toys import Checkerboard
from tmvacv.training.search import Search

BOARD = Checkerboard()
_TEST = 0.9  # nine test events for each other one, so that the test set adds little noise
_COST, _GAMMA = Range(0.1, 300, log=True), Range(1, 50, log=True)
_COMPARED: dict[str, Method] = {
    "BDT": BDT(
        BoostType="Grad",
        nCuts=60,
        NTrees=Range(30, 300, log=True),
        MaxDepth=Range(3, 9),
        MinNodeSize=Range(0.3, 4, log=True),
        Shrinkage=Range(0.03, 0.5, log=True),
    ),
    "SVM_RBF": SVM(C=_COST, Gamma=_GAMMA),
}
_OTHER_KERNELS: dict[str, Method] = {
    "SVM_MultiGauss": SVM(Kernel="MultiGauss", C=_COST, GammaList=_GAMMA),
    "SVM_Polynomial": SVM(Kernel="Polynomial", C=Range(0.1, 30, log=True), Order=Range(6, 12), Theta=Range(0.3, 1.5)),
}
_MODELS = {"hold-out": (0, "average"), "4-fold best": (1, "best"), "4-fold average": (1, "average")}

Pair = tuple[Result, Result]  # the hold-out study and the 4-fold study of one seed


def run_checkerboard(directory: Path, *, seeds: int, events: int, trials: int, workers: int) -> str:
    """Do the studies in `directory`, draw the first seed's plots there, and return the tables."""
    pairs = []
    for seed in range(1, seeds + 1):
        log.info(f"seed {seed} of {seeds}")
        drawn, results = BOARD.draw(round(events / (1 - _TEST)), seed), []
        for name, split in (
            ("hold_out", HoldOut((1 - _TEST) / 2, test=_TEST, swap=False)),
            ("folds", KFold(4, test=_TEST)),
        ):
            methods = _COMPARED | (_OTHER_KERNELS if seed == 1 and name == "hold_out" else {})
            study = Study(drawn, methods, split=split, search=Search(trials), seed=seed, importance=False)
            results.append(study.run(directory / f"seed{seed}_{name}", workers=workers, report=False, quiet=True))
        pairs.append((results[0], results[1]))
    _draw(Gallery(directory), pairs)
    text = as_text([_levels(pairs), _gains(pairs)])
    write(directory / "results.txt", text + "\n")
    return text


def _test_values(pairs: Sequence[Pair], method: str, model: str, metric: str) -> Any:
    index, role = _MODELS[model]
    return np.array([pair[index][method].test[role][metric]["value"] for pair in pairs])


def _mean(values: Any, sign: str = "") -> str:
    error = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else None
    return with_error({"value": values.mean(), "error": error}, sign)


def _best_possible(result: Result) -> Scored:
    stored = result.stored
    x = np.column_stack(list(stored.inputs.values()))[stored.test]
    return Scored(BOARD.probability(x), stored.columns["label"][stored.test], np.ones(len(x)), SCALES["probability"])


def _levels(pairs: Sequence[Pair]) -> Table:
    rows = [
        [method, model] + [_mean(_test_values(pairs, method, model, m)) for m in ("auc", "error_rate")]
        for method in _COMPARED
        for model in _MODELS
    ]
    ideal = [_best_possible(pair[0]) for pair in pairs]
    rows.append(
        ["Bayes limit", "on these test sets"]
        + [_mean(np.array([m.value(scored) for scored in ideal])) for m in (AUC, ErrorRate())]
    )
    rows.append(["Bayes limit", "exact", f"{BOARD.bayes_auc:.5f}", f"{BOARD.bayes_error:.5f}"])
    return Table(
        [f"mean of {len(pairs)} seeds" if len(pairs) > 1 else "one seed", "", "test AUC", "test error rate"],
        rows,
        left=2,
    )


def _gain(pairs: Sequence[Pair], method: str, other: str, metric: str) -> Any:
    return _test_values(pairs, method, "4-fold average", metric) - _test_values(pairs, method, other, metric)


def _gains(pairs: Sequence[Pair]) -> Table:
    rows = [
        [
            method,
            f"average − {other}",
            _mean(auc, "+"),
            _mean(_gain(pairs, method, other, "error_rate"), "+"),
            f"{(auc > 0).sum()} of {len(auc)}",
        ]
        for method in _COMPARED
        for other in ("hold-out", "4-fold best")
        for auc in [_gain(pairs, method, other, "auc")]
    ]
    return Table(["paired by seed", "", "AUC", "error rate", "higher AUC in"], rows, left=2)


def _draw(gallery: Gallery, pairs: Sequence[Pair]) -> None:
    hold_out, folds = pairs[0]

    def kernels(figure: Figure) -> None:
        grid = figure.add_gridspec(2, 3, width_ratios=[1, 1, 1.25])
        for index, method in enumerate(hold_out):
            plot.surface(hold_out, method, ax=figure.add_subplot(grid[divmod(index, 2)]))
        ax, ideal = plot.roc_of_methods(hold_out, ax=figure.add_subplot(grid[:, 2])), _best_possible(hold_out)
        ax.plot(
            EFFICIENCIES, rejection(ideal), color=GREY, linewidth=0.8, label=f"Bayes limit: AUC {AUC.value(ideal):.4f}"
        )
        ax.legend(loc="lower left")

    def three_models(figure: Figure, method: str) -> None:
        grid = figure.add_gridspec(2, 3)
        for column, (index, role) in enumerate(_MODELS.values()):
            plot.surface(pairs[0][index], method, role, ax=figure.add_subplot(grid[0, column]))
            plot.overtraining(pairs[0][index], method, role, ax=figure.add_subplot(grid[1, column]))

    def trainings(figure: Figure) -> None:
        for method, ax in zip(_COMPARED, figure.subplots(1, 2), strict=True):
            plot.roc(folds, method, hold_out, ax=ax)

    def gains(figure: Figure) -> None:
        ax = figure.add_subplot()
        cases = [(method, other) for method in _COMPARED for other in ("hold-out", "4-fold best")]
        table = np.array([_gain(pairs, method, other, "auc") for method, other in cases])
        ax.plot(table.ravel(), np.repeat(range(len(cases)), len(pairs)) + 0.15, "|", color=GREY, label="one seed")
        errors = table.std(axis=1, ddof=1) / np.sqrt(len(pairs)) if len(pairs) > 1 else None
        ax.errorbar(table.mean(axis=1), range(len(cases)), xerr=errors, fmt="o", color=BLUE, capsize=3, label="mean")
        ax.axvline(0, color=GREY, linewidth=0.8)
        ax.set_yticks(range(len(cases)), [f"{method}, over {other}" for method, other in cases])
        ax.set(ylim=(len(cases) - 0.5, -0.5), xlabel="Test AUC gained by the 4-fold average")
        headroom(ax, 0.12)
        ax.legend(loc="upper right", ncols=2)

    gallery.figure("hold_out_kernels", Caption(), (14, 8), kernels)
    for method in _COMPARED:
        gallery.figure(f"three_models_{method}", Caption(), (16, 10), functools.partial(three_models, method=method))
    gallery.figure("all_trainings", Caption(), (2 * SIZE[0], SIZE[1]), trainings)
    gallery.figure("gains", Caption(), (7.5, 3.4), gains)
