import itertools

import pytest

from tests.ingest.samples import read, write


@pytest.fixture(scope="session")
def deliver(tmp_path_factory):
    """Writes the files into a new folder, and reads it."""
    base, count = tmp_path_factory.mktemp("deliveries"), itertools.count()
    return lambda files, **settings: read(write(base / str(next(count)), files), **settings)
