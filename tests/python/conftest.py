import pytest

import rbc
from common import RACK, rack_demands


@pytest.fixture
def rack():
    return rbc.Catalog.read(RACK)


@pytest.fixture(scope="session")
def library():
    """Too few demands to train on for long. No test may change it."""
    return rbc.Library.build(rbc.Catalog.read(RACK), rack_demands(8))
