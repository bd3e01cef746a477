"""What is known of a combination before any training: its score, and whether a stock Reader can take it."""

from collections.abc import Mapping, Sequence

from tmvacv.engines.magnitudes import columns_to_rescale
from tmvacv.methods.method import Method
from tmvacv.methods.space import Space
from tmvacv.options.rules import Choices
from tmvacv.options.setting import Setting
from tmvacv.splits.view import View
from tmvacv.stats.scales import SCALES, TARGET, Scale
from tmvacv.tasks.two_classes import TwoClasses

NOT_FOR_A_READER = "is saved as *.tmvacv.xml, for tmvacv to apply, and not for a Reader"
Parts = Mapping[str, tuple[Space, View]]  # the combined methods, each with its view of its own variables


class CombinationSpace(Space):
    """All members of a TMVA Boost get the same transformed inputs. A forest can be moved onto those of another method.

    is_one_file: whether it can be such a Boost. hosts: the methods that cannot be moved, and then share their inputs.
    """

    def __init__(self, method: Method, whole: View, parts: Parts) -> None:
        self._scales = {scale for space, _ in parts.values() for scale in space.scales}
        super().__init__(method, whole.events)
        fixed = [name for name, (space, _) in parts.items() if not _is_movable(space)]
        obstacle = _obstacle(parts, fixed)
        self.is_one_file, self.hosts = not obstacle, [] if obstacle else fixed
        if obstacle:
            self.warnings.append(f"{NOT_FOR_A_READER}: {obstacle}")

    def _native_scale(self, choices: Choices) -> Scale:
        if TARGET in self._scales:
            return TARGET
        return SCALES["probability" if all(scale.bounded for scale in self._scales) else "rank"]

    def view_of(self, whole: View, views: Mapping[str, View]) -> View:
        """With the variables that it needs for methods with these views."""
        variables = whole.events.variables
        if self.hosts:
            return whole.with_variables(
                [variables.index(variable) for variable in views[self.hosts[0]].events.variables]
            )
        used = {variable for view in views.values() for variable in view.events.variables}
        return whole.with_variables([j for j, variable in enumerate(variables) if variable in used])


def _mixes_inputs(setting: Setting) -> bool:
    return any(step.letter not in "NGU" for step in setting.steps)


def _is_movable(space: Space) -> bool:
    return space.family.only_cuts and not any(
        _mixes_inputs(setting) or setting.options.get("UseFisherCuts") or setting.options.get("DoPreselection")
        for setting in space.corner_settings()
    )


def _obstacle(parts: Parts, fixed: Sequence[str]) -> str | None:
    """Why no Boost gives the same scores. `fixed` are the methods that cannot be moved onto other inputs."""
    task = next(iter(parts.values()))[1].events.task
    if not isinstance(task, TwoClasses):
        return f"TMVA can mix classifiers of two classes only, and this study is for {task.name}"
    inputs = set()
    for name in fixed:
        space, view = parts[name]
        if space.method.select_variables:
            return f"{name} selects its variables, and all methods in one file must share theirs"
        for setting in space.corner_settings():
            if setting.options.get("Kernel") == "Prod":
                return f"a Reader evaluates the product kernel of {name} as a sum"
            if _mixes_inputs(setting) and (forests := [other for other in parts if other not in fixed]):
                return (
                    f"the cuts of {forests[0]} cannot be moved onto VarTransform={setting.parameters['VarTransform']} "
                    f"of {name}, which mixes the variables; give both the same, or use N or G"
                )
            inputs.add((setting.steps, columns_to_rescale(space.engine, setting, view.extremes)))
    for name, (_, view) in parts.items() if fixed else ():
        own, shared = view.events.variables, parts[fixed[0]][1].events.variables
        if (own != shared) if name in fixed else not set(own) <= set(shared):
            return f"{name} has other variables than {fixed[0]}; give both the same list"
    if len(fixed) > 1 and len(inputs) > 1:
        return f"{' and '.join(fixed)} may transform their inputs differently; give them one and the same VarTransform"
    return None
