"""The page, its snippets and its conclusion."""

import html.parser
import shutil
import subprocess
import sys

import numpy as np
import pytest
import uproot
from helpers import blob_events, blobs, command
from shared.awkward_names import SPECTATOR, VARIABLES
from shared.studies import FAST, edited, trained

import tmvacv as cv
from tmvacv.report.conclusion import conclusion


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.code = [], "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data
        if self.tags and self.tags[-1][0] == "code" and data.strip():
            self.code.append(data)


@pytest.fixture(scope="module")
def reported(every_plot, result, tmp_path_factory):
    """The same run with its report. It takes its fits from the cache."""
    directory = tmp_path_factory.mktemp("report") / "a <b>"
    shutil.copytree(result.directory / "cache", directory / "cache")
    return every_plot.run(directory, quiet=True)


@pytest.mark.slow
def test_page_stands_alone_and_keeps_names_as_text(reported):
    folder = reported.directory / "report"
    page = Page(folder / "index.html")
    assert not {"script", "b", "link"} & {tag for tag, _ in page.tags}
    assert SPECTATOR in page.text and VARIABLES[0] in page.text and "a <b>" in page.text
    images = [attributes["src"] for tag, attributes in page.tags if tag == "img"]
    assert all(source.startswith("data:image/png;base64,") for source in images)
    links = {
        attributes["href"] for tag, attributes in page.tags if tag == "a" and not attributes["href"].startswith("#")
    }
    assert links == {path.name for path in folder.iterdir()} - {"index.html"} and len(links) == 2 * len(images)
    kinds = "roc overtraining cuts surface importance spectator_0 learning_curve fold_scan history search"
    assert {f"{name}-{kind}.pdf" for name in reported for kind in kinds.split()} <= links
    assert page.text.index("Use sound: 4 SVM") < page.text.index("deep: overtrained") < page.text.index("Errors are")
    assert "<script" not in reported._repr_html_() and "&lt;script" in reported._repr_html_()


@pytest.mark.slow
def test_snippets_run_as_they_are(reported, tmp_path):
    directory = shutil.copytree(reported.directory, tmp_path / "run")
    _, cpp, python = Page(directory / "report" / "index.html").code
    (directory / "apply.C").write_text(f'void apply() {{\n{cpp}\nprintf("%.12f\\n", score);\n}}')
    expected = reported["sound"].routed.predict([[0, 0]], fold=0)[0]
    for arguments in (["root", "-l", "-b", "-q", "apply.C"], [sys.executable, "-c", python + "\nprint(score)"]):
        output = subprocess.check_output(arguments, cwd=directory, text=True)
        assert float(output.split()[-1]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.slow
def test_report_is_drawn_again_from_a_moved_run_without_its_cache(no_test_set, tmp_path):
    assert not (no_test_set.directory / "report").exists()
    directory = shutil.copytree(no_test_set.directory, tmp_path / "moved", ignore=shutil.ignore_patterns("cache"))
    ran = command("report", directory)
    assert (ran.returncode, ran.stdout.strip(), ran.stderr) == (0, str(directory / "report" / "index.html"), "")
    assert "on validation events" in Page(directory / "report" / "index.html").text
    assert not (directory / "cache").exists()


@pytest.mark.slow
@pytest.mark.parametrize("split", [cv.HoldOut(), cv.Bootstrap(3, test=0)], ids=str)
def test_splits_with_one_model_get_a_report(split, tmp_path):
    result = cv.Study(blob_events(300), {"fisher": cv.Method("Fisher")}, split=split).run(tmp_path, quiet=True)
    assert "Use fisher: one Fisher classifier" in Page(result.directory / "report" / "index.html").text


@pytest.mark.slow
def test_conclusion_owns_up_to_tuning_and_to_a_test_set_that_disagrees(result):
    changed = edited(result)
    (pair,) = changed.summary["comparison"]["pairs"]
    pair["validation"] |= {"significant": True}
    pair["test"] |= {"value": 0.02, "error": 0.004, "significant": True}
    text = conclusion(changed)["Which model"]
    assert "chosen on the same events" in text and "+0.0200 ± 0.0040" in text and "instead" not in text
    pair["test"]["value"] = -0.02
    assert "favours deep instead" in conclusion(changed)["Which model"]
    changed.ranking.reverse()
    assert "p ≤ 0.002 " in conclusion(changed)["Is it overtrained"]  # four tests, each with 1,999 replicas


@pytest.mark.slow
def test_two_neighbouring_run_numbers_are_drawn(tmp_path):
    x, label, _ = blobs()
    events = cv.Events.from_arrays(np.column_stack([410_470 + (x[:, 0] > 0), x[:, 1]]), label)
    assert not [w for w in trained(events, tmp_path, report=True, m=cv.BDT(**FAST)).warnings if "could not" in w]
    with uproot.open(tmp_path / "TMVA.root") as file:
        assert np.count_nonzero(file["dataset/InputVariables_Id/x0__Signal_Id"].values()) == 2
