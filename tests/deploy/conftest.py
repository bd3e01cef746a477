import pytest
from helpers import PROJECT
from shared.jets import VARIABLES, write_samples

import tmvacv as cv


@pytest.fixture(scope="session")
def macros():
    return PROJECT / "macros"


@pytest.fixture(scope="session")
def jets(tmp_path_factory):
    """A folder with samples, their inputs and ids, and the result of a study in it."""
    folder, inputs = write_samples(tmp_path_factory.mktemp("jets"))
    events = cv.Events.read("sig.root", "bkg.root", VARIABLES, event_id="event", folder=folder)
    study = cv.Study(events, {"BDT": cv.BDT(NTrees=10)}, split=cv.KFold(3), importance=False)
    return folder, inputs, study.run(folder / "run", report=False, quiet=True)
