"""Scores the data for a fit, with the study's cut and the model that the simulation has."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tmvacv.deploy.known_events import KnownEvents, fingerprints, stored_fingerprints
from tmvacv.errors import InputError
from tmvacv.events.categories import NONE
from tmvacv.events.reading import Block, Request, probe_sample
from tmvacv.events.sample import Sample
from tmvacv.events.variations import usable_blocks
from tmvacv.run.summary import is_by_element
from tmvacv.sensitivity.discriminant import ROUTED, Discriminant
from tmvacv.sensitivity.varied_scores import categories_in, lost, predicted
from tmvacv.support.values import Array


class DataScorer:
    def __init__(self, scores: Discriminant, sample: Sample) -> None:
        self._scores, self._sample = scores, replace(sample, name="data", training_weight=None)
        self._model = scores.result[scores.method].model(scores.model)
        self.warnings: list[str] = []

    def scored(self) -> Iterator[tuple[Array, Array, Array]]:
        """A few entries at a time: their scores, weights and categories."""
        result = self._scores.result
        keys = result.summary["study"]["events"]
        if not all((cuts := keys.get("categories", {})).values()):
            raise InputError("this study's categories came as arrays, and have no cuts that a file could be read with")
        request = Request(
            result.stored.variables,
            (),
            keys["cut"],
            keys["event_id"] if self._scores.model == ROUTED else None,
            Path(),
            result.task,
            categories=cuts,
            missing=keys.get("missing"),
            by_element=is_by_element(result.summary),
        )
        request, known, lacking = self._without_a_lacking_id(request), 0, 0
        for block in usable_blocks(self._sample, 0, request, keys["non_finite"] == "drop"):
            prints = fingerprints(block.x)
            scores = self._scores.of(predicted(self._model, block, request.variables, self._folds(block, prints)))
            category = categories_in(block)
            if category is not None and self._scores.only is not None:
                category = np.where(category == self._scores.only, 0, NONE)
            yield scores, block.weight, np.zeros(len(scores), int) if category is None else category
            self.warnings += [note for note in block.notes if note not in self.warnings]
            lacking += lost(block.dropped)
            if self._scores.model != ROUTED:
                known += int((self._known.with_inputs(prints) >= 0).sum())
        if lacking:
            self.warnings.append(f"{lacking:,} entries of the data lack a value or have a NaN, and are left out")
        if known:
            self.warnings.append(
                f"{known:,} entries of the data have the inputs of events that the model trained on, and score too "
                "well; train with KFold, which gives a routed model"
            )

    def _without_a_lacking_id(self, request: Request) -> Request:
        probe_sample(self._sample, without := replace(request, event_id=None))
        try:
            probe_sample(self._sample, request)
        except InputError as error:
            self.warnings.append(f"each member for the data follows from their inputs, as they have no id: {error}")
            return without
        return request

    def _folds(self, block: Block, prints: Array) -> Array | None:
        """As `apply` finds them. The data may hold training events, such as their sidebands."""
        if (k := self._model.folds) is None:
            return None
        if block.event_id is not None and self._model.routes_by_id:
            return block.event_id % k
        return self._known.folds(k, prints, block.entry, block.event_id)

    @functools.cached_property
    def _known(self) -> KnownEvents:
        stored, is_routed = self._scores.result.stored, self._scores.model == ROUTED
        prints = stored_fingerprints(stored.inputs)
        rows = np.arange(len(prints)) if is_routed else stored.part(self._scores.method, "average").train
        return KnownEvents(stored, stored.inputs, prints, rows)
