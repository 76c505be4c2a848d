import pytest

from chartspeak.sessions.sessions import Sessions


@pytest.fixture
def process(store):
    """`process()` is the sessions as another server sees them. They share nothing but the store."""
    return lambda: Sessions(store, lambda: "AAPL", lambda _: True)
