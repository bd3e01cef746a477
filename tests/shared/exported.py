"""A run with each kind of model that can be exported, and one that cannot."""

import numpy as np
import pytest
from helpers import blobs, run_once

import tmvacv as cv

VARIABLES = ["a-tag", 'b := "*/??/\\"==x', "c := c/1000"]
METHODS = {
    "grad": cv.BDT(BoostType="Grad", NTrees=12, MaxDepth=4),
    "ada_n": cv.BDT(NTrees=12, VarTransform="N"),
    "fisher_cuts": cv.BDT(NTrees=5, UseFisherCuts=True, MinLinCorrForFisher=0.1, VarTransform="U"),
    "mlp": cv.MLP(NCycles=8, VarTransform="G(b,c),D,N"),
    "relu": cv.MLP(NCycles=8, NeuronType="ReLU", HiddenLayers=5, VarTransform="P"),
    "svm": cv.SVM(Kernel="Sum", KernelList="RBF+MultiGauss+Polynomial", GammaList="1,2,3"),
    "product": cv.SVM(Kernel="Prod", KernelList="RBF*Polynomial"),
    "ld": cv.Method("LD"),
    "knn": cv.Method("KNN"),
}
EXPORTED = [name for name in METHODS if name != "knn"]


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    x, label, weight = blobs(500)
    events = cv.Events.from_arrays(x, label, weight=weight, event_id=np.arange(500), variables=VARIABLES)
    study = cv.Study(events, METHODS, split=cv.KFold(3), importance=False)
    return run_once(study, "exported", tmp_path_factory)
