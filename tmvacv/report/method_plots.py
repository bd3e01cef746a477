"""Which plots the page has of one method, and their captions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from tmvacv.evaluation.diagnostics.classes import ByClass
from tmvacv.evaluation.diagnostics.confusion import Confusion
from tmvacv.evaluation.diagnostics.fold_scan import FoldScan
from tmvacv.evaluation.diagnostics.importance import Importance
from tmvacv.evaluation.diagnostics.learning_curve import LearningCurve
from tmvacv.evaluation.diagnostics.spectators import Spectators
from tmvacv.events.roles import is_id
from tmvacv.report.gallery import Caption, Gallery, Picture
from tmvacv.report.plots import classes, inputs, overtraining, power, regression, sculpting, search, sensitivity
from tmvacv.run.result import Result
from tmvacv.run.yields import why_no_yields
from tmvacv.sensitivity.discriminant import Discriminant
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses


@dataclass(frozen=True)
class MethodPlots:
    result: Result
    name: str
    gallery: Gallery

    def all(self) -> list[Picture]:
        of_task = {TwoClasses: self._two_classes, SeveralClasses: self._several_classes, Regression: self._regression}
        return [*of_task[type(self.result.task)](), *self._scans(), *self._selection(), *self._search()]

    def _plot(self, kind: str, subject: str, text: str, draw: Callable[..., Any], *arguments: Any) -> Picture:
        self.result.stored.release_if_large()
        caption = Caption(f"{self.name}: {subject}", text)
        return self.gallery.plot(f"{self.name}-{kind}", caption, draw, self.result, self.name, *arguments)

    def _yields(self, output: str | None = None) -> Iterator[Picture]:
        scores = Discriminant(self.result, self.name, output)
        ending, of_output = (f"_{output}", f" {output}") if output else ("", "")
        subject = f"stacked {'output' if output else 'score'}{of_output} in expected yields"
        yield self._plot(f"stack{ending}", subject, f"For {scores.description}.", sensitivity.stack, output)
        if scores.variations:
            subject = f"systematic variations of the {'output' if output else 'score'}{of_output}"
            caption = "The band is the statistical error of the nominal yield."
            yield self._plot(f"variations{ending}", subject, caption, sensitivity.variations, output)

    def _two_classes(self) -> Iterator[Picture]:
        stored = self.result.stored
        caption = (
            "A member is the model of one fold, and the average is their mean. The best member is the "
            "best on its own validation events, and may be the worst here."
        )
        yield self._plot("roc", "ROC curves", caption if len(stored.roles(self.name)) > 1 else "", power.roc)
        caption = f"For {Discriminant(self.result, self.name).description}."
        yield self._plot("roc_of_backgrounds", "ROC curve of each background", caption, sensitivity.roc_of_backgrounds)
        yield from self._yields()
        yield from self._overtraining()
        caption = (
            "The best cut is chosen on validation events, and keeps enough background events to be measured. "
            "Each of those events is scored by a model that did not train on it"
        )
        caption += ", and the test events by the average." if len(stored.test) else "."
        if power.cut_metric(self.result).family == "ams":
            caption += " AMS is the approximate median significance."
        if why_no_yields(self.result.summary):
            caption += (
                " The weights do not look like expected yields; if they are not, this is no expected significance."
            )
        yield self._plot("cuts", "efficiencies and significance against the cut", caption, power.cuts)
        if len(stored.inputs) == 2:
            yield self._plot("surface", "decision surface", "The line is the boundary.", inputs.surface)
        yield from self._importance()
        caption = (
            "If the shapes differ, a cut on the score sculpts the background. KS is the distance from the shape "
            "before the cut, and ρ is the linear correlation."
        )
        spectators = self.result.summary["events"]["spectators"]
        for index, name in enumerate(Spectators.record_in(self.result[self.name].summary) or ()):
            if not is_id(name, stored.column(spectators[name]), stored.column("event_id")):
                yield self._plot(f"spectator_{index}", f"sculpting of {name}", caption, sculpting.spectator, name)

    def _several_classes(self) -> Iterator[Picture]:
        method, outputs = self.result[self.name].summary, self.result.task.outputs
        if Confusion.record_in(method):
            yield self._plot(
                "confusion", "confusion matrix", "Each row is weighted, and adds up to 100%.", classes.confusion
            )
        if ByClass.record_in(method):
            caption = "A cut on the class's own output. The rest is all other classes, with their physical weights."
            yield self._plot("roc", "ROC curve of each class", caption, classes.roc_of_classes)
            for output in outputs:
                caption = f"A cut on the output {output}, against each other class."
                yield self._plot(f"roc_{output}", f"ROC curves of {output}", caption, classes.roc_of_classes, output)
        for output in outputs:
            yield from self._yields(output)
            yield from self._overtraining(output)
        yield from self._importance()
        if Importance.record_in(method):
            caption = "± is the spread over the folds."
            yield self._plot("importance_by_class", "importance for each class", caption, classes.importance_by_class)

    def _regression(self) -> Iterator[Picture]:
        yield self._plot(
            "prediction", "prediction against target", "Far tails are off the axes.", regression.prediction
        )
        yield from self._overtraining()
        caption = (
            "The bias is the mean of prediction − target, and the resolution is half of its central 68% interval. "
            "If the inputs leave the target uncertain, even the best prediction is too high at low targets, and too "
            "low at high ones."
        )
        yield self._plot("profile", "bias and resolution", caption, regression.profile)
        for index, spectator in enumerate(self.result.summary["events"]["spectators"]):
            caption = "The bias and the resolution, in bins with equal numbers of events."
            subject = f"bias and resolution against {spectator}"
            yield self._plot(f"spectator_{index}", subject, caption, regression.profile, spectator)
        yield from self._importance()

    def _overtraining(self, output: str | None = None) -> Iterator[Picture]:
        stored = self.result.stored
        role = stored.role_for_average(self.name)
        draw = partial(overtraining.overtraining, output=output)
        if stored.has_unseen(self.name, role):
            caption = (
                "Lines with bands are training events and points are unseen ones; a triangle is a ratio above the "
                "axis. The tests are unbinned and weighted."
            )
            if role != "average":
                caption += " This is one member; the verdict in the table combines all of them."
            subject = f"overtraining test of the output {output}" if output else "overtraining test"
            yield self._plot(f"overtraining_{output}" if output else "overtraining", subject, caption, draw)

    def _importance(self) -> Iterator[Picture]:
        if Importance.record_in(self.result[self.name].summary):
            caption = "Measured on each fold's validation events. Correlated inputs stand in for one another."
            yield self._plot("importance", "importance ranking of the variables", caption, inputs.importance)

    def _scans(self) -> Iterator[Picture]:
        method = self.result[self.name].summary
        if LearningCurve.record_in(method):
            caption = "If the validation curve is still moving at the right, more events would help."
            yield self._plot("learning_curve", "learning curve", caption, search.learning_curve)
        if FoldScan.record_in(method):
            caption = (
                "Fewer folds leave fewer events to train on. The smallest k at which that costs "
                "less than half an error is recommended, or else the largest."
            )
            yield self._plot("fold_scan", "number of folds", caption, search.fold_scan)

    def _selection(self) -> Iterator[Picture]:
        if "selection" in self.result[self.name].summary:
            caption = (
                "Read it from the right. Under each step is the first variable that it removes, and the number of "
                "others. The bars are the errors of the differences from the best step. The options are not yet tuned."
            )
            yield self._plot("selection", "selection of variables", caption, search.selection)

    def _search(self) -> Iterator[Picture]:
        if not (record := self.result[self.name].summary["search"]) or len(record["trials"]) < 2:
            return
        caption = "Each trial is one set of options, measured on the validation events."
        if any(trial["pruned"] for trial in record["trials"]):
            caption += " A pruned one was given up after its first folds, and its value is estimated from those."
        if {"cut", "edges"} & self.result[self.name].validation[self.result.summary["comparison"]["metric"]].keys():
            caption += " In a trial each fold has its own cut or bins, so these values differ from those in the tables."
        yield self._plot("history", "course of the search", caption, search.history)
        caption = "The trials' validation value against each tuned option."
        if len(record["ranges"]) > 1:
            caption += " The other options vary from trial to trial."
        described = Caption(f"{self.name}: tuned options", caption)
        yield from self.gallery.grids(
            f"{self.name}-search", described, search.parameter, self.result, self.name, items=list(record["ranges"])
        )
