"""URLs, ROOT's examples, and odd characters in paths."""

from pathlib import Path

import numpy as np
import pytest
from helpers import write_tree
from shared.objects import read_twice

import tmvacv as cv


def test_a_url_goes_to_root_as_it_is():
    names = ["root://server//store/a[1]*.root?token=$HOME", "https://server/b.root"]
    assert cv.Sample(names).paths(Path("elsewhere")) == names
    url = Path(write_tree("a.root", x=np.arange(5.0))).absolute().as_uri()
    events = cv.Events.read(url, url, ["x"])
    assert events.source["signal"][0]["files"] == [url] and events.x[:5, 0].tolist() == [0, 1, 2, 3, 4]


def test_an_example_that_this_root_lacks_is_not_looked_for_elsewhere():
    write_tree("mine.root", x=np.arange(5.0))
    with pytest.raises(cv.InputError, match=r'signal.files: ROOT \S+ has no example file "mine.root"'):
        cv.Events.read("root-tutorial:mine.root", "mine.root", ["x"])


@pytest.mark.parametrize("name", ["run#1", "a?b", "a:b c", "a*", "a[1]", "a$b", "a|b", "a.root"])
def test_odd_characters_in_a_path(name):
    Path(name).mkdir()
    write_tree("main", x=np.arange(4.0))
    write_tree("friend", "F", z=-np.arange(4.0))
    main, friend = Path("main").rename(f"{name}/{name}.root"), Path("friend").rename(f"{name}/{name} friend")
    for given in (main, f"{name}/*.root", cv.Sample(main, friends=friend)):
        assert read_twice(given).x[:4, 0].tolist() == [0, 1, 2, 3]
        assert read_twice(given, cut="x>1").x[:2, 0].tolist() == [2, 3]
    assert read_twice(given, ["z"]).x[:4, 0].tolist() == [0, -1, -2, -3]
