"""Each public function and class explains its arguments, and has an example that runs."""

import doctest
import inspect

import generate
import matplotlib.pyplot as plt
import public
import pytest
from click.testing import CliRunner

import tmvacv as cv
from tmvacv.cli.main import tmvacv

ENTRIES = [entry for section in public.SECTIONS for entry in public.entries(section)]
CALLED = [entry for entry in ENTRIES if entry[2] is not None]


@pytest.mark.parametrize(("name", "documented", "parameters"), CALLED, ids=[entry[0] for entry in CALLED])
def test_it_explains_every_argument_and_has_an_example(name, documented, parameters):
    named = {p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    _, meanings = generate.parsed(documented, parameters)
    assert {parameter for group in meanings for parameter in group} == named
    assert generate.example(documented)


@pytest.mark.slow
def test_the_examples_give_what_they_show():
    assert CliRunner().invoke(tmvacv, ["init"]).exit_code == 0
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    for name, documented, _ in [("tmvacv", cv, None), *ENTRIES]:
        test = doctest.DocTestParser().get_doctest(inspect.getdoc(documented), {"cv": cv}, name, None, None)
        runner.run(test, out=report.append)
        plt.close("all")
    assert runner.tries > len(CALLED) and not runner.failures, "".join(report)
