"""An id that its type has rounded is refused."""

import numpy as np
import pandas as pd
import pytest
from helpers import write_tree
from shared.objects import ENTRIES, drawn_by_root, read_twice

import tmvacv as cv


@pytest.mark.parametrize("text", ["d_id", "h_id", "bits_id", "coarse_id", "float_id", "alias_id", "d_id%1000"])
def test_a_rounded_id_is_refused(text, objects):
    assert len(set(drawn_by_root(objects, text))) < ENTRIES
    write_tree("main.root", "Main", x=np.arange(ENTRIES))
    for sample in (objects, cv.Sample("main.root", friends=objects)):
        with pytest.raises(cv.InputError, match="has rounded"):
            read_twice(sample, event_id=text)


def test_a_packed_id_is_taken_while_it_is_exact(objects):
    for text in ("small_id", "fine_id"):
        assert read_twice(objects, event_id=text).event_id[:ENTRIES].tolist() == list(range(ENTRIES))


def test_rounded_ids_in_tables():
    x = np.arange(200.0)
    for ids in (np.float16(3000 + x), np.float32(1e8 + x)):
        pd.DataFrame({"x": x, "the id": ids}).to_parquet("a.parquet")
        with pytest.raises(cv.InputError, match="has rounded"):
            read_twice("a.parquet", event_id="theid+1")
    assert read_twice(pd.DataFrame({"x": x, "id": np.float16(x)}), event_id="id").event_id[:200].tolist() == x.tolist()
    widened = pd.DataFrame({"x": x, "id": np.float32(1e8 + x).astype(np.int64), "exact": 10**8 + np.arange(200)})
    assert "as if a float had rounded" in read_twice(widened, event_id="id").notes[0]
    assert not read_twice(widened, event_id="exact").notes
