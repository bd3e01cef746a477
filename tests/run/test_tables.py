"""How values are printed."""

from tmvacv.stats.formats import with_error


def test_a_tiny_error_is_not_printed_as_zero():
    assert with_error({"value": 3.21e-10, "error": 4.5e-12}) == "3.21e-10 ± 4.5e-12"
