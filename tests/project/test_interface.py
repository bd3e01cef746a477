"""The released interface keeps working."""

import re
import subprocess

import click
import public
import pytest
import yaml
from helpers import PROJECT

import tmvacv as cv
from tmvacv.cli.main import tmvacv

RELEASED = PROJECT / "tests" / "released"


def python_facts():
    for section in public.SECTIONS:
        for name, _, parameters in public.entries(section):
            if parameters is None:
                yield name
                continue
            needed = [
                p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
            ]
            yield f"{name} needs ({', '.join(needed)})"
            for index, parameter in enumerate(parameters):
                position = f" at {index}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
                yield f"{name} takes {parameter}{position}"


def command_facts():
    for name, verb in tmvacv.commands.items():
        needed = [parameter.opts[-1] for parameter in verb.params if parameter.required]
        yield f"tmvacv {name} needs ({', '.join(needed)})"
        for parameter in verb.params:
            if isinstance(parameter, click.Option):
                value = " VALUE ..." if parameter.multiple else " VALUE"
                if parameter.is_flag:
                    value = ""
                default = f", by default {parameter.default}" if type(parameter.default) in (str, int, float) else ""
                yield from (
                    f"tmvacv {name} takes {flag}{value}{default}" for flag in parameter.opts + parameter.secondary_opts
                )


def option_facts():
    for kind in ("BDT", "MLP", "SVM", "XGBoost", "LightGBM", "QDA", "Logistic", "RBFNetwork", "BumpHunter"):
        for name, option in cv.Method(kind).family.declared().items():
            yield from (f"{kind} has {name} {word}".strip() for word in option.words or [""])


def is_optional_now(line, facts):
    """Whether a pinned line differs only in that a required argument has been given a default."""
    if found := re.fullmatch(r"(.* takes \w+)( at \d+)", line):
        return any(fact.startswith(f"{found[1]}=") and fact.endswith(found[2]) for fact in facts)
    name, needs, needed = line.removesuffix(")").partition(" needs (")
    now = [
        fact.removeprefix(name + needs).removesuffix(")") for fact in facts if needs and fact.startswith(name + needs)
    ]
    return any(set(listed.split(", ")) <= {*needed.split(", "), ""} for listed in now)


def test_the_interface_only_grows():
    facts = [*python_facts(), *command_facts(), *option_facts()]
    pinned = (RELEASED / "interface.txt").read_text(encoding="utf-8").splitlines()
    broken = [line for line in pinned if not ({line, f"{line} ..."} & set(facts) or is_optional_now(line, facts))]
    assert not broken, "this breaks programs that use a release"
    assert not [line for line in facts if line not in pinned], "add these lines to interface.txt"


def test_the_documented_attributes_stay():
    study = cv.Study(cv.toys.Gaussians().draw(500), {"bdt": cv.BDT()})
    assert study.fits == {"bdt": 5} and study.warnings == []
    test = cv.stats.ks_test(range(200), range(100, 300))
    assert (test.statistic, *test.effective_sizes) == pytest.approx((0.5, 200, 200))
    assert test.pvalue == test.pvalue_floor


def test_every_exported_name_is_in_the_reference():
    listed = {name.split(".")[0] for names in public.SECTIONS.values() for name in names}
    assert set(cv.__all__) - listed == {"__version__"}
    assert yaml.safe_load((PROJECT / "CITATION.cff").read_text(encoding="utf-8"))["version"] == cv.__version__


@pytest.mark.slow
def test_macros_keep_their_arguments_and_members():
    subprocess.run(
        [
            "c++",
            "-fsyntax-only",
            *subprocess.check_output(["root-config", "--cflags"], text=True).split(),
            f"-I{PROJECT / 'macros'}",
            "-x",
            "c++",
            RELEASED / "macros.C",
        ],
        check=True,
    )
