"""What the options of KNN, PDERS and Likelihood do to each other."""

import math
import re
from collections.abc import Sequence
from typing import Any

from tmvacv.options.rules import Caveat, Choices, Fault, Idle, Rule


def rules_of(kind: str, given: Sequence[str]) -> list[Rule]:
    return _likelihood_rules(given) if kind == "Likelihood" else _RULES.get(kind, [])


def _weighs_by_distance(o: Choices) -> bool:
    return bool(o["UseKernel"] and o["UseWeight"])


_RULES: dict[str, list[Rule]] = {
    "KNN": [
        Idle("BalanceDepth", "on the score"),
        Idle("UseKernel", "without UseWeight", lambda o: not o["UseWeight"]),
        Idle("Kernel SigmaFact", "without UseKernel and UseWeight", lambda o: not _weighs_by_distance(o)),
        Idle("SigmaFact", "with Kernel=Poln", lambda o: o["Kernel"] == "Poln"),
        Fault("UseLDA", "crashes TMVA; remove it", lambda o: o["UseLDA"]),
        Fault(
            "nkNN",
            "TMVA needs two events more than {nkNN} neighbours, and a training has {facts.events:,}",
            lambda o: o["nkNN"] + 2 > o.facts.events,
        ),
        Fault("nkNN", "UseKernel needs at least 2 neighbours", lambda o: o["nkNN"] == 1 and o["UseKernel"]),
        Fault(
            "SigmaFact",
            "0 leaves the kernel no width",
            lambda o: o["UseKernel"] and o["Kernel"] == "Gaus" and o["SigmaFact"] == 0,
        ),
    ],
    "PDERS": [
        Idle("VolumeRangeMode KernelEstimator GaussSigma", "in a weight file: a Reader always takes an adaptive box"),
        Idle("NormTree", "on the score"),
        Fault("DeltaFrac", "must be above 0, or TMVA never finishes", lambda o: o["DeltaFrac"] <= 0, hangs=True),
        Fault(
            "NEventsMin",
            "is {NEventsMin:g}, and must be below the {facts.events:,} training events, or TMVA never finishes",
            lambda o: o["NEventsMin"] >= o.facts.events,
        ),
    ],
}


def _likelihood_rules(given: Sequence[str]) -> list[Rule]:
    """These options may end in a class and a variable's index, as NSmoothSig[0] does."""

    def named(pattern: str) -> list[str]:
        return [name for name in given if re.fullmatch(rf"({pattern})((Sig|Bkg)\[\d+\])?", name, re.IGNORECASE)]

    def for_all(o: Choices, name: str, default: Any) -> Any:
        """The value without such an ending."""
        return next((o[spelling] for spelling in given if spelling.lower() == name.lower()), default)

    def only_kde(o: Choices) -> bool:
        return all(name.upper() == "KDE" for name in [for_all(o, "PDFInterpol", ""), *(o[n] for n in interpolations)])

    def bins(o: Choices) -> int:
        return int(for_all(o, "Nbins", 0) or min(o.facts.class_sizes) // max(for_all(o, "NAvEvtPerBin", 50), 1))

    interpolations = named("PDFInterpol")
    return [
        Idle(
            " ".join(named("KDE(type|iter|FineFactor|border)")),
            "without PDFInterpol=KDE",
            lambda o: all(o[name].upper() != "KDE" for name in interpolations),
        ),
        Idle(
            " ".join(named("KDEFineFactor")),
            "without KDEiter=Adaptive",
            lambda o: all(o[name].lower() != "adaptive" for name in named("KDEiter")),
        ),
        Idle(" ".join(named("(Min|Max)?NSmooth")), "with PDFInterpol=KDE", only_kde),
        Idle(" ".join(named("NAvEvtPerBin")), "with Nbins, which counts", lambda o: for_all(o, "Nbins", 0)),
        Idle(" ".join(named("CheckHist")), "on the score", silent=True),
        Fault(
            "NAvEvtPerBin",
            "must be above 0, unless Nbins is given",
            lambda o: not named("Nbins") and for_all(o, "NAvEvtPerBin", 50) == 0,
        ),
        Fault(
            "MinNSmooth",
            "must not be above MaxNSmooth",
            lambda o: for_all(o, "MinNSmooth", 0) > for_all(o, "MaxNSmooth", math.inf),
        ),
        Caveat(
            "its histograms get fewer than 3 bins, which makes a poor score and a very slow fit; "
            "lower NAvEvtPerBin or raise Nbins",
            lambda o: not only_kde(o) and bins(o) < 3,
        ),
    ]
