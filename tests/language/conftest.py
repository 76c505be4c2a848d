import pytest

from chartspeak.language import Grammar
from chartspeak.market.symbols import directory
from chartspeak.tools.registry import BUILT_IN


@pytest.fixture(scope="session")
def grammar():
    return Grammar(directory(), BUILT_IN)
