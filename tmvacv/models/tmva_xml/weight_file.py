"""TMVA's weight XML, as the sections that we read and recombine."""

import copy
import io
import re
import xml.etree.ElementTree as ET
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self
from xml.parsers import expat

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.variable import Variable, outside_quotes, parse_variables
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

# A value that this option does not allow makes a stock Reader stop, and print it. An unknown
# option would not do: TMVA's Boost ignores those.
_BAR = ("VerbosityLevel", "ApplyWithTmvacv_AStockReaderWouldMisreadThisFile")
# The rest of GeneralInfo holds the user, the host and the time, and would keep files from repeating.
_KEPT_INFO = ("TMVA Release", "ROOT Release", "Training events", "AnalysisType")
# CMSSW reads from the release that an event on a cut passes it. This is the oldest that we support.
_RELEASE = {"ROOT Release": "6.30/00 [400896]"}
# TMVA's interfaces to Python and R.
_KEPT_ELSEWHERE = ("PyKeras", "PyTorch", "PyRandomForest", "PyAdaBoost", "PyGTB", "RXGB", "RSVM", "RSNNS", "C50")
_INDEX = {"Variable": "VarIndex", "Spectator": "SpecIndex", "Target": "TargetIndex"}
MOST_BYTES = 1_000_000_000
_MOST_LEVELS = 300  # a decision tree takes a level for each of its own
DEEPEST = _MOST_LEVELS - 10  # of a tree that we write
_LONGEST_PROLOG = 1_000_000


def element(tag: str, children: Sequence[ET.Element] = (), text: str | None = None, **attributes: Any) -> ET.Element:
    made = ET.Element(tag, {name: str(value) for name, value in attributes.items()})
    made.text = text
    made.extend(children)
    return made


def numbers(node: ET.Element) -> Array:
    return np.array((node.text or "").split(), np.float64)


def child(node: ET.Element, tag: str) -> ET.Element:
    found = node.find(tag)
    if found is None:
        raise InputError(f"not a complete TMVA weight file: <{node.tag}> has no <{tag}>")
    return found


def parse_xml(xml: bytes) -> ET.Element:
    if xml.startswith(b"#GEN"):
        raise InputError("is a weight file in TMVA's old text format, which is not read; train the model again")
    depth, xml = 0, xml.lstrip()  # a Reader takes spaces before the declaration, and converters write them
    try:
        _refuse_doctype(xml)
        for event, node in ET.iterparse(io.BytesIO(xml), ("start", "end")):  # noqa: B007
            depth += 1 if event == "start" else -1
            if depth > _MOST_LEVELS:
                raise InputError(f"is nested beyond the limit of {_MOST_LEVELS} levels for a weight file")
    except InputError:
        raise
    except (ET.ParseError, expat.ExpatError, LookupError, ValueError) as error:  # the last two for an encoding
        raise InputError(f"not a TMVA weight file, or cut short: {error}") from None
    return node


def _refuse_doctype(xml: bytes) -> None:
    """Only there can entities be declared, which let a small file stand for a huge one."""

    def refuse(*_: object) -> None:
        raise InputError("has a DOCTYPE, which TMVA never writes; remove it and its entities")

    started: list[str] = []
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda tag, _: started.append(tag)
    for start in range(0, _LONGEST_PROLOG, 4096):
        parser.Parse(xml[start : start + 4096], start + 4096 >= len(xml))
        if started:
            return
    raise InputError(f"not a TMVA weight file: its first {_LONGEST_PROLOG:,} bytes hold no element")


class Sealed(ET.Element):
    """A <Weights> section kept as its text. It is nearly all of a file, and costly to take apart and write again."""

    MARK = b'<Weights sealed="" />'

    def __init__(self, xml: bytes) -> None:
        super().__init__("Weights", sealed="")
        self.xml = xml


