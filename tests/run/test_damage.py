"""The same command mends a damaged file of a run directory."""

import pytest
import uproot
from runs import cached_bytes, results, run

import tmvacv as cv

DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "zeros": lambda content: content[:300] + bytes(len(content) // 3) + content[300 + len(content) // 3 :],
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "name", ["summary.json", "run.json", "study.yml", "scores.root", "models/mlp/best.weights.xml"]
)
def test_the_same_command_mends_any_damaged_file(name, damage, study, calm, copy):
    (copy / name).write_bytes(DAMAGE[damage]((copy / name).read_bytes()))
    assert results(run(study, copy, quiet=True)) == results(calm) and cached_bytes(copy) == cached_bytes(calm)
    assert all((copy / text).read_bytes() == (calm / text).read_bytes() for text in ("run.json", "study.yml"))


def test_a_model_with_a_changed_digit_is_mended_and_kept(study, calm, copy):
    model = copy / "models" / "mlp" / "fold0.weights.xml"
    model.write_bytes(changed := model.read_bytes().replace(b" 0.", b" 1.", 1))
    assert results(run(study, copy, quiet=True))[2][str(model.relative_to(copy)) + ".changed"] == changed
    assert model.read_bytes() == (calm / model.relative_to(copy)).read_bytes()


def test_a_different_study_is_refused_whichever_file_is_lost(study, copy):
    other = study.with_name("other.yml")
    other.write_text(study.read_text() + "seed: 2\n")
    (copy / "run.json").write_text("")
    with pytest.raises(cv.InputError, match="seed was 1 and is now 2"):
        run(other, copy)
    (copy / "summary.json").write_text("")
    with pytest.raises(cv.InputError, match="may be another study's"):
        run(other, copy)


def test_damaged_scores_are_named_and_a_weight_file_applies_without_them(study, copy):
    (copy / "scores.root").write_bytes((copy / "scores.root").read_bytes()[:2000])
    with pytest.raises(cv.InputError, match=r'scores.root" is missing or damaged .* run the study again'):
        cv.write_report(cv.Result.load(copy))
    done = cv.apply(copy / "models" / "mlp" / "average.weights.xml", study.with_name("sig.root"), "out.root")
    assert done.entries == 600 and "cannot tell which entries this model trained on" in done.warnings[0]


@pytest.mark.parametrize(
    ("name", "word"),
    [("run.json", '"methods"'), ("run.json", "KFold"), ("summary.json", '"tmvacv"'), ("summary.json", '"models"')],
)
def test_a_changed_letter_is_mended_and_stops_no_weight_file(name, word, study, calm, copy):
    text = (copy / name).read_text()
    assert word in text
    (copy / name).write_text(text.replace(word, word[:2] + "#" + word[3:]))
    assert cv.apply(copy / "models/mlp/average.weights.xml", study.with_name("sig.root"), "out.root").entries == 600
    assert results(run(study, copy, quiet=True)) == results(calm)
    assert (copy / "run.json").read_bytes() == (calm / "run.json").read_bytes()


def test_scores_that_only_root_cannot_read_are_mended(study, copy):
    with uproot.open(copy / "scores.root") as file:
        start = file.file.fSeekInfo + 200
    with (copy / "scores.root").open("r+b") as stream:
        stream.seek(start)
        stream.write(bytes(512))
    assert "damaged: scores.root" in cv.load_study(study).run(copy, report=False, quiet=True).warnings[-1]
