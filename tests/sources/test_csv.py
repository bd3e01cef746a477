"""CSV files as people save them."""

import re
from pathlib import Path

import numpy as np
import pytest

import tmvacv as cv

CLEAN = "id,pt,eta\n1,1234.5,-0.25\n2,20,1e-3\n3,0.125,2\n"


def read_csv(content, **keywords):
    Path("a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    sample = cv.Sample("a.csv", **keywords)
    return cv.Events.read(sample, sample, ["pt", "eta"], event_id="id")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "# " + CLEAN.replace(",", "   ").replace("\n", " \n "),
        "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
        CLEAN.replace("\n", ",,\n"),
        re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', CLEAN),
        CLEAN.replace("-0", "−0").replace("20", "+20").replace("0.125", ".125\u00a0"),
        CLEAN.replace("\n", ',"a, ""b""\nc"\n').replace('"a, ""b""\nc"', "note", 1),
    ],
)
def test_csv_is_read_as_people_save_it(content):
    events = read_csv(content)
    np.testing.assert_array_equal(events.x[:3], np.float32([[1234.5, -0.25], [20, 1e-3], [0.125, 2]]))
    assert events.event_id.tolist() == [1, 2, 3] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,pt,eta\n", "no row below its first line"),
        (CLEAN.partition("\n")[2], "its first line must name the columns"),
        (CLEAN.encode("utf-16"), "not text in UTF-8"),
        ('id,pt,eta,note\n1,2,3,ok\n2,3,4,"see log\n3,4,5,ok\n', "a quote .* in row 3 takes the rows below"),
        ('id,note,pt,eta\n1,ok,2,3\n2,",3,4\n3,",4,5\n', "a quote .* in row 3 takes the rows below"),
        (CLEAN[:-4], "row 4 has 2 cells.* cut short"),
        (CLEAN.replace(".", ","), "row 2 has 5 cells.* decimal commas"),
        (CLEAN + "\n" + CLEAN, 'row 6: "id" in the column "id" is not a plain number'),
        ("n," + CLEAN.replace("\n", "\n7,", 3).replace("7,2", "#7,2"), "row 3 starts with #"),
        (CLEAN.replace("\n", ",\n") + "6,1254.6,1.75,Total", 'ends in a row "Total"'),
        ("id\tpt\teta\n1\t1.234\t2\n2\t987\t3\n", "numbers such as 1.234; say whether"),
        (CLEAN.replace("20", "20 GeV"), 'row 3: "20 GeV" in the column "pt"'),
        (CLEAN.replace("1234.5", '"1,234.5"'), 'row 2: "1,234.5"'),
        (CLEAN.replace("20", ""), 'NaN or infinite values: variable "pt" in 1 of 3'),
        (CLEAN.replace("eta", "pt", 1).replace("\n", ",eta\n"), '2 columns called "pt"'),
        (CLEAN.replace("pt", "PT"), 'no column "pt"; did you mean "PT"'),
        (CLEAN.replace("\n2,", "\n1.23457e+08,"), "row 3: .* has lost its last digits"),
        ("id;pt;eta\n1;1,234;2\n2;5,678;3\n", "signal.decimal: .* numbers such as 1,234; say whether"),
        ("id;pt;eta\n1;1,5;2.5\n2;5;3\n", "numbers such as 1,5 and 2.5"),
        ("id;pt;eta;a,b\n1;1;2;3\n", "signal.separator: .* say which it is"),
    ],
)
def test_csv_in_doubt_is_refused_with_the_cause(content, message):
    with pytest.raises(cv.InputError, match=message):
        read_csv(content)


def test_separator_and_decimal_settle_the_doubt():
    events = read_csv("id;pt;eta;a,b\n1;1,250;2;0\n2;5,500;3;0\n", separator=";", decimal=",")
    assert events.x[:2].tolist() == [[1.25, 2], [5.5, 3]]
