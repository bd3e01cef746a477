"""The classifiers that a study lists."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from tmvacv.engines.registry import ENGINES, engines_for
from tmvacv.errors import InputError, inside
from tmvacv.events.variable import parse_variables
from tmvacv.options.pasted import read_string
from tmvacv.options.ranges import Choice, Tunable, described
from tmvacv.options.registry import find_family
from tmvacv.options.setting import COMBINATION, Flatness
from tmvacv.stats.scales import TWO_CLASS_SCALES
from tmvacv.support import values
from tmvacv.support.extras import require
from tmvacv.tasks.task import NEGATIVE_WEIGHTS

_UNIFORMITY = 10
_IGNORING = ("IgnoreNegWeightsInTraining", "NoNegWeightsInTraining")


class Method:
    """A type of classifier, with its options.

    Further keywords are the options of that type, each a value, a Range or a Choice.

    type: "BDT", "MLP", "SVM" or another of TMVA's classifiers; "XGBoost" or "LightGBM"; "QDA", "Logistic",
        "RBFNetwork" or "BumpHunter"; or "Combination".
    options: an option string as in a macro. Keywords override it.
    tune: search default ranges for the main options that are not given.
    negative_weights: in training, "keep" them, "ignore" those events, or take the "absolute" value.
    engine: what trains it: "tmva", a real DataLoader and Factory, or "fast". Both write TMVA's weight files.
        A type that TMVA lacks needs no engine.
    score: what the score means, if tmvacv does not know: "probability", "signed", "logit", "discriminant" or "rank".
    free_parameters: the effective number of parameters, if you know it; AIC and BIC are then reported.
    variables: some of the study's variables, by name; by default all.
    select_variables: remove variables step by step. True keeps the smallest set that is as good as the best one, and
        a number keeps that many.
    uniform_in: a spectator whose distribution in the background a cut on the score should not change. It needs a Grad
        BDT on the fast engine, and two classes.
    uniformity: how much that counts against the separation; by default 10.
    of: for a Combination, the names of two or more other methods of the study.

    >>> fisher = cv.Method("Fisher")
    >>> neighbours = cv.Method("KNN", nkNN=cv.Range(5, 50))
    >>> boosted = cv.Method("XGBoost", n_estimators=300, max_depth=cv.Range(3, 8))
    >>> both = cv.Method("Combination", of=["bdt", "mlp"])
    """

    def __init__(
        self,
        type: str,
        options: str | None = None,
        *,
        tune: bool = False,
        negative_weights: str | None = None,
        engine: str = "tmva",
        score: str | None = None,
        free_parameters: float | None = None,
        variables: Sequence[str] | None = None,
        select_variables: bool | int = False,
        uniform_in: str | None = None,
        uniformity: float | None = None,
        of: Sequence[str] | None = None,
        **keywords: Any,
    ) -> None:
        self.family = find_family(type)
        self.tune = values.flag(tune, "tune")
        self.engine = self._checked_engine(values.one_of(engine, (known.name for known in ENGINES), "engine"))
        self.score = None if score is None else values.one_of(score, TWO_CLASS_SCALES, "score")
        self.free_parameters = (
            None if free_parameters is None else values.number(free_parameters, "free_parameters", above=0)
        )
        self.variables = None if variables is None else [str(v) for v in parse_variables(variables, "variables")]
        self.select_variables = _true_or_count(select_variables, "select_variables")
        self.flatness = _flatness(uniform_in, uniformity)
        pasted, self.warnings = read_string(values.text(str(options), "options"), self.family) if options else ({}, [])
        typed = self._checked([pair for pair in keywords.items() if not self.family.is_unset(*pair)])
        given = pasted | typed
        self._keep_last_synonym(given, [*pasted, *typed])
        self.negative_weights = self._negative_weights(negative_weights, given)
        self.options: Mapping[str, Any] = MappingProxyType(given)
        self.of = _method_names(of) if self.type == COMBINATION else []
        self._check_combination(of)

    @property
    def type(self) -> str:
        return self.family.kind

    def _checked_engine(self, name: str) -> str:
        """A type that TMVA lacks has its own engine by default."""
        engines = engines_for(self.type)
        if name == "tmva" and name not in engines:
            name = next(iter(engines), name)
        if (engine := engines.get(name)) and engine.library:
            require(engine.library.lower(), f"this method needs {engine.library}", "type")
        return name

    def _check_combination(self, of: Any) -> None:
        if of is not None and not self.of:
            raise InputError(f"is for type: {COMBINATION}, and not for {self.type}", "of")
        for key, value in self.describe().items() if self.of else ():
            if value and key not in ("type", "engine", "of") and value != self.family.negative_weights:
                raise InputError(f"a {COMBINATION} trains nothing; give this key to its methods", key)

    def _checked(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        checked: dict[str, Any] = {}
        for spelling, value in pairs:
            with inside(spelling):
                name, option = self.family.option(spelling)
                value = option.check(value)
                if checked.setdefault(name, value) != value:
                    raise InputError(f"is given twice, as {checked[name]} and as {value}; keep one")
        return checked

    def _keep_last_synonym(self, options: dict[str, Any], order: list[str]) -> None:
        for name in reversed(order):
            if name in options and (other := self.family.synonyms.get(name)) in options:
                value = options.pop(other)
                if isinstance(value, Tunable):
                    raise InputError(f"is the same option as {name}, which would override it; keep one", other)
                if value != options[name]:
                    self.warnings.append(f"{name} and {other} are one option: {name} counts, and not {other}={value}")

    def _negative_weights(self, given: str | None, options: dict[str, Any]) -> str | None:
        """Takes over TMVA's own ways to drop such events, so that the classes are balanced afterwards."""
        policy = None if given is None else values.one_of(given, NEGATIVE_WEIGHTS, "negative_weights")
        ignore = options.pop("IgnoreNegWeightsInTraining", False)
        if not isinstance(ignore, bool):
            raise InputError("cannot be tuned; list the method twice to compare", "IgnoreNegWeightsInTraining")
        treatment = options.get("NegWeightTreatment")
        if isinstance(treatment, Choice) and set(treatment.choices) & set(_IGNORING):
            raise InputError(
                "ignoring those events cannot be a choice; list the method twice to compare", "NegWeightTreatment"
            )
        if ignore or treatment in _IGNORING:
            if policy not in (None, "ignore"):
                raise InputError(f'is "{policy}", but the TMVA options say to ignore them', "negative_weights")
            return "ignore"
        self.family.check_negative_weights(policy)
        return policy

    def describe(self) -> dict[str, Any]:
        """The method as a study file writes it."""
        ours: dict[str, Any] = {
            "type": self.type,
            "engine": self.engine,
            "tune": self.tune,
            "negative_weights": self.negative_weights,
        }
        ours |= {"score": self.score} if self.score else {}
        ours |= {"free_parameters": self.free_parameters} if self.free_parameters else {}
        ours |= {} if self.variables is None else {"variables": self.variables}
        ours |= {"select_variables": self.select_variables} if self.select_variables else {}
        ours |= {"uniform_in": self.flatness.spectator, "uniformity": self.flatness.strength} if self.flatness else {}
        ours |= {"of": self.of} if self.of else {}
        return ours | {name: described(value) for name, value in self.options.items()}

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Method({self.type!r}{', tune=True' if self.tune else ''}{options})"


