"""The events that are trained on together: those of one category, or all of a study that has none."""

from collections.abc import Mapping, Sequence

from tmvacv.errors import InputError, inside
from tmvacv.evaluation.diagnostics.registry import DIAGNOSTICS
from tmvacv.evaluation.settings import StudySettings
from tmvacv.events.variable import Variable
from tmvacv.methods.method import Method
from tmvacv.methods.space import Space
from tmvacv.splits.view import View
from tmvacv.study import checks
from tmvacv.study.combination import CombinationProcedure
from tmvacv.study.input_warnings import input_warnings, transformed_forests
from tmvacv.study.procedure import Procedure
from tmvacv.study.reported_metrics import reported_metrics


class Scope:
    """category: its name, or "" for a whole study. variables: those that each method may use, if the view has them.

    methods: each one's space, and its view of its own variables.
    """

    def __init__(
        self,
        category: str,
        view: View,
        methods: Mapping[str, Method],
        variables: Mapping[str, Sequence[Variable]],
        settings: StudySettings,
    ) -> None:
        self.category, self.view = category, view
        self.methods: dict[str, tuple[Space, View]] = {}
        for name, method in sorted(methods.items(), key=lambda item: bool(item[1].of)):
            with inside(f"methods.{name}"):
                self.methods[name] = self._prepared(method, variables[name], settings)
        self.methods = {name: self.methods[name] for name in methods}
        checks.check_search(settings.search, view.folds)
        self._reported, unresolved = reported_metrics([settings.search.target, *settings.metrics], view)
        self._diagnostics = [kind(view, settings) for kind in DIAGNOSTICS if isinstance(view.events.task, kind.tasks)]
        self._warnings = [warning for diagnostic in self._diagnostics for warning in diagnostic.warnings] + unresolved
        if settings.average == "margin":
            self._warnings += transformed_forests(self.methods)

    def _prepared(self, method: Method, variables: Sequence[Variable], settings: StudySettings) -> tuple[Space, View]:
        here = self.view.events.variables
        try:
            if not (columns := [here.index(variable) for variable in variables if variable in here]):
                raise InputError("all of them are constant", "variables")
            view = self.view.with_variables(columns)
            if method.of:
                parts = {name: self.methods[name] for name in method.of}
                return checks.combination_space(method, view, parts, settings.search, settings.average), view
            return checks.method_space(method, view, settings.search, settings.average), view
        except InputError as error:
            where = f" (in the category {self.category})" if self.category else ""
            raise InputError(error.problem + where, error.place) from None

    def warnings(self) -> list[str]:
        return [*input_warnings(self.view, self.methods), *self._warnings]

    def procedure(self, name: str, settings: StudySettings) -> Procedure:
        space, view = self.methods[name]
        wanted = [each for each in self._diagnostics if each.is_wanted and each.applies_to(space.method)]
        kind = CombinationProcedure if space.method.of else Procedure
        return kind(name, space, view, settings, self._reported, wanted, self.category)
