import pytest

from store.store import open_practice, set_up
from tests.store.making import PASSPHRASE, RECOVERY_KEY


@pytest.fixture
def practice(home):
    with open_practice(home) as store:
        yield store


@pytest.fixture
def real(home):
    with set_up(home, "Grace Achieng", PASSPHRASE, RECOVERY_KEY) as store:
        yield store
