import pytest

from tmvacv.execution.dask.credentials import make_certificate


@pytest.fixture(scope="module")
def certificate_and_key(tmp_path_factory):
    return [str(path) for path in make_certificate(tmp_path_factory.mktemp("keys"))]
