"""What tmvacv knows about one type of TMVA classifier."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from tmvacv.errors import InputError, suggest
from tmvacv.methods import options
from tmvacv.methods.options import Option

Options = Mapping[str, Any]

# With CreateMVAPdfs, these are read by TMVA's PDF class and not by the method.
_PDF_OPTION = re.compile(
    r"(M(in|ax)NSmooth|NSmooth|NAvEvtPerBin|Nbins|CheckHist|PDFInterpol|KDE(type|iter|FineFactor|border))"
    r"MVAPdf(Sig|Bkg)?",
    re.IGNORECASE,
)


class Family:
    """The defaults suit a classifier with no special needs."""

    kind: str
    # The options that decide which others matter, with TMVA's defaults for them.
    switches: ClassVar[Options] = {}
    # Where we differ from TMVA's defaults.
    defaults: ClassVar[Options] = {}
    negative_weights = "keep"

    def declared(self) -> Mapping[str, Option]:
        raise NotImplementedError

    def option(self, name: str) -> tuple[str, Option]:
        """TMVA's spelling of an option, and its type."""
        for known, option in self.declared().items():
            if known.lower() == name.lower():
                return known, option
        if _PDF_OPTION.fullmatch(name):
            return name, options.TEXT
        if name.lower().startswith("boost_"):
            raise InputError("TMVA cannot average classifiers that are wrapped in its Boost method; remove the option")
        ours = ["engine", "tune", "options", "negative_weights"]
        raise InputError(f"{self.kind} has no such option; {suggest(name, [*self.declared(), *ours])}")

    def checks_all(self, chosen: Options) -> bool:
        """Whether passing our checks means that TMVA will take these options."""
        return chosen.keys() <= self.declared().keys()

    def matters(self, name: str, switches: Options) -> bool:
        """Whether an option has any effect, given the switches."""
        return True

    def ranges(self, given: Options, variables: int) -> Options:
        """What `tune` searches unless the user gave it."""
        raise InputError(f"{self.kind} has no default ranges; give a range for the options to tune", "tune")

    def check(self, given: Options, variables: int) -> None:
        """Refuse what is wrong only in combination, or for this number of variables."""

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        """TMVA's options for one set of values, free of our own keywords."""
        return dict(chosen)

    def scale(self, chosen: Options, balance: bool) -> str:
        """The name of the score's Scale."""
        return "rank"

    def caveat(self, chosen: Options) -> str | None:
        """What the user should be told before training with these options."""
        return None
