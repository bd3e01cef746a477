"""Prints the conversion table of docs/speed.md: each conversion beside a stock Reader that books the same forest."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy loads

import tempfile
import time
import warnings
from pathlib import Path

import lightgbm
import samples
import xgboost

import tmvacv as cv
from tmvacv.models.scorers.compiling import stock_reader

OPTIONS = {"n_estimators": 2000, "learning_rate": 0.02}


def timed(function, *arguments, **keywords):
    start = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - start, result


def row(title, seconds, model):
    booking, _ = timed(stock_reader, model.file, model.xml)
    print(f"| {title} | {len(model.xml) / 1e6:.0f} | {seconds:.1f} | {seconds / booking:.1f} |", flush=True)


def main():
    events = samples.higgsml()
    trained = {
        "from XGBoost, depth 6": xgboost.XGBClassifier(**OPTIONS),
        "the same, with `missing=-999`": xgboost.XGBClassifier(**OPTIONS, missing=-999.0),
        "from LightGBM, 31 leaves": lightgbm.LGBMClassifier(**OPTIONS, verbose=-1),
    }
    warnings.simplefilter("ignore")
    small = cv.Model.from_trained(xgboost.XGBClassifier(n_estimators=2).fit(events.x, events.label))
    print("| Conversion | Weight file, MB | Seconds | Time relative to a Reader's booking |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("json", "onnx", "xml"):  # starts ROOT and the libraries
            cv.export(small, Path(folder, f"small.{ending}"))
        for title, estimator in trained.items():
            seconds, model = timed(cv.Model.from_trained, estimator.fit(events.x, events.label))
            row(title, seconds, model)
        model.save(source := Path(folder, "forest.weights.xml"))
        for title, ending in (("that file to XGBoost's JSON", "json"), ("that file to ONNX", "onnx")):
            row(title, timed(cv.export, source, Path(folder, f"forest.{ending}"))[0], model)


if __name__ == "__main__":
    main()