def _method_names(given: Any) -> list[str]:
    names = [values.text(name, "of") for name in (given.split(",") if isinstance(given, str) else values.listed(given))]
    if len(set(names)) < max(2, len(names)):
        raise InputError(f"expected two or more different methods, as in [bdt, mlp], got {values.shown(given)}", "of")
    return names


def _true_or_count(given: Any, place: str) -> bool | int:
    if isinstance(given, bool) or str(given).isalpha():
        return values.flag(given, place)
    return values.whole(given, place, at_least=1)


def _flatness(spectator: Any, strength: Any) -> Flatness | None:
    if spectator is None:
        if strength is not None:
            raise InputError("has no effect without uniform_in; name the spectator there", "uniformity")
        return None
    if isinstance(strength, Tunable):
        problem = "cannot be tuned, as the metric is always best with the least of it"
        raise InputError(f"{problem}; list the method once for each value to compare", "uniformity")
    if len(names := values.listed(spectator)) != 1:
        raise InputError(f"expected one spectator, got {values.shown(spectator)}", "uniform_in")
    strength = values.number(_UNIFORMITY if strength is None else strength, "uniformity", at_least=0, at_most=1000)
    return Flatness(values.text(names[0], "uniform_in"), strength)


class BDT(Method):
    """Decision trees: AdaBoost (TMVA's default), Grad or Bagging, each with randomised trees or not.

    Only Grad learns several classes together, and only Grad does a regression.

    options: an option string as in a macro. The keywords are those of Method.

    >>> pasted = cv.BDT("!H:!V:NTrees=850:MinNodeSize=2.5%")
    >>> tuned = cv.BDT(engine="fast", BoostType="Grad", MaxDepth=cv.Range(2, 6))
    """

    def __init__(self, options: str | None = None, **keywords: Any) -> None:
        super().__init__("BDT", options, **keywords)


class MLP(Method):
    """A neural network, on normalised inputs unless VarTransform says otherwise.

    `layers` and `neurons` (per layer) may stand for HiddenLayers, so that both can be tuned.

    options: an option string as in a macro. The keywords are those of Method.

    >>> network = cv.MLP(VarTransform="G", layers=2, neurons=cv.Range(10, 50))
    """

    def __init__(self, options: str | None = None, **keywords: Any) -> None:
        super().__init__("MLP", options, **keywords)


class SVM(Method):
    """A support vector machine, on normalised inputs unless VarTransform says otherwise.

    Kernel is RBF, MultiGauss, Polynomial, Sum or Prod. A Range for GammaList tunes each variable's gamma.

    options: an option string as in a macro. The keywords are those of Method.

    >>> machine = cv.SVM(Kernel="RBF", C=cv.Range(0.1, 100, log=True), Gamma=0.5)
    """

    def __init__(self, options: str | None = None, **keywords: Any) -> None:
        super().__init__("SVM", options, **keywords)