@dataclass(frozen=True)
class WeightFile:
    """`options` holds all that the file lists, and `modified` names those that were set by the user."""

    kind: str
    name: str
    info: Mapping[str, str]
    options: Mapping[str, str]
    modified: frozenset[str]
    variables: ET.Element
    weights: ET.Element
    spectators: ET.Element = field(default_factory=lambda: element("Spectators", NSpec=0))
    classes: tuple[str, ...] = tuple(TWO_CLASSES.tmva_classes)
    targets: ET.Element = field(default_factory=lambda: element("Targets", NTrgt=0))
    transformations: ET.Element = field(default_factory=lambda: element("Transformations", NTransformations=0))
    pdfs: ET.Element = field(default_factory=lambda: element("MVAPdfs"))

    @classmethod
    def parse(cls, xml: bytes) -> Self:
        try:
            file = cls.from_element(parse_xml(xml))
            for node in [*_declared_nodes(file.variables), *_declared_nodes(file.spectators), *file.targets]:
                _declared(node)
        except KeyError as error:
            raise InputError(f"not a complete TMVA weight file: an element lacks the attribute {error}") from None
        return file

    @classmethod
    def parse_sealed(cls, xml: bytes) -> Self:
        """What `to_bytes` wrote, to be combined and written again but not scored."""
        start, end = xml.index(b"<Weights"), xml.rindex(b"</MethodSetup>")
        return replace(cls.parse(xml[:start] + Sealed.MARK + xml[end:]), weights=Sealed(xml[start:end].rstrip()))

    @classmethod
    def from_element(cls, top: ET.Element) -> Self:
        kind, joined, name = top.get("Method", "").partition("::")
        if not (joined and kind.strip()):
            raise InputError(f"not a TMVA weight file: <{top.tag}> names no Method")
        if (kind := kind.split()[-1]) in _KEPT_ELSEWHERE:
            raise InputError(
                f"a {kind} file only points to a model that another library keeps, which tmvacv does not read; "
                "apply it with a TMVA::Reader"
            )
        options: dict[str, str] = {}
        modified = set()
        for node in child(top, "Options"):
            key, text = node.attrib["name"], (node.text or "").strip()
            listed = {f"{key}[{i}]": v for i, v in enumerate(text.split())} if "size" in node.attrib else {key: text}
            options |= listed
            modified |= set(listed if node.get("modified") == "Yes" else ())
        optional = {
            "spectators": "Spectators",
            "targets": "Targets",
            "transformations": "Transformations",
            "pdfs": "MVAPdfs",
        }
        return cls(
            kind=kind,
            name=name,
            info={node.attrib["name"]: node.attrib["value"] for node in child(top, "GeneralInfo")},
            options=options,
            modified=frozenset(modified),
            variables=child(top, "Variables"),
            weights=child(top, "Weights"),
            classes=tuple(node.attrib["Name"] for node in top.iterfind("Classes/Class")) or cls.classes,
            **{key: child(top, tag) for key, tag in optional.items() if top.find(tag) is not None},
        )

    def to_element(self, tag: str = "MethodSetup", **attributes: Any) -> ET.Element:
        info = [element("Info", name=key, value=self.info[key]) for key in _KEPT_INFO if key in self.info]
        options = [
            element("Option", text=value, name=key, modified="Yes" if key in self.modified else "No")
            for key, value in self.options.items()
        ]
        classes = [element("Class", Name=name, Index=index) for index, name in enumerate(self.classes)]
        sections = [
            element("GeneralInfo", info),
            element("Options", options),
            self.variables,
            self.spectators,
            element("Classes", classes, NClass=len(classes)),
            *([self.targets] if len(self.targets) else []),
            self.transformations,
            self.pdfs,
            self.weights,
        ]
        return element(tag, sections, Method=f"{self.kind}::{self.name}", **attributes)

    def to_bytes(self) -> bytes:
        top = self.to_element()
        ET.indent(top, space=" ")
        pieces = ET.tostring(top, encoding="utf-8", xml_declaration=False).split(Sealed.MARK)
        sections = [node.xml for node in top.iter("Weights") if isinstance(node, Sealed)]
        return b"".join([b'<?xml version="1.0"?>\n', *chain(*zip(pieces, [*sections, b"\n"], strict=True))])

    def option(self, name: str, default: str = "") -> str:
        return next((value for key, value in self.options.items() if key.lower() == name.lower()), default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.option(name, str(default)).lower() in ("true", "t", "1", "ktrue")

    def with_options(self, options: Mapping[str, str]) -> Self:
        return replace(self, options={**self.options, **options}, modified=self.modified | options.keys())

    @property
    def inputs(self) -> list[Variable]:
        return [_evaluated(node) for node in _declared_nodes(self.variables)]

    @property
    def declared_inputs(self) -> list[Variable]:
        """The inputs as a Reader and the transformations know them."""
        return [_declared(node) for node in _declared_nodes(self.variables)]

    @property
    def missing(self) -> float | None:
        """The placeholder that stood for a NaN or an absent element in the training."""
        return None if (text := self.variables.get("Missing")) is None else values.number(text, "Missing")

    @property
    def elements_of(self) -> str | None:
        """If it scores each element of an entry's lists, one of these. Its own inputs may all be single values."""
        return self.variables.get("ElementsOf")

    @property
    def declared_score(self) -> str | None:
        """The name of its score's Scale, where its type would suggest another."""
        return self.variables.get("Score")

    def read_as(self, missing: float | None, elements_of: str | None, score: str | None = None) -> Self:
        """With a note of how its inputs were read, and of an unusual scale of its score. A Reader ignores it."""
        variables = copy.copy(self.variables)
        variables.attrib = {"NVar": str(len(variables))}
        if missing is not None:
            variables.set("Missing", repr(missing))
        if elements_of:
            variables.set("ElementsOf", elements_of)
        if score:
            variables.set("Score", score)
        return replace(self, variables=variables)

    @property
    def spectator_list(self) -> list[Variable]:
        return [_declared(node) for node in _declared_nodes(self.spectators)]

    @property
    def target_list(self) -> list[Variable]:
        return [_evaluated(node) for node in self.targets]

    @property
    def analysis_type(self) -> str:
        """As a Task has it. A Reader does not mind the letter case."""
        return self.info.get("AnalysisType", TWO_CLASSES.analysis_type).capitalize()

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of its outputs, if it has more than one."""
        if self.analysis_type == SeveralClasses.analysis_type:
            return self.classes
        return tuple(target.name for target in self.target_list) if len(self.targets) > 1 else ()

    @property
    def leaves(self) -> Leaves:
        """Of a BDT. In a file, UseYesNoLeaf holds the effect of every boost type but Grad."""
        boost_type = "Grad" if self.option("BoostType").lower() == "grad" else "AdaBoost"
        return leaves_for({"BoostType": boost_type, "UseYesNoLeaf": self.flag("UseYesNoLeaf", True)})

    @property
    def tmvacv_only(self) -> bool:
        return _BAR in self.options.items()

    def barred_from_reader(self) -> Self:
        return self.with_options(dict([_BAR]))

    def unbarred(self) -> Self:
        return self.with_options({_BAR[0]: "Default"}) if self.tmvacv_only else self

    def without_pdfs(self) -> Self:
        """Without the distributions of its score, which CreateMVAPdfs has stored."""
        if not len(self.pdfs):
            return self
        options = {name: value for name, value in self.options.items() if "MVAPdf" not in name}
        return replace(self, options=options, pdfs=element("MVAPdfs"))

    def for_frameworks(self) -> Self:
        """A BDT with the header that CMSSW needs: it has a ROOT release, and no option without a value."""
        if self.kind != "BDT":
            return self
        return replace(self, info={**_RELEASE, **self.info}, options={k: v for k, v in self.options.items() if v})

    def wrapper(self, kind: str, name: str, options: Mapping[str, str], weights: ET.Element) -> "WeightFile":
        """A Boost or a Category with this file's variables, outputs and transformations."""
        bare = WeightFile(kind, name, self.info, options, frozenset(options), self.variables, weights)
        if self.analysis_type != TWO_CLASSES.analysis_type:
            bare = replace(bare, classes=self.classes, targets=self.targets)
        return replace(bare, transformations=self.transformations)

    def for_task(self, task: Task, target: Array | None = None) -> Self:
        """With the task's outputs, under the user's names. `target` has its values, for their range."""
        file = replace(self, info={**self.info, "AnalysisType": task.analysis_type}, classes=tuple(task.tmva_classes))
        if target is None:
            return file
        declared = declare("Target", parse_variables(task.names, "target"), target.min()[None], target.max()[None])
        return replace(file, targets=element("Targets", declared, NTrgt=1))

    def for_raw_inputs(
        self, name: str, variables: Sequence[Variable], x: Array, steps: str, transformations: bytes
    ) -> Self:
        """A file trained on transformed inputs v0, v1, ..., made to take the user's raw variables `x`."""
        block = copy.deepcopy(parse_xml(transformations)) if transformations else self.transformations
        declared = declare("Variable", variables, x.min(axis=0), x.max(axis=0))
        for node in block.iterfind("Transform/Selection/*/*"):
            variable = declared[int(node.attrib["Label"].removeprefix("v"))]
            node.attrib |= {key: variable.attrib[key] for key in ("Label", "Expression")}
        file = replace(
            self, name=name, variables=element("Variables", declared, NVar=len(declared)), transformations=block
        )
        return file.with_options({"VarTransform": steps}) if steps else file


def declare(tag: str, variables: Sequence[Variable], low: Array, high: Array) -> list[ET.Element]:
    """<Variable>, <Spectator> or <Target> elements. A Reader compares expressions with their spaces removed."""
    nodes = []
    for index, variable in enumerate(variables):
        node = element(
            tag,
            **dict[str, Any]({_INDEX[tag]: index}),
            Expression=variable.expression.replace(" ", ""),
            Label=variable.name.replace(" ", ""),
            Title=variable.name,
            Unit="",
            Internal=internal_name(variable.name),
            Type="I" if variable.is_integer else "F",
            Min=f"{low[index]:.8e}",
            Max=f"{high[index]:.8e}",
        )
        if " " in (formula := outside_quotes(" ", "", variable.expression)):
            node.set("Formula", formula)  # ours: it keeps the space in region=="high pt", and a Reader ignores it
        nodes.append(node)
    return nodes


def internal_name(name: str) -> str:
    """A variable's name as TMVA uses it in the names of branches and histograms."""
    spelt = {"+": "_P_", "-": "_M_", "*": "_T_", "/": "_D_", "$": "_S_", "&": "_A_", "%": "_MOD_", "|": "_O_"}
    return "".join(c if c.isascii() and c.isalnum() else spelt.get(c, "_") for c in name.replace(" ", ""))


def _declared_nodes(section: ET.Element) -> list[ET.Element]:
    return [node for node in section if node.get("Type") != "C"]  # Category's own bookkeeping


def _declared(node: ET.Element) -> Variable:
    return Variable(node.get("Label", node.attrib["Expression"]), node.attrib["Expression"])


def _evaluated(node: ET.Element) -> Variable:
    """The variable with the expression that gives its value."""
    declared = _declared(node)
    formula = node.get("Formula", declared.expression)
    name = formula if declared.name == declared.expression else declared.name
    # AddVariablesArray gives every element the array's expression.
    index = re.fullmatch(r"(.*)(\[\d+\])", node.get("Internal", ""))
    if index and index[1] in (name, formula):
        return Variable(name + index[2], formula + index[2])
    return Variable(name, formula)
