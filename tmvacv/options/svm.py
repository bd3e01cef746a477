"""The support vector machine and its five kernels."""

import re
from typing import Any, ClassVar

from tmvacv.errors import InputError
from tmvacv.options.family import Family, Options
from tmvacv.options.ranges import Choice, Range
from tmvacv.options.rules import Caveat, Choices, Condition, Facts, Fault, Idle, Rule
from tmvacv.options.types import COMMON, TEXT, Option, number, whole, word
from tmvacv.support import values

_BASIC = ("RBF", "MultiGauss", "Polynomial")
_JOINTS = {"Sum": "+", "Prod": "*"}

NO_READER_FILE = (
    "a stock TMVA::Reader evaluates Kernel=Prod as a sum, without an error, so models with that kernel "
    "get no Reader file"
)
MISREAD = f"{NO_READER_FILE}; they are saved as *.tmvacv.xml, for tmvacv to apply"


def _kernel_list(value: Any) -> str:
    text = "".join(values.text(value).split())
    if text == "None":
        return text
    return "".join(
        part if part in "+*," and part else values.one_of(part, _BASIC) for part in re.split(r"([+*,])", text)
    )


class _KernelList(Option):
    def check(self, given: Any) -> Any:
        return super().check(",".join(map(str, given)) if isinstance(given, list | tuple) else given)


def _tmva_tune(value: Any) -> str:
    """The options for TMVA's own optimiser. A flag here is our `tune` with a capital."""
    if str(value).lower() in ("true", "false"):
        raise InputError('is for TMVA\'s own optimiser, which is not used; write "tune" in lower case, or give ranges')
    return "All" if str(value).lower() == "all" else str(TEXT.convert(value))


_OPTIONS = COMMON | {
    "Kernel": word(*_BASIC, *_JOINTS),
    "KernelList": _KernelList(_kernel_list),
    "C": number(above=0),
    "Gamma": number(above=0),
    "GammaList": Option(lambda value: values.number(value, at_least=0), numeric=True, listed=True),
    "Order": whole(at_least=0, at_most=100),
    "Theta": number(),
    "Tol": number(above=0),
    "MaxIter": whole(at_least=1),
    "Loss": TEXT,
    "Tune": Option(_tmva_tune),
}


def factors(options: Options) -> list[str]:
    """The basic kernels that the options' kernel is made of."""
    kernel = options.get("Kernel", "RBF")
    return re.split(r"[+*,]", options.get("KernelList", "None")) if kernel in _JOINTS else [kernel]


def _factors(o: Choices) -> list[str]:
    return factors({name: o[name] for name in SupportVectors.switches})


def _lacks(kernel: str) -> Condition:
    return lambda o: kernel not in _factors(o)


def _is_flat(o: Choices) -> bool:
    gammas = o.given.get("GammaList")
    lists = gammas.choices if isinstance(gammas, Choice) else [gammas]
    return _factors(o) == ["MultiGauss"] and (0.0,) * o.facts.variables in lists


_DEFAULTS = {"Kernel": "RBF", "KernelList": "None", "Order": 3, "Loss": "hinge", "Tune": "All"}
_WITH_KERNEL = "with Kernel={Kernel}"
_RULES: list[Rule] = [
    Idle("KernelList", _WITH_KERNEL, lambda o: o["Kernel"] not in _JOINTS, left_out=True),
    Idle("Gamma", _WITH_KERNEL + ", which has no RBF part", _lacks("RBF"), left_out=True),
    Idle("GammaList", _WITH_KERNEL + ", which has no MultiGauss part", _lacks("MultiGauss"), left_out=True),
    Idle("Order Theta", _WITH_KERNEL + ", which has no Polynomial part", _lacks("Polynomial"), left_out=True),
    Idle("Loss", "on the training"),
    Idle("Tune", "without TMVA's own optimiser, which is not used"),
    Fault("GammaList", "zeros alone give every event the same score", _is_flat),
    Fault("Order", "0 makes the polynomial a constant", lambda o: "Polynomial" in _factors(o) and o["Order"] == 0),
    Caveat(MISREAD, lambda o: o["Kernel"] == "Prod" and "Polynomial" in _factors(o)),
]


class SupportVectors(Family):
    kind = "SVM"
    option_types = _OPTIONS
    option_rules = _RULES
    rule_defaults = _DEFAULTS
    needs_scaled_inputs = True
    has_margin = True
    per_variable = ("GammaList",)
    shared_to_merge = ("Kernel", "KernelList", "Gamma", "GammaList", "Order", "Theta")
    switches = ("Kernel", "KernelList")
    defaults: ClassVar[Options] = {"VarTransform": "N"}
    negative_weights = "ignore"

    def check_negative_weights(self, policy: str | None) -> None:
        if policy == "keep":
            raise InputError('negative weights wreck an SVM; choose "ignore" or "absolute"', "negative_weights")

    def ranges(self, given: Options, facts: Facts) -> Options:
        # Squared distances between normalised events grow with the number of variables.
        gamma = Range(float(f"{0.3 / facts.variables:.2g}"), float(f"{60 / facts.variables:.2g}"), log=True)
        return {
            "KernelList": "RBF,Polynomial",
            "C": Range(0.1, 100, log=True),
            "Gamma": gamma,
            "GammaList": gamma,
            "Order": Range(2, 6),
            "Theta": Range(0.1, 2, log=True),
        }

    def check(self, given: Options, variables: int) -> None:
        super().check(given, variables)
        kernel, parts = given.get("Kernel"), given.get("KernelList")
        if kernel in _JOINTS and isinstance(parts, str) and set(parts) & set("+*") - {_JOINTS[kernel]}:
            raise InputError(f'Kernel={kernel} joins its kernels with "{_JOINTS[kernel]}", got "{parts}"', "KernelList")

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        options = dict(chosen)
        kernel, parts = options.get("Kernel", "RBF"), factors(options)
        if parts == ["None"]:
            raise InputError(f"Kernel={kernel} needs one, such as RBF{_JOINTS[kernel]}Polynomial", "KernelList")
        if "MultiGauss" in parts:
            options.setdefault("GammaList", (1.0,) * variables)  # TMVA's default, which it fails to save
        if kernel in _JOINTS:
            options["KernelList"] = _JOINTS[kernel].join(parts)
        if kernel == "Prod" and "Polynomial" not in parts:
            # A product of Gaussians is one Gaussian, and a Reader gets that right.
            shared = parts.count("RBF") * options.pop("Gamma", 1.0)
            gammas = options.get("GammaList", (0.0,) * variables)
            options |= {
                "Kernel": "MultiGauss",
                "GammaList": tuple(shared + parts.count("MultiGauss") * g for g in gammas),
            }
            del options["KernelList"]
        return options

    def scale(self, choices: Choices) -> str:
        return "probability"  # the logistic function of the decision value
