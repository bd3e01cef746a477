"""What tmvacv knows about one type of classifier."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from tmvacv.errors import InputError, suggest
from tmvacv.options import types
from tmvacv.options.ranges import Choice
from tmvacv.options.rules import Caveat, Choices, Facts, Fault, Idle, Rule
from tmvacv.options.types import Option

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
    option_types: ClassVar[Mapping[str, Option]]
    # What its options do to each other, and TMVA's own values for the options that these rules name.
    option_rules: ClassVar[Sequence[Rule]] = ()
    rule_defaults: ClassVar[Options] = {}
    # The options that decide most about the others. They come first in a setting.
    switches: ClassVar[tuple[str, ...]] = ()
    # Two names for one value in TMVA, each way round.
    synonyms: ClassVar[Mapping[str, str]] = {}
    # Other names that it takes for an option; other libraries' names, which earn a hint; and why it refuses some.
    aliases: ClassVar[Mapping[str, str]] = {}
    hints: ClassVar[Mapping[str, str]] = {}
    refused: ClassVar[Mapping[str, str]] = {}
    # The options that list a value for each variable.
    per_variable: ClassVar[tuple[str, ...]] = ()
    # Where we differ from TMVA's defaults.
    defaults: ClassVar[Options] = {}
    negative_weights = "keep"
    is_linear = False
    only_cuts = False  # whether it only cuts on its inputs, and so does not mind their scale
    needs_scaled_inputs = False  # whether one far value, such as −999, can spoil it
    # Whether members can be merged into one classifier, what that needs of their options, and which they must share.
    has_margin = False
    needed_to_merge: ClassVar[Options] = {}
    shared_to_merge: ClassVar[tuple[str, ...]] = ()

    def declared(self) -> Mapping[str, Option]:
        return self.option_types

    def option(self, name: str) -> tuple[str, Option]:
        """TMVA's spelling of an option, and its type."""
        name = self.aliases.get(name.lower(), name)
        for known, option in self.declared().items():
            if known.lower() == name.lower():
                return known, option
        if name.lower() in self.refused:
            raise InputError(self.refused[name.lower()])
        if _PDF_OPTION.fullmatch(name) and "CreateMVAPdfs" in self.declared():
            return name, types.TEXT
        if name.lower().startswith("boost_"):
            raise InputError("TMVA cannot average classifiers that are wrapped in its Boost method; remove the option")
        ours = [
            "engine",
            "tune",
            "options",
            "negative_weights",
            "variables",
            "select_variables",
            "uniform_in",
            "uniformity",
        ]
        meant = self.hints.get(name, name)
        raise InputError(f"{self.unknown_option()}; {suggest(meant, [*self.declared(), *ours])}")

    def is_unset(self, name: str, value: Any) -> bool:
        """Whether this value only says that the option is not used."""
        return False

    def unknown_option(self) -> str:
        return f"{self.kind} has no such option"

    def checks_all(self, chosen: Options) -> bool:
        """Whether passing our checks means that TMVA will take these options."""
        return chosen.keys() <= self.declared().keys()

    def tmva_defaults(self) -> Options:
        return {"CreateMVAPdfs": False, **self.rule_defaults}

    def rules(self, given: Sequence[str]) -> list[Rule]:
        """What the options with these names do to each other."""
        pdfs = [name for name in given if _PDF_OPTION.fullmatch(name)]
        return [
            Idle(" ".join(["V H VerbosityLevel CreateMVAPdfs", *pdfs]), "on the score", silent=True),
            Caveat(
                "the fast engine makes no PDFs for CreateMVAPdfs, so a Reader has no GetProba or GetRarity",
                lambda o: o.facts.fast and o["CreateMVAPdfs"],
            ),
            *(Fault(name, "TMVA takes it only with CreateMVAPdfs", lambda o: not o["CreateMVAPdfs"]) for name in pdfs),
            *self.option_rules,
        ]

    def check_negative_weights(self, policy: str | None) -> None:
        """Refuse a value of `negative_weights` that it cannot train with."""

    def defaults_for(self, given: Options, facts: Facts) -> Options:
        """What a method gets unless the user gave it."""
        return self.defaults

    def ranges(self, given: Options, facts: Facts) -> Options:
        """What `tune` searches unless the user gave it."""
        raise InputError(f"{self.kind} has no default ranges; give a range for the options to tune", "tune")

    def check(self, given: Options, variables: int) -> None:
        """Refuse what is wrong only in combination, or for this number of variables."""
        for name in self.per_variable:
            lists = given.get(name)
            for listed in lists.choices if isinstance(lists, Choice) else [lists]:
                if isinstance(listed, tuple) and len(listed) != variables:
                    raise InputError(f"has {len(listed)} values for {variables} variables; give one each", name)

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        """TMVA's options for one set of values, free of our own keywords."""
        return dict(chosen)

    def scale(self, choices: Choices) -> str:
        """The name of the score's Scale, for two classes."""
        return "rank"

    def has_softmax(self, choices: Choices) -> bool:
        """Whether it can learn several classes together. If not, it learns each against the rest."""
        return False

    def free_parameters(self, variables: int, classes: int) -> int | None:
        """Their number, if it has one that AIC and BIC can use."""
        return None
