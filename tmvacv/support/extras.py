"""The optional libraries."""

import importlib.util

from tmvacv.errors import InputError


def require(package: str, what: str, place: str = "") -> None:
    """Refuse `what` if the package is not installed. It is not imported, which may take seconds."""
    if not importlib.util.find_spec(package):
        raise InputError(f'{what}; install "{package}" with conda or pip', place)
