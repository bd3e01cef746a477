"""Tables and RNTuples as TTrees."""

import numpy as np
import pytest
import uproot
from helpers import succeeding
from shared.tables import DATA


@pytest.mark.parametrize("kind", ["ntuple.root", "table.parquet"])
def test_convert_keeps_every_value(kind, source):
    succeeding("convert", source(kind), "-o", "out.root")
    stored = uproot.open("out.root")["events"].arrays()
    for name, column in DATA.items():
        np.testing.assert_equal(stored[name].to_list(), column.tolist())
