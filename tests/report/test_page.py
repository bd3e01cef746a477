"""The page and its conclusion."""

import base64
import html.parser
import itertools
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import uproot
from helpers import blob_events, blobs, command, succeeding
from shared.awkward_names import SPECTATOR, VARIABLES
from shared.studies import FAST, edited, trained

import tmvacv as cv
from tmvacv.report.conclusion import conclusion
from tmvacv.run.identity import name_of


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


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
    files = {attributes["download"]: attributes["href"] for _, attributes in page.tags if "download" in attributes}
    assert set(files) == {path.name for path in folder.glob("*.pdf")} and len(files) == len(images)
    for name, link in files.items():
        assert base64.b64decode(link.removeprefix("data:application/pdf;base64,")) == (folder / name).read_bytes()
    kinds = "roc overtraining cuts stack roc_of_backgrounds surface importance spectator_0"
    kinds += " learning_curve fold_scan history search"
    assert {f"{name}-{kind}.pdf" for name in reported for kind in kinds.split()} <= set(files)
    assert page.text.index("Use sound: 4 SVM") < page.text.index("deep: overtrained") < page.text.index("Errors are")
    assert "<script" not in reported._repr_html_() and "&lt;script" in reported._repr_html_()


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


@pytest.fixture(scope="module")
def analysis_page(varied_in_categories, tmp_path_factory):
    directory = shutil.copytree(varied_in_categories.directory, tmp_path_factory.mktemp("analysis") / "run")
    return cv.write_report(cv.Result.load(directory))


@pytest.mark.slow
@pytest.mark.parametrize("which", ["reported", "analysis_page"])
def test_every_link_works_in_a_lone_file_and_every_table_and_plot_has_a_heading(which, request):
    found = request.getfixturevalue(which)
    page = Page(found if which == "analysis_page" else found.directory / "report" / "index.html")
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    links = [own[key] for _, own in page.tags for key in ("href", "src") if key in own]
    inner = [link for link in links if not link.startswith("data:")]
    assert len(set(ids)) == len(ids) and len(inner) > 15 and set(inner) <= {f"#{name}" for name in ids}
    order = [tag for tag, _ in page.tags if tag in ("h2", "h3", "table", "img")]
    assert all(before == "h3" for before, tag in itertools.pairwise(order) if tag in ("table", "img"))
    for word in (
        "Overtraining tests",
        "overtraining test",
        "Ranking",
        "combined p",
        "on the test set it may be the worst",
    ):
        assert word in page.text


@pytest.mark.slow
def test_the_page_has_the_open_tables_of_cuts_and_no_plots_of_a_search_without_a_choice(analysis_page):
    visible = re.sub(r"<details>.*?</details>", "", analysis_page.read_text(), flags=re.S)
    for point in cv.working_points(analysis_page.parent.parent)["bdt"]:
        assert f">{point['cut']!r}<" in visible
    assert (
        visible.count("Systematic variations of bdt</h3>") == 2 and "the routed model of bdt on all events" in visible
    )
    plots = {path.stem for path in analysis_page.parent.glob("*.png")}
    assert "j1.bdt-variations" in plots and not [name for name in plots if "search" in name or "history" in name]


@pytest.mark.slow
def test_a_search_of_one_trial_gets_no_plots(no_test_set, tmp_path):
    page = cv.write_report(cv.Result.load(shutil.copytree(no_test_set.directory, tmp_path / "run")))
    assert no_test_set["sound"].summary["search"] and not [
        *page.parent.glob("*-history*"),
        *page.parent.glob("*-search*"),
    ]


def test_a_gap_beside_a_verdict_of_no_is_explained(result):
    changed = edited(result)
    test = changed.summary["methods"]["sound"]["overtraining"]
    for gap, is_explained in ((0.03, True), (0.01, False), (-0.03, False)):
        test.update(overtrained=False, auc_gap={"value": gap, "error": 0.01})
        for text in (changed.table(), conclusion(changed)["Is it overtrained"]):
            assert ("A gap can be significant" in text) == is_explained


def test_the_study_is_named_by_its_key_or_its_file_and_keeps_that_name(varied, tmp_path):
    directory = shutil.copytree(varied.directory, tmp_path / "run")
    study = (directory / "study.yml").read_text()
    assert name_of(directory) == "run"
    for file, extra, name in (
        ("vh.yml", "", "vh"),
        ("vh.yml", "name: H → ττ", "H → ττ"),
        (directory / "study.yml", "", "H → ττ"),
    ):
        Path(file).write_text(study + extra)
        succeeding("run", file, "-o", directory, "--no-report")
        assert name_of(directory) == name
