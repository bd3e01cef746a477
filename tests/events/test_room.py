"""Events that are too many for the memory are told of before they are read."""

import numpy as np
import pytest
import ROOT
from helpers import write_tree

import tmvacv as cv
from tmvacv.events import room
from tmvacv.sources import rootfiles

ENTRIES = 50_000  # with two variables, to read an event takes 80 bytes, and to train on it 344


@pytest.fixture
def read(monkeypatch):
    """Reads two files for each class, with so many bytes free."""
    for name in ("s1", "s2", "b1", "b2"):
        write_tree(f"{name}.root", x=np.arange(ENTRIES, dtype=np.float32), y=np.arange(ENTRIES) % 7)

    def read(free, **more):
        monkeypatch.setattr(room, "free_bytes", lambda: free)
        return cv.Events.read("s*.root", "b*.root", ["x", "y"], **more)

    return read


def test_a_file_that_cannot_fit_is_refused_before_it_is_read(read, monkeypatch):
    stops, original = [], rootfiles.Tree.read

    def noted(self, *arguments, start=0, stop=ENTRIES, **keywords):
        stops.append(stop - start)
        return original(self, *arguments, start=start, stop=stop, **keywords)

    monkeypatch.setattr(rootfiles.Tree, "read", noted)
    with pytest.raises(cv.InputError, match=r"s1.root.* about 50,000 events; to read them takes 0.004 GB, and 0.003"):
        read(3_000_000)
    assert 0 < sum(stops) <= ENTRIES / 5


def test_the_events_of_earlier_samples_count(read):
    with pytest.raises(cv.InputError, match=r"background: with .*b2.root.* about 200,000 events"):
        read(15_000_000)


def test_events_that_can_be_read_but_hardly_trained_on_get_one_warning(read, capsys):
    events = read(20_000_000)
    said = capsys.readouterr().err
    assert said.count("warning") == 1 and "about 100,000 events; a study of them takes 0.0344 GB or more" in said
    assert len(events) == 4 * ENTRIES and not events.notes  # a summary must not depend on the machine


def test_only_the_events_that_pass_the_cut_count(read, capsys):
    assert len(read(3_000_000, cut="x%40==0")) == 4 * ENTRIES / 40
    assert not capsys.readouterr().err


def test_a_part_of_a_file_is_not_refused_for_the_whole(read):
    assert len(read(1_500_000, cut="x>2400 && x<3500")) == 4 * 1099  # the first stretch that is tried lies in it


def test_a_data_frame_runs_its_event_loop_once(read):
    frames = [ROOT.RDataFrame("T", f"{name}.root") for name in ("s1", "b1")]
    cv.Events.read(*frames, ["x", "y"])
    assert [frame.GetNRuns() for frame in frames] == [1, 1]
