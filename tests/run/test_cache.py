"""A damaged cache costs only the records that are hit."""

import random
import shutil

import numpy as np
import pytest
from runs import results, run

from tmvacv.jobs.cache import Cache
from tmvacv.jobs.job import Outcome


def test_any_damaged_byte_of_the_cache_costs_one_record(tmp_path):
    path, random = tmp_path / "jobs.bin", np.random.default_rng(0)
    outcomes = {random.bytes(32): Outcome(np.tile([0, 1.0, -1, 0.5], n), random.bytes(3 * n), n) for n in (2, 0, 3, 1)}
    cache = Cache(path)
    for key, outcome in outcomes.items():
        cache.put(key, outcome)
    cache.close()
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x11]) + whole[place + 1 :])
        cache = Cache(path)
        cache.put(added := random.bytes(32), Outcome(xml=b"later"))
        cache.close()
        cache = Cache(path)
        found = {key: cache.get(key) for key in outcomes}
        assert sum(outcome is None for outcome in found.values()) == 1 and cache.get(added).xml == b"later"
        assert all(outcome.xml == outcomes[key].xml for key, outcome in found.items() if outcome)
        cache.close()


@pytest.mark.slow
def test_a_machine_that_goes_down_loses_only_its_last_fits(study, calm, tmp_path):
    """What had not reached the disk is cut off, or reads as zeros."""
    whole, chance = (calm / "cache" / "jobs.bin").read_bytes(), random.Random(3)
    for zeros in (0, 5000):
        out = tmp_path / str(zeros)
        shutil.copytree(calm, out, ignore=shutil.ignore_patterns("models", "*.root", "summary.json"))
        (out / "cache" / "jobs.bin").write_bytes(whole[: chance.randrange(len(whole) // 2, len(whole))] + bytes(zeros))
        assert results(run(study, out, quiet=True)) == results(calm)
        assert (out / "cache" / "jobs.bin").read_bytes().startswith(whole[: len(whole) // 4])
